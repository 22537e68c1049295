//! The depth test of opaque spans.
//!
//! A typical triangle takes three steps, and guessing wrongly where its loop ends costs more than
//! all of them. So a pack is drawn narrow triangles first, in loops of fixed length: the extra
//! steps win nothing. The outcome of a depth test does not depend on the order.

use super::{coarse_depth::InSight, region::Region};
use crate::{
    pipeline::{REGION_STEPS, span_pack::SpanPack, triangle::Triangle},
    simd::*,
};

/// Draws a pack, and tells `drawn` whether each triangle that it walks may have won a sample.
#[cfg_attr(optimized, inline(always))]
pub(super) fn draw_opaque<S: Simd, const N: usize>(
    simd: S,
    region: &mut Region<N>,
    in_sight: InSight<S>,
    pack: &SpanPack,
    mut drawn: impl FnMut(&Triangle, bool),
) {
    let InSight { lanes: open, steps } = in_sight;
    let triangle = |index: usize| &pack.spans[index].triangle;
    if N > 1 {
        // A multisampled step is too much work to waste.
        for index in set_bits(open) {
            let rounds = triangle(index).steps().len();
            drawn(triangle(index), draw::<S, N, 1>(simd, region, pack, index, rounds));
        }
        return;
    }
    let (over_two, over_four) = (steps.simd_gt(2).to_bitmask(), steps.simd_gt(4).to_bitmask());
    for index in set_bits(open & !over_two) {
        drawn(triangle(index), draw::<S, N, 2>(simd, region, pack, index, 1));
    }
    for index in set_bits(open & over_two & !over_four) {
        drawn(triangle(index), draw::<S, N, 4>(simd, region, pack, index, 1));
    }
    for index in set_bits(open & over_four) {
        let rounds = triangle(index).steps().len().div_ceil(4);
        drawn(triangle(index), draw::<S, N, 4>(simd, region, pack, index, rounds));
    }
}

#[cfg_attr(optimized, inline(always))]
fn draw<S: Simd, const N: usize, const STEPS: usize>(
    simd: S,
    region: &mut Region<N>,
    pack: &SpanPack,
    index: usize,
    rounds: usize,
) -> bool {
    let mut walk = region.walk(simd, pack, index);
    // The least lead, with the losses wrapped round to the top, shows both wins and ties. Ties are
    // rare, so the loop only watches for one.
    let mut least_lead = u32x16::splat(simd, u32::MAX);
    for round in 0..rounds {
        let first = (walk.steps.start + round * STEPS) * N % REGION_STEPS;
        for samples in region.nearest[first..][..STEPS * N].as_chunks_mut::<N>().0 {
            let (lanes, depths) = walk.advance();
            for (sample, nearest) in samples.iter_mut().enumerate() {
                let (lanes, held) = (lanes[sample], nearest.depth.load(simd));
                let ours = depths[sample].bitcast::<i32x16<S>>();
                let nearer = lanes & ours.simd_gt(held);
                let lead: u32x16<S> = (ours - held).bitcast();
                least_lead = lanes.select(least_lead.min(lead), least_lead);
                if N == 1 {
                    // The next triangle often needs this at once, and a maximum has it sooner.
                    nearest.depth.store(lanes.select(held.max(ours), held));
                } else {
                    nearest.depth.update(nearer, ours);
                }
                nearest.order.update(nearer, walk.order);
            }
        }
    }
    if least_lead.simd_eq(0).any_true() {
        break_ties::<S, N>(simd, region, pack, index);
    }
    least_lead.bitcast::<i32x16<S>>().simd_ge(0).any_true()
}

#[cfg_attr(optimized, inline(always))]
fn break_ties<S: Simd, const N: usize>(
    simd: S,
    region: &mut Region<N>,
    pack: &SpanPack,
    index: usize,
) {
    let mut walk = region.walk(simd, pack, index);
    for samples in &mut region.nearest.as_chunks_mut::<N>().0[walk.steps.clone()] {
        let (lanes, depths) = walk.advance();
        for (sample, nearest) in samples.iter_mut().enumerate() {
            nearest.contest(lanes[sample], depths[sample], walk.order);
        }
    }
}
