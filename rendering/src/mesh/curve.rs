//! Ordering primitives along Morton's curve, so that any run of them is compact in space.

use glam::Vec3;
use rayon::prelude::*;

use super::{
    Bounds, Geometry,
    cores::{Cores, ITEMS_PER_JOB},
};

const BITS_PER_AXIS: u32 = 21;
const UNDRAWABLE: u64 = u64::MAX;

/// The primitives that can be drawn, in the curve's order.
pub(super) struct Curve {
    /// A key is a place on the curve, with the primitive's index in place of its finest bits.
    keys: Vec<u64>,
    index_mask: u64,
}

impl Curve {
    pub fn through(geometry: &Geometry) -> Self {
        let bounds = geometry.positions.par_chunks(ITEMS_PER_JOB).filter_map(|positions| {
            Bounds::around_finite(positions.iter().map(|&position| position.into()))
        });
        let Bounds { min, max } = bounds.reduce_with(Bounds::union).unwrap_or_default();
        let scale = (1 << (BITS_PER_AXIS - 1)) as f32 / (max * 0.5 - min * 0.5).max_element();

        let index_mask = geometry.count().next_power_of_two() as u64 - 1;
        let mut keys = Cores::All.zeroed(geometry.count());
        keys.par_chunks_mut(ITEMS_PER_JOB).enumerate().for_each(|(job, keys)| {
            for (index, key) in (job * ITEMS_PER_JOB..).zip(keys) {
                let place = geometry.centre(index).map(|centre| interleave((centre - min) * scale));
                *key = place.map_or(UNDRAWABLE, |place| place & !index_mask | index as u64);
            }
        });
        Cores::All.sort(&mut keys);
        keys.truncate(keys.partition_point(|&key| key != UNDRAWABLE));
        Self { keys, index_mask }
    }

    /// The indices of the primitives, `length` at a time.
    pub fn runs(&self, length: usize) -> impl IndexedParallelIterator<Item = Vec<u32>> {
        let index = |key: &u64| (key & self.index_mask) as u32;
        self.keys.par_chunks(length).map(move |keys| keys.iter().map(index).collect())
    }
}

#[cfg_attr(optimized, inline(always))]
fn interleave(cell: Vec3) -> u64 {
    const HALF: u32 = BITS_PER_AXIS.div_ceil(2);
    /// Each number with two zeros between its bits.
    static SPREAD: [u32; 1 << HALF] = {
        let (mut spread, mut number) = ([0; 1 << HALF], 1);
        while number < spread.len() {
            spread[number] = spread[number / 2] << 3 | (number % 2) as u32;
            number += 1;
        }
        spread
    };
    let spread = |along: f32| {
        // Adding this leaves a whole number in a float's low bits, far sooner than a cast does.
        const ROUNDER: f32 = (1 << 23) as f32;
        const LAST: f32 = ((1 << BITS_PER_AXIS) - 1) as f32;
        let along = if along < LAST { along } else { LAST };
        let bits = (along + ROUNDER).to_bits() as usize % (1 << BITS_PER_AXIS);
        u64::from(SPREAD[bits % SPREAD.len()]) | u64::from(SPREAD[bits >> HALF]) << (3 * HALF)
    };
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}
