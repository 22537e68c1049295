//! A region's buffers, and the depth test.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::Spe;

use super::{
    coarse_depth::{CoarseDepth, InSight},
    sample_spans::{self, SampleSpans},
    walk::SpanWalk,
};
use crate::{
    Outputs,
    pipeline::{REGION_STEPS, STEP_WIDTH, TaskResult, View, outline::Columns, span_pack::SpanPack},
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
    #[cfg_attr(optimized, inline(always))]
    pub fn loses_to<S: Simd>(&self, depth: f32x16<S>, order: i32x16<S>) -> mask32x16<S> {
        let (simd, depth) = (order.simd, depth.bitcast::<i32x16<S>>());
        let earlier = order.simd_lt(self.order.load(simd));
        (depth - earlier.to_vector()).simd_gt(self.depth.load(simd))
    }

    /// Lets a triangle take those of `lanes` that it wins.
    #[cfg_attr(optimized, inline(always))]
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
    /// When multisampling, those of the pack that was last admitted.
    sample_spans: &'a mut [SampleSpans],
    columns: Columns,
}

impl<'a, const N: usize> Region<'a, N> {
    pub fn new(spe: &'a Spe, view: &View, outputs: Outputs) -> TaskResult<Self> {
        Ok(Self {
            origin: [0; 2],
            steps: 0,
            nearest: spe.alloc_one()?,
            coarse: CoarseDepth::default(),
            object_ids: spe.alloc(usize::from(outputs.ids) * view.raster.region_steps())?,
            sample_spans: spe.alloc(if N > 1 { SpanPack::CAPACITY } else { 0 })?,
            columns: Columns::new(view),
        })
    }

    #[cfg_attr(optimized, inline(always))]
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

    /// Readies those of a pack's triangles that are not known to be hidden.
    #[cfg_attr(optimized, inline(always))]
    pub fn admit<S: Simd>(&mut self, simd: S, pack: &SpanPack) -> InSight<S> {
        let in_sight = self.coarse.in_sight(simd, pack);
        if N > 1 && in_sight.lanes != 0 {
            sample_spans::make(
                simd,
                pack,
                in_sight.lanes,
                self.origin,
                self.columns,
                self.sample_spans,
            );
        }
        in_sight
    }

    /// Starts along a triangle that has been admitted.
    #[cfg_attr(optimized, inline(always))]
    pub fn walk<S: Simd>(&self, simd: S, pack: &SpanPack, index: usize) -> SpanWalk<S, N> {
        SpanWalk::new(simd, &pack.spans[index], (N > 1).then(|| &self.sample_spans[index]))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn samples(&self, step: usize) -> &[Nearest; N] {
        &self.nearest.as_chunks().0[step % (REGION_STEPS / N)]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn samples_mut(&mut self, step: usize) -> &mut [Nearest; N] {
        &mut self.nearest.as_chunks_mut().0[step % (REGION_STEPS / N)]
    }
}
