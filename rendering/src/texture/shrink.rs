//! Halving an image with a box filter, a row at a time.
//!
//! Each tapestry's rows feed the next one's [`Halver`] as they are made. So no halved image is ever
//! stored but as tiles, and each is averaged from values that were never rounded to a byte.

use super::encoding::Light;

/// Halves each side, rounding down. Where a side is odd, neighbours share a texel by area.
pub(super) struct Halver {
    height: u32,
    rows_seen: u32,
    halved: Vec<Light>,
    /// Absent if both sides are even, when integers will do.
    uneven: Option<Uneven>,
}

impl Halver {
    pub fn new([width, height]: [u32; 2]) -> Self {
        let halved = vec![Light::default(); (width as usize / 2).max(1)];
        let uneven = (width % 2 == 1 || height % 2 == 1).then(|| Uneven {
            footprints: (0..halved.len() as u32).map(|i| Footprint::new(width, i)).collect(),
            sums: vec![[0.0; 4]; width as usize],
        });
        Self { height, rows_seen: 0, halved, uneven }
    }

    /// Takes the image's next row, and returns the halved image's if that completes one.
    pub fn push(&mut self, row: &[Light]) -> Option<&[Light]> {
        let y = self.rows_seen;
        self.rows_seen += 1;
        let complete = match &mut self.uneven {
            Some(uneven) => uneven.push(row, RowShare::new(self.height, y), &mut self.halved),
            None if y.is_multiple_of(2) => {
                add_pairs(row, &mut self.halved, |_, pair| pair);
                false
            }
            None => {
                add_pairs(row, &mut self.halved, |above, pair| quarter(above.wrapping_add(pair)));
                true
            }
        };
        complete.then_some(&self.halved)
    }
}

/// Combines the sum of each pair of texels into `sums`. No channel carries into the next.
#[cfg_attr(optimized, inline(always))]
fn add_pairs(row: &[Light], sums: &mut [Light], combine: impl Fn(u64, u64) -> u64) {
    for (sum, [left, right]) in sums.iter_mut().zip(row.as_chunks().0) {
        sum.0 = combine(sum.0, left.0.wrapping_add(right.0));
    }
}

#[cfg_attr(optimized, inline(always))]
fn quarter(channels: u64) -> u64 {
    const EACH: u64 = 0x0001_0001_0001_0001;
    channels.wrapping_add(2 * EACH) >> 2 & (0x3fff * EACH)
}

struct Uneven {
    footprints: Vec<Footprint>,
    /// The current halved row, at full width.
    sums: Vec<[f32; 4]>,
}

impl Uneven {
    /// Returns whether `halved` was written.
    fn push(&mut self, row: &[Light], share: RowShare, halved: &mut [Light]) -> bool {
        // Adding this leaves the nearest whole number in a float's low bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        self.mix_in(row, share.weight, 1.0);
        let Some(carried) = share.completes else { return false };
        let halved: &mut [[u16; 4]] = bytemuck::cast_slice_mut(halved);
        for (Footprint { taps }, halved) in self.footprints.iter().zip(halved) {
            let mut sum = [0.0; 4];
            for &(x, weight) in taps {
                sum.iter_mut().zip(self.sums[x]).for_each(|(sum, value)| *sum += value * weight);
            }
            halved.iter_mut().zip(sum).for_each(|(to, sum)| *to = (sum + ROUNDER).to_bits() as u16);
        }
        self.mix_in(row, carried, 0.0);
        true
    }

    fn mix_in(&mut self, row: &[Light], weight: f32, kept: f32) {
        let channels: &[u16] = bytemuck::cast_slice(row);
        for (sum, &channel) in self.sums.as_flattened_mut().iter_mut().zip(channels) {
            *sum = *sum * kept + f32::from(channel) * weight;
        }
    }
}

/// The texels along one axis that a halved texel covers, and their weights.
struct Footprint {
    taps: [(usize, f32); 3],
}

impl Footprint {
    fn new(side: u32, index: u32) -> Self {
        let half = side / 2;
        let weights = match side {
            1 => [1.0, 0.0, 0.0],
            _ if side.is_multiple_of(2) => [0.5, 0.5, 0.0],
            _ => [half - index, half, index + 1].map(|share| share as f32 / side as f32),
        };
        let place = |tap: usize| (2 * index as usize + tap).min(side as usize - 1);
        Self { taps: std::array::from_fn(|tap| (place(tap), weights[tap])) }
    }
}

/// What one row gives to the halved rows.
#[derive(Clone, Copy)]
struct RowShare {
    weight: f32,
    /// If it is the last of the current halved row, its weight in the next.
    completes: Option<f32>,
}

impl RowShare {
    fn new(height: u32, y: u32) -> Self {
        let weight = |index, tap: usize| Footprint::new(height, index).taps[tap].1;
        if height % 2 == 1 && y > 0 && y.is_multiple_of(2) {
            Self { weight: weight(y / 2 - 1, 2), completes: Some(weight(y / 2, 0)) }
        } else {
            let last = height == 1 || height.is_multiple_of(2) && y % 2 == 1;
            Self { weight: weight(y / 2, y as usize % 2), completes: last.then_some(0.0) }
        }
    }
}
