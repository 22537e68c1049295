//! A region's buffers, and the depth test.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::Spe;

use super::coarse_depth::CoarseDepth;
use crate::{
    Outputs,
    pipeline::{
        BAND_ROWS, LANE_COLUMNS, LANE_ROWS, REGION_STEPS, Raster, SAMPLES, STEP_WIDTH, TaskResult,
        View, span_pack::Received,
    },
    simd::*,
};

/// What is nearest so far at one sample of a step's pixels.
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

/// A region with `N` samples in each pixel.
pub(super) struct Region<'a, const N: usize> {
    /// The raster's pixel at the top left.
    pub origin: [usize; 2],
    /// The steps that lie within the raster.
    pub steps: usize,
    /// Each step's samples in turn.
    pub nearest: &'a mut Depths,
    pub coarse: CoarseDepth<N>,
    /// Empty if ids are not an output.
    pub object_ids: &'a mut [Words],
}

impl<'a, const N: usize> Region<'a, N> {
    pub fn new(spe: &'a Spe, raster: &Raster, outputs: Outputs) -> TaskResult<Self> {
        Ok(Self {
            origin: [0; 2],
            steps: 0,
            nearest: spe.alloc_one()?,
            coarse: CoarseDepth::default(),
            object_ids: spe.alloc(usize::from(outputs.ids) * raster.region_steps())?,
        })
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&mut self, simd: S, view: &View, origin: [usize; 2]) {
        self.origin = origin;
        self.coarse.forget();
        let width = (view.raster.size[0] as usize - origin[0]).min(view.raster.region_width);
        self.steps = width.div_ceil(STEP_WIDTH);
        let far = i32x16::splat(simd, view.far_depth.to_bits() as i32);
        let (used, spare) = self.nearest.split_at_mut(self.steps * N);
        for nearest in used {
            nearest.depth.store(far);
            nearest.order.store(i32x16::splat(simd, NOTHING));
        }
        // Nothing can win a step just past the region's end.
        let unbeatable = Nearest { depth: Ints([i32::MAX; LANES]), order: Ints([NOTHING; LANES]) };
        spare.iter_mut().take(3 * N).for_each(|nearest| *nearest = unbeatable);
    }

    #[inline(always)]
    pub fn samples(&self, step: usize) -> &[Nearest; N] {
        &self.nearest.as_chunks().0[step % (REGION_STEPS / N)]
    }

    #[inline(always)]
    pub fn samples_mut(&mut self, step: usize) -> &mut [Nearest; N] {
        &mut self.nearest.as_chunks_mut().0[step % (REGION_STEPS / N)]
    }
}

/// Walks one triangle's spans from left to right, a step at a time.
pub(super) struct SpanWalk<S: Simd, const N: usize> {
    pub steps: Range<usize>,
    pub order: i32x16<S>,
    /// Counted from each span's start, so that one comparison tests both ends. Both have their sign
    /// bit flipped, since not every level compares unsigned numbers.
    along_span: [i32x16<S>; N],
    length: [i32x16<S>; N],
    /// Depth is found afresh from the column, as adding it up would drift.
    column: f32x16<S>,
    first_depth: [f32x16<S>; N],
    depth_per_column: f32x16<S>,
    nearest: f32x16<S>,
}

impl<S: Simd, const N: usize> SpanWalk<S, N> {
    #[inline(always)]
    pub fn new(simd: S, received: Received, index: usize) -> Self {
        let spans = &received.pack.spans[index];
        let plane = &spans.depth;
        let start = i32x16::from_fn(simd, |lane| i32::MIN + (lane / BAND_ROWS) as i32);
        let at_centres = LANE_ROWS.load(simd).fma(plane.per_row, plane.origin);
        let mut walk = Self {
            steps: spans.triangle.steps(),
            order: i32x16::splat(simd, spans.triangle.order),
            along_span: [start; N],
            length: [start; N],
            column: LANE_COLUMNS.load(simd),
            first_depth: [at_centres; N],
            depth_per_column: f32x16::splat(simd, plane.per_column),
            nearest: f32x16::splat(simd, plane.nearest),
        };
        for (sample, &[right, down]) in SAMPLES[..N].iter().enumerate() {
            let ends =
                if sample == 0 { &spans.ends } else { &received.more_ends[index][sample - 1] };
            walk.along_span[sample] -= widen_twice(simd, &ends.left);
            walk.length[sample] = widen_twice(simd, &ends.length) ^ i32::MIN;
            if N > 1 {
                let row = f32x16::splat(simd, plane.per_row).fma(down, at_centres);
                walk.first_depth[sample] = walk.depth_per_column.fma(right, row);
            }
        }
        walk
    }

    /// For each sample, the lanes of the next step that the triangle covers, and its depth there.
    #[inline(always)]
    pub fn advance(&mut self) -> ([mask32x16<S>; N], [f32x16<S>; N]) {
        let (mut lanes, mut depths) =
            ([mask32x16::splat(self.order.simd, false); N], self.first_depth);
        for sample in 0..N {
            lanes[sample] = self.along_span[sample].simd_lt(self.length[sample]);
            depths[sample] =
                at_most(self.column.fma(self.depth_per_column, depths[sample]), self.nearest);
            self.along_span[sample] += STEP_WIDTH as i32;
        }
        self.column += STEP_WIDTH as f32;
        (lanes, depths)
    }
}
