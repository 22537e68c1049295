//! A region's buffers, and the depth test.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::Spe;

use super::coarse_depth::CoarseDepth;
use crate::{
    Outputs,
    pipeline::{
        BAND_ROWS, LANE_COLUMNS, LANE_ROWS, REGION_STEPS, REGION_WIDTH, STEP_WIDTH, TaskResult,
        View, span_pack::Spans,
    },
    shading::Color,
    simd::*,
};

/// What is nearest so far in one step of the region.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Nearest {
    /// The bits of a depth. It is never negative, so the bits are in the same order.
    pub depth: Ints,
    /// The triangle's draw order, or [`NOTHING`].
    pub order: Ints,
}

/// With spares at the end, so that steps can be taken four at a time.
pub(super) type Depths = [Nearest; REGION_STEPS + 3];

pub(super) const NOTHING: i32 = -1;

impl Nearest {
    /// The lanes in which a triangle is nearer, or as near and earlier in the draw order.
    #[inline(always)]
    pub fn loses_to<S: Simd>(&self, depth: f32x16<S>, order: i32x16<S>) -> mask32x16<S> {
        let (simd, depth) = (order.simd, depth.bitcast::<i32x16<S>>());
        let earlier = order.simd_lt(self.order.load(simd));
        (depth - earlier.to_vector()).simd_gt(self.depth.load(simd))
    }

    /// Lets a triangle take those of `lanes` that it wins.
    #[inline(always)]
    pub fn contest<S: Simd>(&mut self, lanes: mask32x16<S>, depth: f32x16<S>, order: i32x16<S>) {
        let won = lanes & self.loses_to(depth, order);
        self.depth.update(won, depth.bitcast());
        self.order.update(won, order);
    }
}

pub(super) struct Region<'a, C: Color> {
    /// The frame's pixel at the top left.
    pub origin: [usize; 2],
    /// The steps that lie within the frame.
    pub steps: usize,
    pub nearest: &'a mut Depths,
    pub coarse: CoarseDepth,
    /// Empty if colour is not an output, and likewise for ids.
    pub colors: &'a mut [C::Pixels],
    pub object_ids: &'a mut [Words],
}

impl<'a, C: Color> Region<'a, C> {
    pub fn new(spe: &'a Spe, outputs: Outputs) -> TaskResult<Self> {
        Ok(Self {
            origin: [0; 2],
            steps: 0,
            nearest: spe.alloc_one()?,
            coarse: CoarseDepth::default(),
            colors: spe.alloc(usize::from(outputs.color) * REGION_STEPS)?,
            object_ids: spe.alloc(usize::from(outputs.ids) * REGION_STEPS)?,
        })
    }

    #[inline(always)]
    pub fn clear<S: Simd>(
        &mut self,
        simd: S,
        view: &View,
        origin: [usize; 2],
        background: [u8; 4],
    ) {
        self.origin = origin;
        self.coarse.forget();
        self.steps = (view.size[0] as usize - origin[0]).min(REGION_WIDTH).div_ceil(STEP_WIDTH);
        let far = i32x16::splat(simd, view.far_depth.to_bits() as i32);
        for nearest in &mut self.nearest[..self.steps] {
            nearest.depth.store(far);
            nearest.order.store(i32x16::splat(simd, NOTHING));
        }
        // Nothing can win a step past the region's end.
        let unbeatable = Nearest { depth: Ints([i32::MAX; LANES]), order: Ints([NOTHING; LANES]) };
        self.nearest[self.steps..].fill(unbeatable);
        let background = C::fill(simd, background);
        self.colors.iter_mut().take(self.steps).for_each(|pixels| *pixels = background);
    }
}

/// Walks one triangle's spans from left to right, a step at a time.
pub(super) struct SpanWalk<S: Simd> {
    pub steps: Range<usize>,
    pub order: i32x16<S>,
    /// Counted from each span's start, so that one comparison tests both ends. Both have their sign
    /// bit flipped, since not every level compares unsigned numbers.
    along_span: i32x16<S>,
    length: i32x16<S>,
    /// Depth is found afresh from the column, as adding it up would drift.
    column: f32x16<S>,
    first_depth: f32x16<S>,
    depth_per_column: f32x16<S>,
    nearest: f32x16<S>,
}

impl<S: Simd> SpanWalk<S> {
    #[inline(always)]
    pub fn new(simd: S, spans: &Spans) -> Self {
        let plane = &spans.depth;
        Self {
            steps: spans.triangle.steps(),
            order: i32x16::splat(simd, spans.triangle.order),
            along_span: i32x16::from_fn(simd, |lane| i32::MIN + (lane / BAND_ROWS) as i32)
                - widen_twice(simd, &spans.left),
            length: widen_twice(simd, &spans.length) ^ i32::MIN,
            column: LANE_COLUMNS.load(simd),
            first_depth: LANE_ROWS.load(simd).fma(plane.per_row, plane.origin),
            depth_per_column: f32x16::splat(simd, plane.per_column),
            nearest: f32x16::splat(simd, plane.nearest),
        }
    }

    /// The lanes of the next step that the triangle covers, and its depth there.
    #[inline(always)]
    pub fn advance(&mut self) -> (mask32x16<S>, f32x16<S>) {
        let step = (
            self.along_span.simd_lt(self.length),
            at_most(self.column.fma(self.depth_per_column, self.first_depth), self.nearest),
        );
        self.along_span += STEP_WIDTH as i32;
        self.column += STEP_WIDTH as f32;
        step
    }
}
