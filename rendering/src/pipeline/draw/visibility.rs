//! The depth test of opaque spans.
//!
//! A typical triangle takes three steps, and guessing wrongly where its loop ends costs more than
//! all of them. So a pack is drawn narrow triangles first, in loops of fixed length: the extra
//! steps win nothing. The outcome of a depth test does not depend on the order.

use super::{
    coarse_depth::InSight,
    region::{Depths, SpanWalk},
};
use crate::{
    pipeline::{
        REGION_STEPS,
        span_pack::{Received, Triangle},
    },
    simd::*,
};

/// Draws a pack, and tells `drawn` whether each triangle that it walks may have won a sample.
#[inline(always)]
pub(super) fn draw_opaque<S: Simd, const N: usize>(
    simd: S,
    depths: &mut Depths,
    in_sight: InSight<S>,
    received: Received,
    mut drawn: impl FnMut(&Triangle, bool),
) {
    let InSight { lanes: open, steps } = in_sight;
    let triangle = |index: usize| &received.pack.spans[index].triangle;
    if N > 1 {
        // A multisampled step is too much work to waste.
        for index in set_bits(open) {
            let rounds = triangle(index).steps().len();
            drawn(triangle(index), draw::<S, N, 1>(simd, depths, received, index, rounds));
        }
        return;
    }
    let (over_two, over_four) = (steps.simd_gt(2).to_bitmask(), steps.simd_gt(4).to_bitmask());
    for index in set_bits(open & !over_two) {
        drawn(triangle(index), draw::<S, N, 2>(simd, depths, received, index, 1));
    }
    for index in set_bits(open & over_two & !over_four) {
        drawn(triangle(index), draw::<S, N, 4>(simd, depths, received, index, 1));
    }
    for index in set_bits(open & over_four) {
        let rounds = triangle(index).steps().len().div_ceil(4);
        drawn(triangle(index), draw::<S, N, 4>(simd, depths, received, index, rounds));
    }
}

#[inline(always)]
fn draw<S: Simd, const N: usize, const STEPS: usize>(
    simd: S,
    depths: &mut Depths,
    received: Received,
    index: usize,
    rounds: usize,
) -> bool {
    let mut walk = SpanWalk::<S, N>::new(simd, received, index);
    // Ties are rare, so the loop only watches for one: a difference of zero.
    let (mut won, mut closest) = (mask32x16::splat(simd, false), u32x16::splat(simd, u32::MAX));
    for round in 0..rounds {
        let first = (walk.steps.start + round * STEPS) * N % REGION_STEPS;
        for samples in depths[first..][..STEPS * N].as_chunks_mut::<N>().0 {
            let (lanes, depths) = walk.advance();
            for (sample, nearest) in samples.iter_mut().enumerate() {
                let (lanes, held) = (lanes[sample], nearest.depth.load(simd));
                let ours = depths[sample].bitcast::<i32x16<S>>();
                let nearer = lanes & ours.simd_gt(held);
                closest = lanes.select(closest.min((ours ^ held).bitcast::<u32x16<S>>()), closest);
                // The next triangle often needs this depth at once, and a maximum has it sooner than a mask.
                nearest.depth.store(lanes.select(held.max(ours), held));
                nearest.order.update(nearer, walk.order);
                won |= nearer;
            }
        }
    }
    let tied = closest.simd_eq(0).any_true();
    if tied {
        break_ties::<S, N>(simd, depths, received, index);
    }
    won.any_true() | tied
}

#[inline(always)]
fn break_ties<S: Simd, const N: usize>(
    simd: S,
    depths: &mut Depths,
    received: Received,
    index: usize,
) {
    let mut walk = SpanWalk::<S, N>::new(simd, received, index);
    for samples in &mut depths.as_chunks_mut::<N>().0[walk.steps.clone()] {
        let (lanes, depths) = walk.advance();
        for (sample, nearest) in samples.iter_mut().enumerate() {
            nearest.contest(lanes[sample], depths[sample], walk.order);
        }
    }
}
