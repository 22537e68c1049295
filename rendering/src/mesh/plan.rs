//! Deciding which primitives share a cluster.
//!
//! Growing clusters over a whole mesh is serial and misses the cache. So the mesh is first cut into
//! runs of a few thousand primitives, and each run is planned on its own. A plan holds only
//! indices: once all are made, the mesh's size is known and each attribute is copied just once.

use rayon::prelude::*;

use super::{
    Cluster, Geometry, Primitive,
    cluster::pack_corners,
    cores::Cores,
    curve::Curve,
    grow::Grower,
    weld::{Piece, Welding},
};
use crate::simd::LANES;

/// The contents of some clusters, one after another.
pub(super) struct Plan {
    /// Where each cluster lies within the plan.
    pub clusters: Vec<Cluster>,
    /// Indices in the geometry.
    pub vertices: Vec<u32>,
    /// Each primitive's packed corners, and its index in the geometry.
    pub primitives: Vec<[u32; 2]>,
}

impl Plan {
    /// Neighbours together, which culls well. It uses all cores.
    pub fn spatial(geometry: &Geometry) -> Vec<Self> {
        let plan = |sources: Vec<u32>| match geometry.primitive() {
            Primitive::Triangle => {
                Grower::new(&Piece::weld(geometry, &sources, Welding::ByValue), &sources)
                    .outwards(&geometry.positions)
            }
            _ => Self::strokes(geometry, &sources),
        };
        Curve::through(geometry).runs(Piece::MAX_TRIANGLES).map(plan).collect()
    }

    /// Consecutive primitives together, which blending needs.
    pub fn consecutive(geometry: &Geometry, welding: Welding, cores: Cores) -> Vec<Self> {
        // What is degenerate now may not be once it has moved.
        let wanted =
            |&index: &usize| welding == Welding::ByIndex || geometry.centre(index).is_some();
        let sources: Vec<_> =
            (0..geometry.count()).filter(wanted).map(|index| index as u32).collect();
        let plan = |sources: &[u32]| match geometry.primitive() {
            Primitive::Triangle => {
                Grower::new(&Piece::weld(geometry, sources, welding), sources).in_order()
            }
            _ => Self::strokes(geometry, sources),
        };
        sources.par_chunks(Piece::MAX_TRIANGLES).with_min_len(cores.job_size(1)).map(plan).collect()
    }

    /// Lines or points, laid out as [`Primitive`] describes.
    fn strokes(geometry: &Geometry, sources: &[u32]) -> Self {
        let ends = geometry.primitive().ends();
        let mut plan = Self {
            clusters: Vec::new(),
            vertices: Vec::with_capacity(ends * sources.len().next_multiple_of(LANES)),
            primitives: Vec::with_capacity(sources.len()),
        };
        for cluster in sources.chunks(Cluster::MAX_VERTICES / ends) {
            for (group, sources) in cluster.chunks(LANES).enumerate() {
                for end in 0..ends {
                    let count = if end + 1 < ends { LANES } else { sources.len() };
                    let source = |lane: usize| sources[lane.min(sources.len() - 1)] as usize;
                    plan.vertices
                        .extend((0..count).map(|lane| geometry.corners(source(lane))[end]));
                }
                plan.primitives.extend(sources.iter().zip(group * ends * LANES..).map(
                    |(&source, first)| {
                        let corners = [first, first + (ends - 1) * LANES, first];
                        [pack_corners(corners.map(|corner| corner as u8)), source]
                    },
                ));
            }
            plan.close_cluster(cluster.len());
        }
        plan
    }

    /// Makes a cluster of the last `count` primitives, and of the vertices that are in none yet.
    pub fn close_cluster(&mut self, count: usize) {
        let [first_line, first_vertex] = self.size();
        self.clusters.push(Cluster {
            first_line: first_line as u32,
            first_vertex: first_vertex as u32,
            vertex_count: (self.vertices.len() - first_vertex) as u32,
            triangle_count: count as u32,
        });
    }

    /// The lines and the vertices that the clusters take.
    pub fn size(&self) -> [usize; 2] {
        self.clusters.last().map_or([0; 2], |last| [last.lines().end, last.vertices().end])
    }
}
