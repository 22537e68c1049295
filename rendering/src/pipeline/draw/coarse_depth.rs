//! Rejecting a pack's hidden triangles all at once, without walking their spans.
//!
//! Packs arrive from near to far, and in a deep scene four triangles in five win nothing. Once that
//! is seen to happen, the farthest depth of each 8×8 block is taken, and later triangles are
//! compared with that. Depths only come nearer, so an old summary is still a safe one. Blocks
//! past the region's end hold anything, which can only make a summary more cautious.

use super::region::Depths;
use crate::{
    pipeline::{REGION_STEPS, span_pack::SpanPack},
    simd::*,
};

const BLOCK_STEPS: usize = 4;
const BLOCKS: u32 = (REGION_STEPS / BLOCK_STEPS) as u32;
/// A summary costs about as much as this many triangles.
const LOSERS_PER_SUMMARY: u32 = 8;

#[derive(Default)]
pub(super) struct CoarseDepth<const N: usize> {
    /// The farthest depth in each block, then in each block and the three after it.
    farthest: [Words; 4],
    exists: bool,
    /// Triangles walked since the last summary.
    winners: u32,
    losers: u32,
}

/// The triangles of a pack that must be walked, and how many steps each takes.
pub(super) struct InSight<S: Simd> {
    pub lanes: u64,
    pub steps: i32x16<S>,
}

impl<const N: usize> CoarseDepth<N> {
    pub fn forget(&mut self) {
        (self.exists, self.winners, self.losers) = (false, 0, 0);
    }

    /// Takes note of a pack's outcome, and of the depths if it is worth it.
    #[cfg_attr(optimized, inline(always))]
    pub fn update<S: Simd>(
        &mut self,
        simd: S,
        depths: &Depths,
        pack: &SpanPack,
        walked: u64,
        winners: u32,
    ) {
        let losers = walked.count_ones() - winners;
        (self.winners, self.losers) = (self.winners + winners, self.losers + losers);
        if self.losers >= LOSERS_PER_SUMMARY.max(self.winners)
            && self.winners > 0
            && pack.next != SpanPack::END
        {
            self.summarize(simd, depths);
            (self.exists, self.winners, self.losers) = (true, 0, 0);
        }
    }

    #[simd]
    fn summarize<S: Simd>(&mut self, simd: S, depths: &Depths) {
        let (blocks, _) = depths.as_chunks::<BLOCK_STEPS>();
        let [mut left, mut right] = each!(half in [0, LANES] => {
            let [a, b, c, d] = each!(quarter in [0, 4, 8, 12] => {
                let [a, b, c, d] = each!(block in [0, 1, 2, 3] => {
                    let block = &blocks[half + quarter + block];
                    let [a, b, c, d] = each!(step in [0, 1, 2, 3] => block[step].depth.load(simd));
                    a.min(b).min(c.min(d))
                });
                fold(fold(a, b), fold(c, d))
            });
            fold(fold(a, b), fold(c, d))
        });
        // With several samples a pixel, those were only parts of blocks.
        for _ in 0..N.ilog2() {
            (left, right) = (fold(left, right), i32x16::splat(simd, i32::MAX));
        }
        let pairs = [left.min(left.slide::<1>(right)), right.min(right.slide::<1>(i32::MAX))];
        let fours = [
            pairs[0].min(pairs[0].slide::<2>(pairs[1])),
            pairs[1].min(pairs[1].slide::<2>(i32::MAX)),
        ];
        for (line, depths) in self.farthest.iter_mut().zip([left, right, fours[0], fours[1]]) {
            line.store(depths.bitcast());
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn in_sight<S: Simd>(&self, simd: S, pack: &SpanPack) -> InSight<S> {
        let (steps @ [first, last], nearest) = pack.steps_and_nearest(simd);
        let hidden = if self.exists { self.hides(steps, nearest).to_bitmask() } else { 0 };
        InSight { lanes: first_lanes(pack.count as usize) & !hidden, steps: last - first + 1 }
    }

    /// Which of 16 triangles are wholly behind the summary, given their first and last steps.
    #[cfg_attr(optimized, inline(always))]
    fn hides<S: Simd>(&self, [first, last]: [i32x16<S>; 2], nearest: i32x16<S>) -> mask32x16<S> {
        let [first, last] = each!(step in [first, last] => step >> BLOCK_STEPS.ilog2());
        let (narrow, wide) = ((last - first).simd_lt(2), (last - first).simd_gt(7));
        let fours = BLOCKS as i32;
        let ends =
            [narrow.select(first, first + fours), narrow.select(last, first.max(last - 3) + fours)];
        let [a, b]: [i32x16<S>; 2] =
            each!(end in [0, 1] => lookup_64(&self.farthest, ends[end].bitcast()).bitcast());
        nearest.simd_lt(a.min(b)) & !wide
    }
}

/// The lesser of each two neighbouring lanes of `a`, then of `b`.
#[cfg_attr(optimized, inline(always))]
fn fold<S: Simd>(a: i32x16<S>, b: i32x16<S>) -> i32x16<S> {
    let (even, odd) = a.deinterleave(b);
    even.min(odd)
}
