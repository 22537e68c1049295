//! Halving an image with a box filter.

use glam::Vec4;
use rayon::prelude::*;

use super::Encoding;

/// Less than this is not worth sharing between threads.
pub(super) const TEXELS_PER_JOB: usize = 1 << 14;

/// Decoded texels, which can be averaged.
pub(super) struct Image {
    pub size: [u32; 2],
    pub texels: Vec<Vec4>,
}

impl Image {
    /// Halves each side, rounding down. Where a side is odd, neighbours share a texel by area.
    pub fn halve(size: [u32; 2], texel: impl Fn(usize) -> Vec4 + Sync) -> Self {
        let [across, down] = size.map(footprints);
        let mut texels = vec![Vec4::ZERO; across.len() * down.len()];
        let rows = texels.par_chunks_mut(across.len()).zip(&down);
        rows.with_min_len(TEXELS_PER_JOB.div_ceil(across.len())).for_each(|(row, down)| {
            for (y, row_weight) in down.taps() {
                for (sum, across) in row.iter_mut().zip(&across) {
                    for (x, weight) in across.taps() {
                        *sum += texel(y * size[0] as usize + x) * (weight * row_weight);
                    }
                }
            }
        });
        Self { size: [across.len() as u32, down.len() as u32], texels }
    }

    pub fn encode(&self, encoding: Encoding) -> Vec<[u8; 4]> {
        let texels = self.texels.par_iter().with_min_len(TEXELS_PER_JOB);
        texels.map(|&texel| encoding.encode(texel)).collect()
    }
}

/// The texels along one axis that a halved texel covers.
struct Footprint {
    first: usize,
    count: usize,
    weights: [f32; 3],
}

impl Footprint {
    fn taps(&self) -> impl Iterator<Item = (usize, f32)> {
        (self.first..).zip(self.weights).take(self.count)
    }
}

fn footprints(side: u32) -> Vec<Footprint> {
    let half = side / 2;
    let footprint = |i: u32| {
        let (count, weights) = match side {
            1 => (1, [1.0; 3]),
            _ if side.is_multiple_of(2) => (2, [0.5; 3]),
            _ => (3, [half - i, half, i + 1].map(|share| share as f32 / side as f32)),
        };
        Footprint { first: 2 * i as usize, count, weights }
    };
    (0..half.max(1)).map(footprint).collect()
}
