//! A PolygonPack's triangles while it is being made.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::{mesh::Cluster, simd::*};

/// Room for a cluster's triangles, and for a whole vector written after the last.
const LINES: usize = Cluster::MAX_TRIANGLES / LANES + 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TriangleList {
    pub corners: [Words; LINES],
    pub orders: [Words; LINES],
    /// The bits of [`Rows`](crate::pipeline::polygon_pack::Rows).
    pub rows: [Words; LINES],
}

impl TriangleList {
    /// Writes the kept lanes of 16 triangles after the first `count`, and returns the new count.
    #[cfg_attr(optimized, inline(always))]
    pub fn append<S: Simd>(
        &mut self,
        count: usize,
        triangles: [u32x16<S>; 3],
        kept: mask32x16<S>,
    ) -> usize {
        for (lines, vector) in
            [&mut self.corners, &mut self.orders, &mut self.rows].into_iter().zip(triangles)
        {
            store_kept(lines, count, vector, kept);
        }
        count + kept.to_bitmask().count_ones() as usize
    }

    /// The corners and the draw order of one triangle.
    pub fn triangle(&self, index: usize) -> (u32, u32) {
        let (line, lane) = (index / LANES, index % LANES);
        (self.corners[line].0[lane], self.orders[line].0[lane])
    }

    /// Replaces the triangles with some of another list's.
    pub fn copy_from(&mut self, other: &Self, triangles: Range<usize>) {
        *self = *other;
        let words: &mut [[u32; LINES * LANES]; 3] = bytemuck::cast_mut(self);
        words.iter_mut().for_each(|words| words.copy_within(triangles.clone(), 0));
    }
}
