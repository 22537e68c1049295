//! How DrawSpan knows a triangle: by sixteen bytes, from which all else can be fetched.

use std::ops::{BitAnd, BitOr, Range, Shl};

use bytemuck::{Pod, Zeroable};

use super::{
    REGION_STEPS, REGION_WIDTH, STEP_WIDTH,
    polygon_pack::{CORNER_BITS, CORNER_SHIFTS, InstanceId},
};
use crate::{mesh::Cluster, simd::*};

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

    /// The bits of the [`InstanceId`].
    pub const INSTANCE: u32 = Self::CLIPPED - 1;
    /// Where the first step and the last lie, above the corners.
    const STEP_SHIFTS: [u32; 2] = [CORNER_BITS, CORNER_BITS + REGION_STEPS.ilog2()];
    const STEP: u32 = REGION_STEPS as u32 - 1;

    /// The bits for the steps that hold these columns of a raster, of one triangle or of sixteen.
    #[cfg_attr(optimized, inline(always))]
    pub fn pack_steps<T>(first: T, last: T, region_width: usize) -> T
    where
        T: BitAnd<u32, Output = T> + Shl<u32, Output = T> + BitOr<Output = T>,
    {
        let step = (region_width - STEP_WIDTH) as u32;
        let [to_first, to_last] = Self::STEP_SHIFTS.map(|shift| shift - STEP_WIDTH.ilog2());
        (first & step) << to_first | (last & step) << to_last
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn set_columns(&mut self, first: u32, last: u32, region_width: usize) {
        self.corners_and_steps &= !Self::pack_steps(u32::MAX, u32::MAX, REGION_WIDTH);
        self.corners_and_steps |= Self::pack_steps(first, last, region_width);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self) -> Range<usize> {
        let [first, last] =
            each!(end in [0, 1] => self.corners_and_steps >> Self::STEP_SHIFTS[end] & Self::STEP);
        first as usize..last as usize + 1
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn instance(&self) -> InstanceId {
        InstanceId(self.instance_and_flags & Self::INSTANCE)
    }
}

/// From one to sixteen [`Triangle`]s, one to a lane.
pub(crate) struct Triangles<S: Simd> {
    pub count: usize,
    pub order: i32x16<S>,
    pub instance_and_flags: u32x16<S>,
    first_vertex: u32x16<S>,
    corners_and_steps: u32x16<S>,
}

impl<S: Simd> Triangles<S> {
    /// The spare lanes repeat the last.
    #[cfg_attr(optimized, inline(always))]
    pub fn load<'t>(simd: S, count: usize, triangle: impl Fn(usize) -> &'t Triangle) -> Self {
        let fours = each!(first in [0, 4, 8, 12] => {
            let [a, b, c, d] = each!(lane in [first, first + 1, first + 2, first + 3] => {
                u32x4::load_array_ref(simd, bytemuck::must_cast_ref(triangle(lane.min(count - 1))))
            });
            a.combine(b).combine(c.combine(d))
        });
        let [order, instance_and_flags, first_vertex, corners_and_steps] = to_four_fields(fours);
        Self { count, order: order.bitcast(), instance_and_flags, first_vertex, corners_and_steps }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn instances(&self) -> u32x16<S> {
        self.instance_and_flags & Triangle::INSTANCE
    }

    /// The first and the last.
    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self) -> [i32x16<S>; 2] {
        steps_of(self.corners_and_steps)
    }

    /// The region's column about which attributes are interpolated. Close to the spans is most
    /// precise, but the pieces of a clipped triangle share an id, and so must agree to the bit.
    #[cfg_attr(optimized, inline(always))]
    pub fn anchors(&self) -> i32x16<S> {
        let ([first, _], whole) =
            (self.steps(), (self.instance_and_flags & Triangle::CLIPPED).simd_eq(0));
        whole.select(first * STEP_WIDTH as i32, i32x16::splat(first.simd, 0))
    }

    /// Where each corner's vertex lies in its mesh.
    #[cfg_attr(optimized, inline(always))]
    pub fn vertices(&self, corner_mask: u32) -> [u32x16<S>; 3] {
        let (corners, index) =
            (self.corners_and_steps & corner_mask, Cluster::MAX_VERTICES as u32 - 1);
        each!(corner in [0, 1, 2] => {
            self.first_vertex + (corners >> CORNER_SHIFTS[corner] & index)
        })
    }
}

/// The first step and the last.
#[cfg_attr(optimized, inline(always))]
pub(super) fn steps_of<S: Simd>(corners_and_steps: u32x16<S>) -> [i32x16<S>; 2] {
    let [first, last] = Triangle::STEP_SHIFTS;
    each!(shift in [first, last] => (corners_and_steps >> shift & Triangle::STEP).bitcast())
}
