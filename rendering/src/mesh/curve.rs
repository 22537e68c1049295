//! Ordering primitives along Morton's curve, so that any run of them is compact in space.

use glam::Vec3;
use rayon::prelude::*;

use super::{Bounds, Geometry};

/// Fewer items than this are not worth sharing between threads.
const ITEMS_PER_JOB: usize = 1 << 14;
const BITS_PER_AXIS: u32 = 21;
const UNDRAWABLE: u64 = u64::MAX;

/// The indices of the primitives that can be drawn, in the curve's order.
pub(super) fn along_curve(geometry: &Geometry) -> Vec<u32> {
    let bounds = geometry.positions.par_chunks(ITEMS_PER_JOB).filter_map(|positions| {
        Bounds::around_finite(positions.iter().map(|&position| position.into()))
    });
    let Bounds { min, max } = bounds.reduce_with(Bounds::union).unwrap_or_default();
    let scale = (1 << (BITS_PER_AXIS - 1)) as f32 / (max * 0.5 - min * 0.5).max_element();

    // A key is a place on the curve, with the index in place of its finest bits.
    let index_mask = geometry.count().next_power_of_two() as u64 - 1;
    let mut keys = vec![0; geometry.count()];
    keys.par_chunks_mut(ITEMS_PER_JOB).enumerate().for_each(|(job, keys)| {
        for (index, key) in (job * ITEMS_PER_JOB..).zip(keys) {
            let place = geometry.centre(index).map(|centre| interleave((centre - min) * scale));
            *key = place.map_or(UNDRAWABLE, |place| place & !index_mask | index as u64);
        }
    });
    sort(&mut keys);

    let drawable = &keys[..keys.partition_point(|&key| key != UNDRAWABLE)];
    drawable.iter().map(|key| (key & index_mask) as u32).collect()
}

#[inline]
fn interleave(cell: Vec3) -> u64 {
    const STEPS: [(u32, u64); 5] = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    let [x, y, z] = cell.to_array().map(|along| {
        let bits = u64::from((along as u32).min((1 << BITS_PER_AXIS) - 1));
        STEPS.iter().fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
    });
    x | y << 1 | z << 2
}

/// The standard library's partitions take half the time of rayon's own sort.
fn sort(keys: &mut [u64]) {
    if keys.len() <= 8 * ITEMS_PER_JOB {
        return keys.sort_unstable();
    }
    let (low, _, high) = keys.select_nth_unstable(keys.len() / 2);
    rayon::join(|| sort(low), || sort(high));
}
