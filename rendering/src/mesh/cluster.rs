//! How a mesh lies in memory.
//!
//! SceneGraph2PolygonPack reads every cluster in view, so what it needs is packed tight, ready for
//! vector loads. DrawSpan reads only the corners of visible triangles, so what it needs is one
//! small record a vertex.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Bounds, Geometry, cone::Cone};
use crate::simd::{Floats, LANES, Words};

/// What shading needs of a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    /// Zero where triangles are [flat](super::flat).
    pub normal: [f32; 3],
    pub uv: [f32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct VertexColor(pub [f32; 4]);

/// The second texture coordinates, u and v, padded to the least that a DMA list moves.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct SecondUv(pub [f32; 4]);

/// What clusters hold.
///
/// Lines and points are *strokes*. They share no vertices, and come in groups of 16: a vector of
/// first ends, then for lines a vector of second ends. On screen a group becomes four vectors of
/// corners, so the low bits of a corner there name the end that it belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Triangle,
    Line,
    Point,
}

impl Primitive {
    /// What is kept of packed corners on screen, to leave the vertices that they came from.
    #[inline]
    pub fn corner_mask(self) -> u32 {
        let vertices =
            if self == Self::Triangle { Cluster::MAX_VERTICES } else { self.ends() * LANES };
        pack_corners([vertices as u8 - 1; 3])
    }

    /// The vertices of one.
    #[inline]
    pub fn ends(self) -> usize {
        match self {
            Self::Triangle => 3,
            Self::Line => 2,
            Self::Point => 1,
        }
    }
}

/// A few triangles and their vertices. Its lines are, in order: x, y and z of the vertices, then
/// the triangles' [packed corners](unpack_corners), then their indices in the source geometry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cluster {
    pub(super) first_line: u32,
    pub first_vertex: u32,
    pub(super) vertex_count: u32,
    /// Or how many strokes.
    pub triangle_count: u32,
}

impl Cluster {
    pub const MAX_VERTICES: usize = 64;
    pub const MAX_TRIANGLES: usize = 128;
    pub const MAX_LINES: usize = (3 * Self::MAX_VERTICES + 2 * Self::MAX_TRIANGLES) / LANES;

    /// The lines that each coordinate takes.
    #[inline]
    pub fn vertex_lines(&self) -> usize {
        (self.vertex_count as usize).div_ceil(LANES)
    }

    /// The lines that each word of the triangles takes.
    #[inline]
    pub fn triangle_lines(&self) -> usize {
        (self.triangle_count as usize).div_ceil(LANES)
    }

    #[inline]
    pub fn lines(&self) -> Range<usize> {
        let first = self.first_line as usize;
        first..first + 3 * self.vertex_lines() + 2 * self.triangle_lines()
    }

    #[inline]
    pub(super) fn vertices(&self) -> Range<usize> {
        self.first_vertex as usize..(self.first_vertex + self.vertex_count) as usize
    }

    /// Splits the cluster's lines into positions, corners and source indices.
    #[inline]
    pub fn split<'a>(&self, lines: &'a [Words]) -> [&'a [Words]; 3] {
        let (positions, triangles) = lines.split_at(3 * self.vertex_lines());
        let (corners, sources) = triangles.split_at(self.triangle_lines());
        [positions, corners, sources]
    }
}

/// A triangle's three vertices within its cluster, from six bits each.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn unpack_corners(corners: u32) -> [usize; 3] {
    [corners & 63, corners >> 6 & 63, corners >> 12 & 63].map(|corner| corner as usize)
}

#[cfg_attr(optimized, inline(always))]
pub(crate) const fn pack_corners([a, b, c]: [u8; 3]) -> u32 {
    a as u32 | (b as u32) << 6 | (c as u32) << 12
}

/// What a cluster is culled by.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct Extent<T> {
    pub centre: [T; 3],
    pub reach: [T; 3],
    pub cone: Cone<T>,
}

#[allow(unsafe_code)]
// SAFETY: it is made of nothing but `T`s, so there is no padding.
unsafe impl<T: Pod> Pod for Extent<T> {}

const EXTENT_FLOATS: usize = size_of::<Extent<f32>>() / size_of::<f32>();

