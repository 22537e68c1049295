//! Meshes whose vertices move: clustered once, and posed as often as need be.
//!
//! The clusters are runs of consecutive triangles. Those serve for blending too, so a pose has one
//! set to fill, and they do not depend on a shape that is about to change. They have no normal
//! cones, which would cost more to find for every pose than they save.

use std::fmt;

use glam::Vec3;

use super::{
    Bounds, ClusterBlock, Clusters, Geometry, Mesh, Vertex,
    cluster::{Extent, Origin, unpack_corners},
    cone::Cone,
    geometry::{flat_normal, is_direction},
    partition::{self, Grouping},
};
use crate::{
    Result,
    simd::{LANES, Words},
};

/// About 8,000 vertices.
const BLOCKS_PER_SHARE: usize = 8;

/// A geometry that is ready to take new positions and normals, as skins and morph targets need.
///
/// ```
/// use cerium_rendering::{Deformable, Geometry, glam::Vec3};
///
/// let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let triangles = vec![[0, 1, 2]];
/// let geometry = Geometry { positions: positions.clone(), triangles, ..Geometry::default() };
/// let doubled = Deformable::new(geometry)?.pose(|i| [Vec3::from(positions[i]) * 2.0, Vec3::ZERO]);
/// assert_eq!(doubled.bounds().max, Vec3::new(2.0, 2.0, 0.0));
/// # Ok::<(), cerium_rendering::Error>(())
/// ```
pub struct Deformable {
    rest: Clusters,
    triangle_count: usize,
}

impl Deformable {
    /// Splits a geometry into clusters, on this thread. No vertices are welded.
    pub fn new(geometry: Geometry) -> Result<Self> {
        geometry.validate()?;
        let rest = partition::clusters(&geometry, Grouping::Deformable);
        Ok(Self { rest, triangle_count: geometry.triangles.len() })
    }

    /// Makes a mesh on this thread, in time linear in the vertices. `vertex` is as for
    /// [`PoseShare::fill`].
    pub fn pose(&self, vertex: impl Fn(usize) -> [Vec3; 2]) -> Mesh {
        let mut pose = self.begin_pose();
        pose.shares().for_each(|share| share.fill(&vertex));
        pose.finish()
    }

    /// Begins a mesh whose work can be divided between tasks.
    pub fn begin_pose(&self) -> Pose<'_> {
        let clusters = Clusters {
            count: self.rest.count,
            blocks: self.rest.blocks.clone(),
            lines: self.rest.lines.clone(),
            vertices: self.rest.vertices.clone(),
            colors: self.rest.colors.clone(),
            second_uvs: self.rest.second_uvs.clone(),
            origins: Vec::new(),
        };
        let bounds = vec![None; clusters.blocks.len().div_ceil(BLOCKS_PER_SHARE)];
        Pose { deformable: self, clusters, bounds }
    }
}

impl fmt::Debug for Deformable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deformable").field("triangles", &self.triangle_count).finish()
    }
}

/// A mesh in the making. [Fill](PoseShare::fill) every one of its shares, then finish it.
pub struct Pose<'a> {
    deformable: &'a Deformable,
    clusters: Clusters,
    /// One for each share.
    bounds: Vec<Option<Bounds>>,
}

