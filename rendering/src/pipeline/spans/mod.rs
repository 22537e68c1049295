//! PolygonPack2SpanPack: from the PolygonPacks that touch one stripe to its SpanPacks.
//!
//! Edges are set up with one triangle to a lane. Then the lanes become the eight rows of a band,
//! and one multiply-add an edge gives all of a triangle's span ends there.

mod edges;
mod filing;
mod order;

use cerium_taskmanager::spe_sim::{EaVec, Inbox, Spe};
use edges::Edges;
use filing::Filing;
use order::PackQueue;

use super::{
    BAND_ROWS, TaskResult, View,
    polygon_pack::{Batches, PolygonPack, Rows},
    span_pack::{SpanPack, Triangle},
    stripe::Stripe,
    triangle_list::TriangleList,
};
use crate::simd::*;

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub batches: Batches<'a>,
    pub stripe: &'a Stripe,
    /// The most SpanPacks that the stripe may take.
    pub capacity: usize,
    /// Whether blended packs are wanted.
    pub blended: bool,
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
    output: EaVec<SpanPack>,
) -> TaskResult<Outcome> {
    let Input { view, batches, stripe, capacity, blended } = input;
    let mut queue = PackQueue::new(spe, batches, stripe.rows(), blended)?;
    let mut line_inbox: Inbox<Words> = spe.inbox(PolygonPack::MAX_LINES)?;
    let mut filing = Filing::new(spe, stripe, view.size[0], output)?;
    let (touching, edges) = (spe.alloc_one::<TriangleList>()?, spe.alloc_one::<Edges>()?);

    while let Some(packs) = queue.next_sorted() {
        for (index, pack) in packs.iter().enumerate() {
            if let Some(ahead) = packs.get(index + 2) {
                spe.prefetch(ahead.lines(batches));
            }
            let lines = line_inbox.get(pack.lines(batches));
            filing.set_alpha(pack.key.alpha());
            let count = select(simd, touching, pack, lines, stripe.rows());
            for line in 0..count.div_ceil(LANES) {
                let lanes = first_lanes(count - line * LANES);
                let lanes = edges.set_up(simd, pack, lines, &touching.corners[line], lanes, stripe);
                file(simd, touching, pack, line, lanes, edges, &mut filing);
            }
            if filing.pack_count() > capacity {
                return Ok(Outcome::Overflow);
            }
        }
    }
    filing.finish();
    Ok(Outcome::Complete)
}

/// Which of 16 triangles, given their packed [`Rows`], touch `rows`.
#[inline(always)]
fn overlap<S: Simd>(packed: u32x16<S>, rows: Rows) -> mask32x16<S> {
    let (top, bottom): (i32x16<S>, i32x16<S>) =
        ((packed & 0xffff).bitcast(), (packed >> 16).bitcast());
    top.simd_lt(i32::from(rows.bottom)) & bottom.simd_gt(i32::from(rows.top))
}

/// Lists the triangles of a pack that touch the stripe, and returns how many do.
#[inline(always)]
fn select<S: Simd>(
    simd: S,
    touching: &mut TriangleList,
    pack: &PolygonPack,
    lines: &[Words],
    stripe: Rows,
) -> usize {
    let (triangles, length) = (&lines[3 * usize::from(pack.vertex_lines)..], pack.triangle_lines());
    let mut count = 0;
    for line in 0..length {
        let [corners, orders, rows] =
            each!(word in [0, 1, 2] => triangles[word * length + line].load(simd));
        let used = first_lanes(usize::from(pack.triangle_count) - line * LANES);
        let kept = overlap(rows, stripe) & mask32x16::from_bitmask(simd, used);
        count = touching.append(count, [corners, orders, rows], kept);
    }
    count
}

/// Files the spans of one line of triangles, band by band.
#[inline(always)]
fn file<S: Simd>(
    simd: S,
    touching: &TriangleList,
    pack: &PolygonPack,
    line: usize,
    lanes: edges::Facing,
    edges: &Edges,
    filing: &mut Filing,
) {
    let clipped = pack.clipped_corners != 0;
    let instance = pack.instance.0 | if clipped { Triangle::CLIPPED } else { 0 };
    let rows = touching.rows[line].load(simd);
    for band in filing.bands() {
        let top = (band * BAND_ROWS) as u16;
        let in_band = overlap(rows, Rows { top, bottom: top + BAND_ROWS as u16 }).to_bitmask();
        let mut band = filing.band(simd, band);
        for lane in set_bits(in_band & lanes.drawn) {
            let triangle = Triangle {
                order: touching.orders[line].0[lane] as i32,
                instance_and_flags: instance | ((lanes.back >> lane) as u32 & 1) * Triangle::BACK,
                first_vertex: pack.first_vertex,
                corners_and_steps: if clipped {
                    pack.clipped_corners
                } else {
                    touching.corners[line].0[lane]
                },
            };
            band.file(edges, lane, bytemuck::cast(touching.rows[line].0[lane]), triangle);
        }
    }
}
