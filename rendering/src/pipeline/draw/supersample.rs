//! Averaging a supersampled region's rows down to the frame's, in linear light.

use super::output::{ROW_LINES, Rows};
use crate::{
    pipeline::BAND_ROWS,
    shading::{from_bytes, to_bytes},
    simd::*,
};

/// Replaces the top left of `rows` with the means of their squares of `FACTOR` pixels a side.
#[simd]
pub(super) fn shrink<S: Simd, const FACTOR: usize>(simd: S, rows: &mut Rows, width: usize) {
    for row in 0..BAND_ROWS / FACTOR {
        for line in 0..width.div_ceil(FACTOR * LANES).min(ROW_LINES / FACTOR) {
            let mut sums = [[f32x16::splat(simd, 0.0); 4]; FACTOR];
            for (part, sum) in sums.iter_mut().enumerate() {
                for samples in &rows[row * FACTOR..][..FACTOR] {
                    let linear = from_bytes(samples[line * FACTOR + part].load(simd));
                    *sum = each!(i in [0, 1, 2, 3] => sum[i] + linear[i]);
                }
            }
            for round in 1..=FACTOR.ilog2() {
                for part in 0..FACTOR >> round {
                    sums[part] = each!(i in [0, 1, 2, 3] => {
                        let (even, odd) = sums[2 * part][i].deinterleave(sums[2 * part + 1][i]);
                        even + odd
                    });
                }
            }
            let mean = each!(i in [0, 1, 2, 3] => sums[0][i] * (1.0 / (FACTOR * FACTOR) as f32));
            rows[row][line].store(to_bytes(mean));
        }
    }
}
