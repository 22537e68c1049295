//! Small triangles that share a few steps.
//!
//! Interpolating each on its own would leave most lanes idle. Instead each of their steps is
//! interpolated once, with every pixel looking up the planes of its own triangle.

use std::ops::BitOr;

use super::fetch::Fetched;
use crate::simd::*;

/// The most steps of a triangle that may join a crowd.
const MEMBER_STEPS: i32 = 4;
/// A crowd lies within this many steps.
const WINDOW: i32 = u32::BITS as i32;

#[derive(Default)]
pub(super) struct Crowd {
    pub lanes: u64,
    first_step: i32,
    steps: u32,
}

impl Crowd {
    /// The crowd among the first `count` fetched triangles. It is empty unless it saves work.
    #[cfg_attr(optimized, inline(always))]
    pub fn find<S: Simd>(simd: S, fetched: &Fetched, count: usize) -> Self {
        let first_step = fetched.steps(count / 2).start as i32 - WINDOW / 2;
        let [first, last] = each!(end in [0, 1] => fetched.steps[end].load(simd) - first_step);
        let small = (last - first).simd_lt(MEMBER_STEPS) & first.simd_ge(0) & last.simd_lt(WINDOW);
        let members = small & mask32x16::from_bitmask(simd, first_lanes(count));
        let [zero, one] = each!(word in [0, 1] => u32x16::splat(simd, word));
        let [from, to] = each!(step in [first, last] => one << (step.bitcast::<u32x16<S>>() & 31));
        let steps = members.select(to - from + to, zero).to_array().into_iter().fold(0, u32::bitor);
        let crowd = Self { lanes: members.to_bitmask(), first_step, steps };
        if steps.count_ones() < crowd.lanes.count_ones() { crowd } else { Self::default() }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self) -> impl Iterator<Item = usize> {
        ones(self.steps.into()).map(|step| (self.first_step + step as i32) as usize)
    }
}

/// For each pixel, the lane of the fetched triangle that has its order, if one has.
#[cfg_attr(optimized, inline(always))]
pub(super) fn owners<S: Simd>(fetched: &Fetched, orders: i32x16<S>) -> u32x16<S> {
    // Each choice waits for the one before, so they go in three chains.
    let mut owners = [u32x16::splat(orders.simd, 0); 3];
    for (lane, &order) in fetched.order.0.iter().enumerate().skip(1) {
        let (owner, found) = (&mut owners[lane % 3], u32x16::splat(orders.simd, lane as u32));
        *owner = orders.simd_eq(order).select(found, *owner);
    }
    owners[0].max(owners[1]).max(owners[2])
}
