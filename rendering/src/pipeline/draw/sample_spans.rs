//! The spans of samples, which are made only for triangles that may be seen.
//!
//! They take four times the work and the room of a pixel's spans, and in a deep scene most
//! triangles are rejected unwalked. So a multisampled SpanPack holds corners instead. Here the
//! lanes are one triangle's 32 scans.

use bytemuck::{Pod, Zeroable};

use crate::{
    pipeline::{
        BAND_ROWS, SAMPLES, STEP_WIDTH,
        outline::{Columns, Outline, Pairs, Point, Scan},
        span_pack::SpanPack,
    },
    simd::*,
};

/// For each two samples, for each row, a number for both.
type ByScan = [[u16; 2 * BAND_ROWS]; SAMPLES.len() / 2];

/// A scan covers `length` columns from `left`, which is counted from the triangle's first step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct SampleSpans {
    pub left: ByScan,
    pub length: ByScan,
}

/// Makes the spans of some `lanes` of a pack, in the region whose top left pixel is `origin`.
#[simd]
pub(super) fn make<S: Simd>(
    simd: S,
    pack: &SpanPack,
    lanes: u64,
    origin: [usize; 2],
    columns: Columns,
    spans: &mut [SampleSpans],
) {
    let words = pack.shapes(simd);
    let corners =
        each!(x in [0, 2, 4, 6] => Point { x: words[x].bitcast(), y: words[x + 1].bitcast() });
    let top_row = f32x16::splat(simd, origin[1] as f32);
    let outlines = Outline::new::<{ SAMPLES.len() }>(corners, top_row, columns);

    // The row and the sample of one half of a lane.
    let place = |lane: usize, half: usize| (lane % BAND_ROWS, lane / BAND_ROWS * 2 + half);
    let numbers = Pairs::from_fn(simd, |index| {
        let (row, sample) = place(index / 2, index % 2);
        (row * SAMPLES.len() + sample) as u16
    });
    let scans = each!(half in [0, 1] => {
        let right = f32x16::from_fn(simd, |lane| SAMPLES[place(lane, half).1][0]);
        let down = f32x16::from_fn(simd, |lane| {
            let (row, sample) = place(lane, half);
            row as f32 + SAMPLES[sample][1]
        });
        Scan { down: down.into(), right: Some(right.into()) }
    });
    for lane in set_bits(lanes) {
        let span = outlines.of_lane(lane).span(numbers, scans);
        let anchor = origin[0] + pack.spans[lane].triangle.steps().start * STEP_WIDTH;
        let SampleSpans { left, length } = &mut spans[lane];
        (span.from - (columns.start + anchor as u16)).store_array(bytemuck::must_cast_mut(left));
        span.length().store_array(bytemuck::must_cast_mut(length));
    }
}
