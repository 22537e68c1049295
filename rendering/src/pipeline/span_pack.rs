//! What PolygonPack2SpanPack leaves for DrawSpan.
//!
//! A stripe's SpanPacks lie in one buffer. Region `n` starts at pack `n`, and each pack names the
//! next. Blended packs come last.

use std::ops::{BitAnd, BitOr, Range, Shl};

use bytemuck::{Pod, Zeroable};

use super::{
    BAND_ROWS, REGION_WIDTH, STEP_WIDTH,
    polygon_pack::{InstanceId, PolygonPack},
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
    #[inline(always)]
    pub fn shapes<S: Simd>(&self, simd: S) -> [u32x16<S>; 8] {
        to_fields(each!(even in [0, 2, 4, 6, 8, 10, 12, 14] => {
            let [a, b] = each!(index in [even, (even + 1).min(Self::CAPACITY - 1)] => {
                u32x8::load_array_ref(simd, bytemuck::must_cast_ref(&self.spans[index].shape))
            });
            a.combine(b)
        }))
    }

    /// Each triangle's first and last step, and the bits of its nearest depth, one to a lane.
    #[inline(always)]
    pub fn steps_and_nearest<S: Simd>(&self, simd: S) -> ([i32x16<S>; 2], i32x16<S>) {
        let lines: &[Ints; Self::CAPACITY] = bytemuck::cast_ref(&self.spans);
        // Both are the last of four words, so they are all that two rounds of odd lanes leave.
        let [low, high] = each!(first in [0, 8] => {
            let [a, b] = each!(four in [first, first + 4] => {
                let [a, b, c, d] = each!(i in [0, 1, 2, 3] => lines[(four + i).min(Self::CAPACITY - 1)].load(simd));
                a.unzip_high(b).unzip_high(c.unzip_high(d))
            });
            a.bitcast::<u64x8<S>>().unzip_high(b.bitcast::<u64x8<S>>()).bitcast::<i32x16<S>>()
        });
        let (nearest, steps) = low.deinterleave(high);
        ([steps >> 18 & 127, steps >> 25 & 127], nearest)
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

/// Row `r` covers `length[r]` columns from `left[r]`, which is counted from the triangle's first step.
///
/// When multisampling, the same words hold each corner's x and y instead, from the top down.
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

/// Which triangle some spans belong to, and which steps of the region they touch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Triangle {
    /// Its place in the frame's draw order, which is also its id in the region.
    pub order: i32,
    /// An [`InstanceId`] below the flags.
    pub instance_and_flags: u32,
    pub first_vertex: u32,
    /// The packed corners, then seven bits each for the first step and the last.
    pub corners_and_steps: u32,
}

impl Triangle {
    /// The triangle is seen from behind.
    pub const BACK: u32 = 1 << 31;
    /// These are the spans of one piece of a clipped triangle.
    pub const CLIPPED: u32 = 1 << 30;

    /// The bits for the steps that hold these columns of a raster, of one triangle or of one in each
    /// lane.
    #[inline(always)]
    pub fn pack_steps<T>(first: T, last: T, region_width: usize) -> T
    where
        T: BitAnd<u32, Output = T> + Shl<u32, Output = T> + BitOr<Output = T>,
    {
        let step = (region_width - STEP_WIDTH) as u32;
        (first & step) << 17 | (last & step) << 24
    }

    #[inline(always)]
    pub fn set_columns(&mut self, first: u32, last: u32, region_width: usize) {
        self.corners_and_steps &= !Self::pack_steps(u32::MAX, u32::MAX, REGION_WIDTH);
        self.corners_and_steps |= Self::pack_steps(first, last, region_width);
    }

    #[inline(always)]
    pub fn steps(&self) -> Range<usize> {
        let steps = self.corners_and_steps as usize >> 18;
        steps & 127..(steps >> 7) + 1
    }

    #[inline(always)]
    pub fn instance(&self) -> InstanceId {
        InstanceId(self.instance_and_flags & (Self::CLIPPED - 1))
    }

    /// The region's column about which attributes are interpolated. Close to the spans is most
    /// precise, but the pieces of a clipped triangle share an id, and so must agree to the bit.
    #[inline(always)]
    pub fn anchor(&self) -> usize {
        if self.instance_and_flags & Self::CLIPPED == 0 {
            self.steps().start * STEP_WIDTH
        } else {
            0
        }
    }
}
