//! Deciding which triangles share a cluster.
//!
//! Growing clusters over a whole mesh is serial and misses the cache. So the mesh is first halved
//! into pieces of a few thousand triangles, and each piece is welded and clustered on its own.

use glam::Vec3;
use optimesh::{
    clusterizer::{
        Meshlet, MeshletBuffers, Positions, build_meshlets, build_meshlets_bound,
        build_meshlets_scan,
    },
    indexgenerator::generate_vertex_remap,
};
use rayon::prelude::*;

use super::{Bounds, Cluster, Clusters, Geometry, geometry::Corner};

const PIECE_TRIANGLES: usize = 8192;
/// How much a cluster prefers triangles that face its way to ones that are near.
const CONE_WEIGHT: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grouping {
    Spatial,
    Consecutive,
    Deformable,
}

#[derive(Clone, Copy)]
struct Triangle {
    source: u32,
    centre: [f32; 3],
}

pub(super) fn clusters(geometry: &Geometry, grouping: Grouping) -> Clusters {
    let drawable = (0..geometry.triangles.len() as u32)
        .filter(|&index| grouping == Grouping::Deformable || geometry.is_drawable(index));
    let mut triangles: Vec<_> = drawable
        .map(|source| {
            let [a, b, c] = geometry.corner_positions(source).map(|corner| corner / 3.0);
            Triangle { source, centre: (a + b + c).into() }
        })
        .collect();
    let build =
        |piece: &[Triangle]| Piece::weld(geometry, piece, grouping).clusters(geometry, grouping);
    let mut clusters = Clusters::concatenate(match grouping {
        Grouping::Spatial => {
            sort_into_pieces(&mut triangles);
            triangles.par_chunks(PIECE_TRIANGLES).map(build).collect()
        }
        // This may run inside a task, and under a lock that rayon's stealing could take twice.
        _ => triangles.chunks(PIECE_TRIANGLES).map(build).collect(),
    });
    for indices in geometry
        .lines
        .as_flattened()
        .chunks(Cluster::MAX_VERTICES)
        .chain(geometry.points.chunks(Cluster::MAX_VERTICES))
    {
        let corner = |&index| Corner {
            origin: super::cluster::Origin { index, face: 0 },
            ..geometry.corner(index)
        };
        let corners: Vec<_> = indices
            .iter()
            .map(corner)
            .filter(|corner| Vec3::from(corner.vertex.position).is_finite())
            .collect();
        if !corners.is_empty() {
            clusters.push(&corners, &[], geometry, grouping == Grouping::Deformable);
        }
    }
    clusters
}

/// Reorders the triangles so that each run of [`PIECE_TRIANGLES`] is compact in space.
fn sort_into_pieces(triangles: &mut [Triangle]) {
    let pieces = triangles.len().div_ceil(PIECE_TRIANGLES);
    if pieces > 1 {
        let bounds = Bounds::around(triangles.iter().map(|triangle| triangle.centre.into()));
        let axis = (bounds.max - bounds.min).max_position();
        let middle = pieces / 2 * PIECE_TRIANGLES;
        triangles.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]));
        let (low, high) = triangles.split_at_mut(middle);
        rayon::join(|| sort_into_pieces(low), || sort_into_pieces(high));
    }
}

/// Some of a mesh's triangles, with vertices of their own.
struct Piece {
    corners: Vec<Corner>,
    indices: Vec<u32>,
    sources: Vec<u32>,
}

impl Piece {
    fn weld(geometry: &Geometry, triangles: &[Triangle], grouping: Grouping) -> Self {
        let sources: Vec<_> = triangles.iter().map(|triangle| triangle.source).collect();
        let loose: Vec<_> = sources
            .iter()
            .flat_map(|&source| geometry.corners(source, grouping == Grouping::Deformable))
            .collect();
        let mut indices = vec![0; loose.len()];
        let bytes = bytemuck::cast_slice(&loose);
        let distinct = generate_vertex_remap(&mut indices, None, bytes, size_of::<Corner>());
        let mut corners = bytemuck::zeroed_vec(distinct);
        for (&index, corner) in indices.iter().zip(loose) {
            corners[index as usize] = corner;
        }
        Self { corners, indices, sources }
    }

    fn clusters(&self, geometry: &Geometry, grouping: Grouping) -> Clusters {
        let (max_vertices, max_triangles) = (Cluster::MAX_VERTICES, Cluster::MAX_TRIANGLES);
        let bound = build_meshlets_bound(self.indices.len(), max_vertices, max_triangles);
        let mut out = MeshletBuffers {
            meshlets: &mut vec![Meshlet::default(); bound],
            vertices: &mut vec![0; self.indices.len()],
            triangles: &mut vec![0; self.indices.len()],
        };
        let (indices, count) = (&self.indices, self.corners.len());
        let meshlets = match grouping {
            Grouping::Spatial => {
                let positions = self.unit_positions();
                let positions = Positions { data: positions.as_flattened(), count, stride: 12 };
                build_meshlets(
                    &mut out,
                    indices,
                    &positions,
                    max_vertices,
                    max_triangles,
                    CONE_WEIGHT,
                )
            }
            _ => build_meshlets_scan(&mut out, indices, count, max_vertices, max_triangles),
        };

        let mut sources = SourceFinder::new(self);
        let mut clusters = Clusters::default();
        for meshlet in &out.meshlets[..meshlets] {
            let vertices = &out.vertices[meshlet.vertex_offset as usize..];
            let vertices = &vertices[..meshlet.vertex_count as usize];
            let (triangles, _) = out.triangles[meshlet.triangle_offset as usize..].as_chunks();
            let triangles: Vec<_> = triangles[..meshlet.triangle_count as usize]
                .iter()
                .map(|&local| (local, sources.take(local.map(|i| vertices[usize::from(i)]))))
                .collect();
            let corners: Vec<_> = vertices.iter().map(|&i| self.corners[i as usize]).collect();
            clusters.push(&corners, &triangles, geometry, grouping == Grouping::Deformable);
        }
        clusters
    }

    /// Positions scaled into a unit cube, where the builder's areas cannot overflow.
    fn unit_positions(&self) -> Vec<[f32; 3]> {
        let positions = || self.corners.iter().map(|corner| Vec3::from(corner.vertex.position));
        let bounds = Bounds::around(positions());
        let origin = bounds.min.as_dvec3();
        let size = (bounds.max.as_dvec3() - origin).max_element();
        positions().map(|point| ((point.as_dvec3() - origin) / size).as_vec3().into()).collect()
    }
}

/// Recovers a triangle's source index, which the builder drops, from its vertices.
struct SourceFinder(Vec<([u32; 3], Option<u32>)>);

impl SourceFinder {
    fn new(piece: &Piece) -> Self {
        let triangles = piece.indices.as_chunks().0.iter().copied();
        let mut sorted: Vec<_> = triangles.zip(piece.sources.iter().copied().map(Some)).collect();
        sorted.sort_unstable();
        Self(sorted)
    }

    /// Identical triangles are handed out in order: a taken one sorts before the rest.
    fn take(&mut self, triangle: [u32; 3]) -> u32 {
        let first = self.0.partition_point(|&entry| entry <= (triangle, None));
        self.0[first].1.take().expect("the builder emits each triangle once")
    }
}
