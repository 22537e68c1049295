//! Walking one triangle's spans from left to right, a step at a time.

use std::ops::Range;

use super::sample_spans::SampleSpans;
use crate::{
    pipeline::{
        BAND_ROWS, LANE_COLUMNS, LANE_ROWS, SAMPLES, STEP_WIDTH, outline::Pairs, span_pack::Spans,
    },
    simd::*,
};

/// The step's columns counted from each span's start, so that one comparison with the length tests
/// both ends.
enum Coverage<S: Simd> {
    /// Both have their sign bit flipped, since not every level compares unsigned numbers.
    Centres {
        along: i32x16<S>,
        length: i32x16<S>,
    },
    Samples {
        along: [Pairs<S>; 2],
        length: [Pairs<S>; 2],
    },
}

/// A pixel has `N` samples.
pub(super) struct SpanWalk<S: Simd, const N: usize> {
    pub steps: Range<usize>,
    pub order: i32x16<S>,
    coverage: Coverage<S>,
    /// Depth is found afresh from the column, as adding it up would drift.
    column: f32x16<S>,
    first_depth: [f32x16<S>; N],
    depth_per_column: f32x16<S>,
    nearest: f32x16<S>,
}

impl<S: Simd, const N: usize> SpanWalk<S, N> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(simd: S, spans: &Spans, samples: Option<&SampleSpans>) -> Self {
        let Spans { shape, depth: plane, triangle } = spans;
        let [per_column, per_row, nearest] =
            splat_triple(simd, [plane.per_column, plane.per_row, plane.nearest]);
        let mut first_depth = [LANE_ROWS.load(simd).fma(per_row, plane.origin); N];
        let coverage = if let Some(SampleSpans { left, length }) = samples {
            for (depth, [right, down]) in first_depth.iter_mut().zip(SAMPLES) {
                *depth = per_column.fma(right, per_row.fma(down, *depth));
            }
            let [left, length] = each!(scans in [left, length] => each!(pair in [0, 1] => {
                let column = u16x16::load_array_ref(simd, &scans[pair]);
                column.combine(column)
            }));
            let column = Pairs::from_fn(simd, |index| (index / 2 / BAND_ROWS) as u16);
            Coverage::Samples { along: [column - left[0], column - left[1]], length }
        } else {
            let column = i32x16::from_fn(simd, |lane| i32::MIN + (lane / BAND_ROWS) as i32);
            let [left, length] =
                each!(rows in [&shape.left, &shape.length] => widen_twice(simd, rows));
            Coverage::Centres { along: column - left, length: length ^ i32::MIN }
        };
        Self {
            steps: triangle.steps(),
            order: i32x16::splat(simd, triangle.order),
            coverage,
            column: LANE_COLUMNS.load(simd),
            first_depth,
            depth_per_column: per_column,
            nearest,
        }
    }

    /// For each sample, the lanes of the next step that the triangle covers, and its depth there.
    #[cfg_attr(optimized, inline(always))]
    pub fn advance(&mut self) -> ([mask32x16<S>; N], [f32x16<S>; N]) {
        let mut lanes = [mask32x16::splat(self.order.simd, false); N];
        match &mut self.coverage {
            Coverage::Centres { along, length } => {
                lanes[0] = along.simd_lt(*length);
                *along += STEP_WIDTH as i32;
            }
            Coverage::Samples { along, length } => {
                for (pair, lanes) in lanes.as_chunks_mut().0.iter_mut().enumerate() {
                    let ahead: u32x16<S> = length[pair].saturating_sub(along[pair]).bitcast();
                    *lanes = [(ahead & 0xffff).simd_ne(0), (ahead & !0xffff).simd_ne(0)];
                    along[pair] += STEP_WIDTH as u16;
                }
            }
        }
        let mut depths = self.first_depth;
        for depth in &mut depths {
            *depth = at_most(self.column.fma(self.depth_per_column, *depth), self.nearest);
        }
        self.column += STEP_WIDTH as f32;
        (lanes, depths)
    }
}
