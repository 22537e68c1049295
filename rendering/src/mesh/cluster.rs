//! How a mesh lies in memory.
//!
//! SceneGraph2PolygonPack reads every cluster in view, so what it needs is packed tight, ready for
//! vector loads. DrawSpan reads only the corners of visible triangles, so what it needs is one
//! small record a vertex.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Bounds, Geometry, cone::Cone, geometry::Corner};
use crate::simd::{Floats, LANES, Words};

/// What shading needs of a vertex.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Vertex {
    pub position: [f32; 3],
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

/// Where a vertex of a deformable mesh comes from.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Origin {
    pub index: u32,
    /// One more than the triangle whose normal it takes, or zero.
    pub face: u32,
}

impl Origin {
    pub fn is_flat(self) -> bool {
        self.face != 0
    }
}

/// A few triangles and their vertices. Its lines are, in order: x, y and z of the vertices, then
/// the triangles' [packed corners](unpack_corners), then their indices in the source geometry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Cluster {
    first_line: u32,
    pub first_vertex: u32,
    vertex_count: u32,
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

    pub fn vertices(&self) -> Range<usize> {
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
#[inline(always)]
pub(crate) fn unpack_corners(corners: u32) -> [usize; 3] {
    [corners & 63, corners >> 6 & 63, corners >> 12 & 63].map(|corner| corner as usize)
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
    pub(super) fn set_extent(&mut self, lane: usize, extent: Extent<f32>) {
        let lines: &mut [Floats; EXTENT_FLOATS] = bytemuck::cast_mut(&mut self.extents);
        let values: [f32; EXTENT_FLOATS] = bytemuck::cast(extent);
        lines.iter_mut().zip(values).for_each(|(line, value)| line.0[lane] = value);
    }
}

/// All of a mesh's clusters.
#[derive(Default)]
pub(crate) struct Clusters {
    pub count: usize,
    pub blocks: Vec<ClusterBlock>,
    pub lines: Vec<Words>,
    pub vertices: Vec<Vertex>,
    /// One for each vertex, or none at all.
    pub colors: Vec<VertexColor>,
    /// Likewise.
    pub second_uvs: Vec<SecondUv>,
    /// Likewise.
    pub origins: Vec<Origin>,
}

impl Clusters {
    /// Adds a cluster. Each triangle is its vertices among `corners`, and its source index.
    pub(super) fn push(
        &mut self,
        corners: &[Corner],
        triangles: &[([u8; 3], u32)],
        geometry: &Geometry,
        deformable: bool,
    ) {
        let cluster = Cluster {
            first_line: self.lines.len() as u32,
            first_vertex: self.vertices.len() as u32,
            vertex_count: corners.len() as u32,
            triangle_count: triangles.len() as u32,
        };
        let position = |corner: &Corner| Vec3::from(corner.vertex.position);
        let [centre, reach] = Bounds::around(corners.iter().map(position)).centre_and_reach();
        let faces =
            triangles.iter().map(|(local, _)| local.map(|i| position(&corners[usize::from(i)])));
        let cone = Cone::around(faces, centre.into());
        self.push_header(cluster, bytemuck::cast(Extent { centre, reach, cone }));
        for axis in 0..3 {
            self.push_lines(corners, |corner| corner.vertex.position[axis].to_bits());
        }
        self.push_lines(triangles, |&([a, b, c], _)| {
            u32::from(a) | u32::from(b) << 6 | u32::from(c) << 12
        });
        self.push_lines(triangles, |&(_, source)| source);
        self.vertices.extend(corners.iter().map(|corner| corner.vertex));
        if deformable {
            self.origins.extend(corners.iter().map(|corner| corner.origin));
        }
        if geometry.second_uvs.is_some() {
            self.second_uvs.extend(
                corners.iter().map(|&Corner { second_uv: [u, v], .. }| SecondUv([u, v, 0.0, 0.0])),
            );
        }
        if geometry.colors.is_some() {
            self.colors.extend(corners.iter().map(|corner| VertexColor(corner.color)));
        }
    }

    fn push_header(&mut self, cluster: Cluster, extent: [f32; EXTENT_FLOATS]) {
        let (block, lane) = (self.count / LANES, self.count % LANES);
        // A centre of NaN marks a spare lane.
        let nowhere = bytemuck::cast([Floats([f32::NAN; LANES]); EXTENT_FLOATS]);
        self.blocks.resize(block + 1, ClusterBlock { extents: nowhere, ..ClusterBlock::zeroed() });
        let block = &mut self.blocks[block];
        block.clusters[lane] = cluster;
        block.set_extent(lane, bytemuck::cast(extent));
        self.count += 1;
    }

    /// Spare lanes hold zero, which as corners is a triangle with no area.
    fn push_lines<T>(&mut self, items: &[T], word: impl Fn(&T) -> u32) {
        let line = |items: &[T]| Words(std::array::from_fn(|i| items.get(i).map_or(0, &word)));
        self.lines.extend(items.chunks(LANES).map(line));
    }

    pub(super) fn concatenate(pieces: Vec<Self>) -> Self {
        let total = |length: fn(&Self) -> usize| pieces.iter().map(length).sum();
        let mut whole = Self {
            lines: Vec::with_capacity(total(|piece| piece.lines.len())),
            vertices: Vec::with_capacity(total(|piece| piece.vertices.len())),
            colors: Vec::with_capacity(total(|piece| piece.colors.len())),
            ..Self::default()
        };
        for piece in pieces {
            for (block, lane) in piece.headers() {
                let mut cluster = block.clusters[lane];
                cluster.first_line += whole.lines.len() as u32;
                cluster.first_vertex += whole.vertices.len() as u32;
                let lines: &[Floats; EXTENT_FLOATS] = bytemuck::cast_ref(&block.extents);
                whole.push_header(cluster, lines.each_ref().map(|line| line.0[lane]));
            }
            whole.lines.extend(piece.lines);
            whole.vertices.extend(piece.vertices);
            whole.colors.extend(piece.colors);
            whole.second_uvs.extend(piece.second_uvs);
            whole.origins.extend(piece.origins);
        }
        whole
    }

    fn headers(&self) -> impl Iterator<Item = (&ClusterBlock, usize)> {
        (0..self.count).map(|index| (&self.blocks[index / LANES], index % LANES))
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.position.into())
    }

    /// Triangles that were dropped come back with no area, so that the rest keep their indices.
    pub(super) fn to_geometry(&self, triangle_count: usize) -> Geometry {
        let mut triangles = vec![[0; 3]; if self.count == 0 { 0 } else { triangle_count }];
        for (block, lane) in self.headers() {
            let cluster = &block.clusters[lane];
            let [_, corners, sources]: [&[u32]; 3] =
                cluster.split(&self.lines[cluster.lines()]).map(bytemuck::cast_slice);
            for (&corners, &source) in
                corners.iter().zip(&sources[..cluster.triangle_count as usize])
            {
                triangles[source as usize] =
                    unpack_corners(corners).map(|corner| cluster.first_vertex + corner as u32);
            }
        }
        let vertices = || self.vertices.iter();
        Geometry {
            positions: vertices().map(|vertex| vertex.position).collect(),
            normals: Some(vertices().map(|vertex| vertex.normal).collect()),
            uvs: Some(vertices().map(|vertex| vertex.uv).collect()),
            colors: (!self.colors.is_empty()).then(|| bytemuck::cast_slice(&self.colors).to_vec()),
            second_uvs: (!self.second_uvs.is_empty())
                .then(|| self.second_uvs.iter().map(|uv| [uv.0[0], uv.0[1]]).collect()),
            triangles,
            ..Geometry::default()
        }
    }
}