impl Pose<'_> {
    /// Independent parts of the work, of about 8,000 vertices each.
    pub fn shares(&mut self) -> impl Iterator<Item = PoseShare<'_>> {
        let Clusters { blocks, lines, vertices, .. } = &mut self.clusters;
        let (mut lines, mut vertices) = (&mut lines[..], &mut vertices[..]);
        let mut origins = &self.deformable.rest.origins[..];
        blocks.chunks_mut(BLOCKS_PER_SHARE).zip(&mut self.bounds).map(move |(blocks, bounds)| {
            let clusters = || blocks.iter().flat_map(|block| &block.clusters);
            let line_count: usize = clusters().map(|cluster| cluster.lines().len()).sum();
            let vertex_count: usize = clusters().map(|cluster| cluster.vertices().len()).sum();
            PoseShare {
                lines: lines.split_off_mut(..line_count).expect("clusters tile the lines"),
                vertices: vertices.split_off_mut(..vertex_count).expect("and the vertices"),
                origins: origins.split_off(..vertex_count).expect("each vertex has one"),
                blocks,
                bounds,
            }
        })
    }

    /// The posed mesh.
    pub fn finish(self) -> Mesh {
        Mesh {
            spatial: self.clusters,
            ordered: None,
            bounds: self.bounds.into_iter().flatten().reduce(Bounds::union).unwrap_or_default(),
            triangle_count: self.deformable.triangle_count,
        }
    }
}

impl fmt::Debug for Pose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pose").field(self.deformable).finish()
    }
}

/// The part of a [`Pose`] that one task fills.
pub struct PoseShare<'a> {
    blocks: &'a mut [ClusterBlock],
    lines: &'a mut [Words],
    vertices: &'a mut [Vertex],
    origins: &'a [Origin],
    bounds: &'a mut Option<Bounds>,
}

impl PoseShare<'_> {
    /// Moves the share's vertices. `vertex` takes an index into the geometry's positions, and
    /// returns the new position and normal. It may be asked for a vertex more than once.
    ///
    /// Where the geometry had no normal, triangles stay flat and the new one is ignored.
    pub fn fill(self, vertex: impl Fn(usize) -> [Vec3; 2]) {
        for (posed, origin) in self.vertices.iter_mut().zip(self.origins) {
            let [position, normal] = vertex(origin.index as usize);
            posed.position = position.into();
            if is_direction(normal) {
                posed.normal = normal.into();
            }
        }
        self.update_clusters();
    }

    /// Derives all the rest from the vertices' positions.
    fn update_clusters(self) {
        let Self { blocks, mut lines, mut vertices, mut origins, bounds: all } = self;
        for block in blocks {
            for lane in 0..LANES {
                let cluster = block.clusters[lane];
                let count = cluster.vertices().len();
                let (Some(lines), Some(vertices), Some(origins), 1..) = (
                    lines.split_off_mut(..cluster.lines().len()),
                    vertices.split_off_mut(..count),
                    origins.split_off(..count),
                    count,
                ) else {
                    return;
                };
                let (positions, triangles) = lines.split_at_mut(3 * cluster.vertex_lines());
                for (axis, lines) in positions.chunks_mut(cluster.vertex_lines()).enumerate() {
                    let values: &mut [f32] = bytemuck::cast_slice_mut(lines);
                    values.iter_mut().zip(&*vertices).for_each(|(to, it)| *to = it.position[axis]);
                }
                if origins.iter().any(|origin| origin.is_flat()) {
                    let corners = bytemuck::cast_slice(triangles);
                    flatten(&corners[..cluster.triangle_count as usize], vertices, origins);
                }
                let points = vertices.iter().map(|vertex| Vec3::from(vertex.position));
                let bounds = Bounds::around(points.filter(|point| point.is_finite()));
                let [centre, reach] = bounds.centre_and_reach();
                block.set_extent(lane, Extent { centre, reach, cone: Cone::USELESS });
                *all = Some(all.map_or(bounds, |all| all.union(bounds)));
            }
        }
    }
}

impl fmt::Debug for PoseShare<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoseShare").field("vertices", &self.vertices.len()).finish()
    }
}

/// Gives each vertex that has no normal of its own that of its triangle.
fn flatten(triangles: &[u32], vertices: &mut [Vertex], origins: &[Origin]) {
    for corners in triangles.iter().map(|&corners| unpack_corners(corners)) {
        let normal = flat_normal(corners.map(|corner| vertices[corner].position.into()));
        for corner in corners.into_iter().filter(|&corner| origins[corner].is_flat()) {
            vertices[corner].normal = normal;
        }
    }
}
