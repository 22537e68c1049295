//! What PolygonPack2SpanPack leaves for DrawSpan.
//!
//! A stripe's SpanPacks lie in one buffer. Region `n` starts at pack `n`, and each pack names the
//! next. Blended packs come last.

use bytemuck::{Pod, Zeroable};

use super::{
    BAND_ROWS,
    polygon_pack::PolygonPack,
    triangle::{Triangle, steps_of},
};
use crate::{draw_list::SurfaceAlpha, simd::*};

/// One kilobyte of spans that share a region and an alpha mode.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SpanPack {
    pub count: u32,
    pub alpha: SurfaceAlpha,
    /// The region's next pack, or [`Self::END`].
    pub next: u32,
    padding: [u32; 13],
    pub spans: [Spans; SpanPack::CAPACITY],
}

impl SpanPack {
    pub const CAPACITY: usize = 15;
    pub const LINES: usize = Self::CAPACITY + 1;
    /// Pack 0 starts a region, so it follows none.
    pub const END: u32 = 0;

    /// The words of each triangle's [`Shape`], one triangle to a lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn shapes<S: Simd>(&self, simd: S) -> [u32x16<S>; 8] {
        to_fields(each!(even in [0, 2, 4, 6, 8, 10, 12, 14] => {
            let [a, b] = each!(index in [even, (even + 1).min(Self::CAPACITY - 1)] => {
                u32x8::load_array_ref(simd, bytemuck::must_cast_ref(&self.spans[index].shape))
            });
            a.combine(b)
        }))
    }

    /// Each triangle's first and last step, and the bits of its nearest depth, one to a lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn steps_and_nearest<S: Simd>(&self, simd: S) -> ([i32x16<S>; 2], i32x16<S>) {
        let lines: &[Ints; Self::CAPACITY] = bytemuck::cast_ref(&self.spans);
        // Both are the last of four words, so they are all that two rounds of odd lanes leave.
        let [low, high] = each!(first in [0, 8] => {
            let [a, b] = each!(four in [first, first + 4] => {
                let [a, b, c, d] = each!(index in [four, four + 1, four + 2, four + 3] => {
                    lines[index.min(Self::CAPACITY - 1)].load(simd)
                });
                a.unzip_high(b).unzip_high(c.unzip_high(d))
            });
            a.bitcast::<u64x8<S>>().unzip_high(b.bitcast::<u64x8<S>>()).bitcast::<i32x16<S>>()
        });
        let (nearest, steps) = low.deinterleave(high);
        (steps_of(steps.bitcast()), nearest)
    }
}

/// One triangle's eight spans in one region: a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Spans {
    pub shape: Shape,
    pub depth: DepthPlane,
    pub triangle: Triangle,
}

/// Row `r` covers `length[r]` columns from `left[r]`, counted from the triangle's first step.
///
/// When multisampling, the same words hold the x and y of its [`Corners`](super::outline::Corners)
/// instead.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Shape {
    pub left: [i16; BAND_ROWS],
    pub length: [i16; BAND_ROWS],
}

/// What PolygonPack2SpanPack writes for one stripe.
#[derive(Default)]
pub(crate) struct SpanBuffer {
    /// The lines of the packs.
    pub packs: Vec<Words>,
    /// Where the stripe's blended PolygonPacks are listed while they are sorted.
    pub blended: Vec<PolygonPack>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DepthPlane {
    /// The depth in the top left pixel of the triangle's first step.
    pub origin: f32,
    pub per_column: f32,
    pub per_row: f32,
    /// No pixel is nearer. It is enforced, so that rounding cannot make culling wrong.
    pub nearest: f32,
}