/// Sixteen clusters, one to a lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ClusterBlock {
    pub extents: Extent<Floats>,
    pub clusters: [Cluster; LANES],
}

impl ClusterBlock {
    /// A centre of NaN marks a spare lane.
    pub(super) fn empty() -> Self {
        let extents = bytemuck::cast([Floats([f32::NAN; LANES]); EXTENT_FLOATS]);
        Self { extents, ..Self::zeroed() }
    }

    /// A box around the vertices of one lane's cluster.
    pub(super) fn bounds(&self, lane: usize) -> Bounds {
        let [centre, reach] = [&self.extents.centre, &self.extents.reach]
            .map(|axes| Vec3::from(axes.each_ref().map(|axis| axis.0[lane])));
        Bounds { min: centre - reach, max: centre + reach }
    }

    pub(super) fn set(&mut self, lane: usize, cluster: Cluster, extent: Extent<f32>) {
        self.clusters[lane] = cluster;
        let lines: &mut [Floats; EXTENT_FLOATS] = bytemuck::cast_mut(&mut self.extents);
        let values: [f32; EXTENT_FLOATS] = bytemuck::cast(extent);
        lines.iter_mut().zip(values).for_each(|(line, value)| line.0[lane] = value);
    }
}

/// All of a mesh's clusters.
pub(crate) struct Clusters {
    pub primitive: Primitive,
    pub blocks: Vec<ClusterBlock>,
    pub lines: Vec<Words>,
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none at all.
    pub colors: Vec<VertexColor>,
    /// Likewise.
    pub second_uvs: Vec<SecondUv>,
    pub(super) bounds: Bounds,
}

impl Clusters {
    /// Every cluster, and perhaps some empty ones.
    pub(super) fn iter(&self) -> impl Iterator<Item = &Cluster> {
        self.blocks.iter().flat_map(|block| &block.clusters)
    }

    /// The vertices of each of a cluster's primitives, and its index in the source geometry.
    pub(super) fn primitives(&self, cluster: &Cluster) -> impl Iterator<Item = ([u32; 3], u32)> {
        let [_, corners, sources]: [&[u32]; 3] =
            cluster.split(&self.lines[cluster.lines()]).map(bytemuck::cast_slice);
        let corners = corners[..cluster.triangle_count as usize].iter().map(|&corners| {
            unpack_corners(corners).map(|corner| cluster.first_vertex + corner as u32)
        });
        corners.zip(sources.iter().copied())
    }

    /// The vertices, with no primitives.
    pub(super) fn attributes(&self) -> Geometry {
        fn all<T, U>(items: &[T], field: impl Fn(&T) -> U) -> Option<Vec<U>> {
            (!items.is_empty()).then(|| items.iter().map(field).collect())
        }
        Geometry {
            positions: self.vertices.iter().map(|vertex| vertex.position).collect(),
            normals: Some(self.vertices.iter().map(|vertex| vertex.normal).collect()),
            uvs: Some(self.vertices.iter().map(|vertex| vertex.uv).collect()),
            second_uvs: all(&self.second_uvs, |uv| [uv.0[0], uv.0[1]]),
            colors: all(&self.colors, |color| color.0),
            ..Geometry::default()
        }
    }

    /// The source geometry's `count` primitives, in their order. Triangles that were dropped come
    /// back with no area, so that the rest keep their indices.
    pub(super) fn to_geometry(&self, count: usize) -> Geometry {
        let mut ordered = vec![None; if self.vertices.is_empty() { 0 } else { count }];
        for (corners, source) in self.iter().flat_map(|cluster| self.primitives(cluster)) {
            ordered[source as usize] = Some(corners);
        }
        let (ordered, mut geometry) = (ordered.into_iter(), self.attributes());
        match self.primitive {
            Primitive::Triangle => {
                geometry.triangles = ordered.map(Option::unwrap_or_default).collect()
            }
            Primitive::Line => geometry.lines = ordered.flatten().map(|[a, b, _]| [a, b]).collect(),
            Primitive::Point => geometry.points = ordered.flatten().map(|[a, ..]| a).collect(),
        }
        geometry
    }
}
