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
        span_pack::{SpanPack, Spans, Triangle},
    },
    simd::*,
};

/// Draws a pack, and tells `drawn` whether each triangle that it walks may have won a pixel.
#[inline(always)]
pub(super) fn draw_opaque<S: Simd>(
    simd: S,
    depths: &mut Depths,
    in_sight: InSight<S>,
    pack: &SpanPack,
    mut drawn: impl FnMut(&Triangle, bool),
) {
    let InSight { lanes: open, steps } = in_sight;
    let (over_two, over_four) = (steps.simd_gt(2).to_bitmask(), steps.simd_gt(4).to_bitmask());
    for spans in set_bits(open & !over_two).map(|index| &pack.spans[index]) {
        drawn(&spans.triangle, draw::<S, 2>(simd, depths, spans, 1));
    }
    for spans in set_bits(open & over_two & !over_four).map(|index| &pack.spans[index]) {
        drawn(&spans.triangle, draw::<S, 4>(simd, depths, spans, 1));
    }
    for spans in set_bits(open & over_four).map(|index| &pack.spans[index]) {
        drawn(
            &spans.triangle,
            draw::<S, 4>(simd, depths, spans, spans.triangle.steps().len().div_ceil(4)),
        );
    }
}

#[inline(always)]
fn draw<S: Simd, const STEPS: usize>(
    simd: S,
    depths: &mut Depths,
    spans: &Spans,
    rounds: usize,
) -> bool {
    let mut walk = SpanWalk::new(simd, spans);
    // Ties are rare, so the loop only watches for one: a difference of zero.
    let (mut won, mut closest) = (mask32x16::splat(simd, false), u32x16::splat(simd, u32::MAX));
    for round in 0..rounds {
        for nearest in &mut depths[(walk.steps.start + round * STEPS) % REGION_STEPS..][..STEPS] {
            let (lanes, depth) = walk.advance();
            let (ours, held) = (depth.bitcast::<i32x16<S>>(), nearest.depth.load(simd));
            let nearer = lanes & ours.simd_gt(held);
            closest = lanes.select(closest.min((ours ^ held).bitcast::<u32x16<S>>()), closest);
            // The next triangle often needs this depth at once, and a maximum has it sooner than a mask.
            nearest.depth.store(lanes.select(held.max(ours), held));
            nearest.order.update(nearer, walk.order);
            won |= nearer;
        }
    }
    let tied = closest.simd_eq(0).any_true();
    if tied {
        break_ties(simd, depths, spans);
    }
    won.any_true() | tied
}

#[inline(always)]
fn break_ties<S: Simd>(simd: S, depths: &mut Depths, spans: &Spans) {
    let mut walk = SpanWalk::new(simd, spans);
    for nearest in &mut depths[walk.steps.clone()] {
        let (lanes, depth) = walk.advance();
        nearest.contest(lanes, depth, walk.order);
    }
}
