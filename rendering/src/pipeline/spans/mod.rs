//! PolygonPack2SpanPack: from the PolygonPacks that touch one stripe to its SpanPacks.
//!
//! Each lane holds one triangle in one band, and one multiply-add an edge gives a row's span for
//! all 16. A transpose then makes the rows the lanes, as DrawSpan wants them. Making the rows the
//! lanes from the start is simpler, but leaves a hundred scalar instructions for each triangle.

mod cover;
mod depth;
mod filing;
mod merge_sort;
mod order;
mod pieces;

use cerium_taskmanager::spe_sim::{EaVec, Inbox, Spe};
use filing::Filing;
use order::PackQueue;
use pieces::PieceQueue;

use super::{
    TaskResult, View,
    polygon_pack::{Batches, PolygonPack},
    span_pack::SpanBuffer,
    stripe::Stripe,
};
use crate::simd::*;

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub batches: Batches<'a>,
    pub stripe: &'a Stripe,
    /// The most bytes that the stripe's spans may take.
    pub capacity: usize,
}

#[derive(PartialEq)]
pub(crate) enum Outcome {
    Complete,
    /// The spans did not fit, and the output is of no use.
    Overflow,
}

#[simd]
pub(crate) fn run<S: Simd>(
    simd: S,
    spe: &Spe,
    input: Input,
    buffer: &mut SpanBuffer,
) -> TaskResult<Outcome> {
    let SpanBuffer { packs, blended } = buffer;
    blended.clear();
    let scratch = EaVec::new(blended);
    let output = EaVec::new(packs);
    let Input { view, batches, stripe, capacity } = input;
    let mut packs = PackQueue::new(spe, batches, stripe.rows(), scratch)?;
    let mut inbox: Inbox<Words> = spe.inbox(PolygonPack::MAX_LINES)?;
    let mut filing = Filing::new(spe, stripe, view, output)?;
    let (pieces, mut queued) = (spe.alloc_one::<PieceQueue>()?, 0);

    while let Some(packs) = packs.next_sorted() {
        for index in 0.. {
            let Some(pack) = packs.get(index) else { break };
            if let Some(ahead) = packs.get(index + 2) {
                spe.prefetch(ahead.lines(batches));
            }
            if pack.key.alpha() != filing.alpha() {
                filing.file(simd, pieces, std::mem::take(&mut queued));
                filing.set_alpha(pack.key.alpha());
            }
            let lines = inbox.get(pack.lines(batches));
            let listed = pieces.list(simd, pack, lines, stripe);
            for line in 0..listed.div_ceil(LANES) {
                pieces.push(simd, pack, lines, line, queued);
                queued += LANES.min(listed - line * LANES);
                if queued >= PieceQueue::FULL {
                    filing.file(simd, pieces, PieceQueue::FULL);
                    pieces.keep_rest();
                    queued -= PieceQueue::FULL;
                }
            }
            if filing.bytes() > capacity {
                return Ok(Outcome::Overflow);
            }
        }
    }
    filing.file(simd, pieces, queued);
    filing.finish();
    Ok(Outcome::Complete)
}
