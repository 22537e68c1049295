//! What 16 pieces cover of their bands, one to a lane.

use crate::{
    pipeline::{
        SAMPLES, STEP_WIDTH,
        outline::{Columns, Corners, Outline, Pairs, Point, Scan, for_both_scans},
        raster::SAMPLE_REACH,
    },
    simd::*,
};

/// More than floats can get a crossing wrong by, within the guard band.
const ROUNDING: f32 = 1.0 / 32.0;

pub(super) struct Cover<S: Simd> {
    /// The words of a [`Shape`](crate::pipeline::span_pack::Shape).
    pub shape: [u32x16<S>; 8],
    /// No column outside these is covered. The first is the greater if none is.
    pub first: i32x16<S>,
    pub last: i32x16<S>,
}

impl<S: Simd> Cover<S> {
    /// The spans of pixel centres.
    #[cfg_attr(optimized, inline(always))]
    pub fn of_centres(corners: Corners<S>, top_row: f32x16<S>, columns: Columns) -> Self {
        let (simd, outline) = (top_row.simd, Outline::new::<1>(corners, top_row, columns));
        let (mut first, mut end) = (Pairs::splat(simd, u16::MAX), Pairs::splat(simd, 0));
        let spans = each!(even in [0, 2, 4, 6] => {
            let rows = Pairs::from_fn(simd, |half| even + half as u16 % 2);
            let span = outline.span(rows, each!(row in [even, even + 1] => {
                Scan { down: Doubles::splat(simd, row.into()), right: None }
            }));
            first = span.covered.select(first.min(span.from), first);
            end = span.covered.select(end.max(span.to), end);
            (span.from, span.length())
        });
        let [first, end]: [u32x16<S>; 2] = each!(pairs in [first, end] => pairs.bitcast());
        let (first, end) = ((first & 0xffff).min(first >> 16), (end & 0xffff).max(end >> 16));
        let [first, end]: [i32x16<S>; 2] =
            each!(column in [first, end] => (column - u32::from(columns.start)).bitcast());
        let anchors = for_both_scans(first & -(STEP_WIDTH as i32)) + columns.start;
        let [a, b, c, d] = each!(pair in [0, 1, 2, 3] => (spans[pair].0 - anchors).bitcast());
        let [e, f, g, h] = each!(pair in [0, 1, 2, 3] => spans[pair].1.bitcast());
        Self { shape: [a, b, c, d, e, f, g, h], first, last: end - 1 }
    }

    /// The corners, and bounds on where they enclose a sample.
    #[cfg_attr(optimized, inline(always))]
    pub fn of_samples(corners: Corners<S>, top_row: f32x16<S>, width: u32) -> Self {
        const N: usize = SAMPLES.len();
        let [top, middle, bottom, shoulder] = corners;
        let [first_scan, end_scan] =
            each!(corner in [top, bottom] => corner.scans_above::<N>(top_row));
        let [long, upper, lower] =
            [shoulder.slope(bottom), top.slope(middle), middle.slope(bottom)];
        let [high, low] = each!(scan in [first_scan, end_scan - 1.0] => {
            scan.fma(1.0 / N as f32, top_row + SAMPLES[0][1])
        });
        let [[a, b], [c, d]] = each!(y in [high, low] => {
            let short = y.simd_lt(middle.y).select(upper, lower);
            [(y - top.y).fma(long, shoulder.x), (y - middle.y).fma(short, middle.x)]
        });
        let bend = (high.simd_lt(middle.y) & middle.y.simd_lt(low)).select(middle.x, a);
        let least = a.min(b).min(c.min(d)).min(bend) - (SAMPLE_REACH + ROUNDING);
        let most = a.max(b).max(c.max(d)).max(bend) + (SAMPLE_REACH + ROUNDING);
        let most = first_scan.simd_lt(end_scan).select(most, f32x16::splat(most.simd, 0.0));
        let [first, end]: [i32x16<S>; 2] =
            each!(x in [least, most] => at_most(at_least(x, 0.0), width as f32).ceil().to_int());
        let shape = each!(word in [0, 1, 2, 3, 4, 5, 6, 7] => {
            let Point { x, y } = corners[word / 2];
            [x, y][word % 2].to_bits()
        });
        Self { shape, first, last: end - 1 }
    }
}
