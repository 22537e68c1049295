//! Meshes, stored as clusters that fit a local store.
//!
//! ```text
//! Geometry ─▶ curve ─▶ weld ─▶ grow ─▶ plans ─▶ assembly ─▶ Clusters
//! ```

mod assembly;
mod bounds;
mod cluster;
mod cone;
mod curve;
mod deformable;
mod edges;
mod flat;
mod geometry;
mod grow;
mod plan;
mod weld;

use std::{fmt, sync::OnceLock};

use assembly::{Assembly, Share};
pub use bounds::Bounds;
pub(crate) use cluster::{
    Cluster, ClusterBlock, Clusters, Primitive, SecondUv, Vertex, VertexColor, pack_corners,
    unpack_corners,
};
pub(crate) use cone::Cone;
pub use deformable::{Deformable, Pose, PoseShare};
pub(crate) use flat::fill_in_flat_normals;
pub use geometry::Geometry;
use glam::Vec3;
use plan::Plan;
use rayon::prelude::*;
use weld::Welding;

use crate::Result;

/// Triangles, lines or points, ready to draw.
pub struct Mesh {
    /// Neighbours together, which culls well.
    spatial: Clusters,
    /// Consecutive primitives together, which blending needs. Built when first asked for, and
    /// absent if the first set will do.
    ordered: Option<OnceLock<Clusters>>,
    /// A wireframe of triangles, built when first asked for.
    edges: OnceLock<Clusters>,
    /// How many primitives the geometry had.
    count: usize,
    has_normals: bool,
}

impl Mesh {
    /// Welds identical vertices and splits the geometry into clusters, on all cores.
    ///
    /// A triangle or a line that has a corner twice is never drawn, nor is anything that has a
    /// corner that is not finite.
    pub fn new(geometry: Geometry) -> Result<Self> {
        geometry.validate()?;
        if geometry.count() <= Cluster::MAX_TRIANGLES {
            return Ok(Self::from_clusters(&geometry, consecutive_clusters(&geometry), true));
        }
        let plans = Plan::spatial(&geometry);
        let mut assembly = Assembly::new(&geometry, &plans, is_worth_cones(&geometry));
        assembly.shares().collect::<Vec<_>>().into_par_iter().for_each(Share::fill);
        Ok(Self::from_clusters(&geometry, assembly.finish(), false))
    }

    fn from_clusters(geometry: &Geometry, spatial: Clusters, in_order: bool) -> Self {
        Self {
            spatial,
            ordered: (!in_order).then(OnceLock::new),
            edges: OnceLock::new(),
            count: geometry.count(),
            has_normals: geometry.normals.is_some(),
        }
    }

    /// The box around everything that can be drawn.
    pub fn bounds(&self) -> Bounds {
        self.spatial.bounds
    }

    /// How many triangles the geometry had.
    pub fn triangle_count(&self) -> usize {
        if self.primitive() == Primitive::Triangle { self.count } else { 0 }
    }

    /// The vertices of everything that can be drawn, in no order, some more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        let positions = self.spatial.vertices.iter().map(|vertex| Vec3::from(vertex.position));
        positions.filter(|position| position.is_finite())
    }

    /// A geometry that draws as this mesh does, with its primitives in their first order. Its
    /// triangles have normals, even if they are flat.
    pub fn geometry(&self) -> Geometry {
        let mut geometry = self.spatial.to_geometry(self.count);
        geometry.spell_out_flat_normals();
        geometry.normals.take_if(|_| !self.can_be_lit());
        geometry
    }

    /// Builds the second set of clusters that a blended or faded mesh needs. Otherwise that happens
    /// when it is first needed, which for a large mesh delays a frame.
    pub fn prepare_for_blending(&self) {
        self.ordered_clusters();
    }

    pub(crate) fn primitive(&self) -> Primitive {
        self.spatial.primitive
    }

    /// A line or a point is drawn as two.
    pub(crate) fn drawn_triangles(&self) -> usize {
        if self.primitive() == Primitive::Triangle { self.count } else { 2 * self.count }
    }

    pub(crate) fn can_be_lit(&self) -> bool {
        self.has_normals || self.primitive() == Primitive::Triangle
    }

    pub(crate) fn has_colors(&self) -> bool {
        !self.spatial.colors.is_empty()
    }

    pub(crate) fn has_second_uvs(&self) -> bool {
        !self.spatial.second_uvs.is_empty()
    }

    pub(crate) fn spatial_clusters(&self) -> &Clusters {
        &self.spatial
    }

    pub(crate) fn ordered_clusters(&self) -> &Clusters {
        let Some(ordered) = &self.ordered else { return &self.spatial };
        ordered.get_or_init(|| consecutive_clusters(&self.spatial.to_geometry(self.count)))
    }

    pub(crate) fn edge_clusters(&self) -> &Clusters {
        self.edges.get_or_init(|| consecutive_clusters(&edges::edges(&self.spatial)))
    }
}

fn consecutive_clusters(geometry: &Geometry) -> Clusters {
    let plans = Plan::consecutive(geometry, Welding::ByValue);
    let mut assembly = Assembly::new(geometry, &plans, is_worth_cones(geometry));
    assembly.shares().for_each(Share::fill);
    assembly.finish()
}

fn is_worth_cones(geometry: &Geometry) -> bool {
    geometry.triangles.len() >= Cone::WORTHWHILE_TRIANGLES
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("primitive", &self.spatial.primitive)
            .field("count", &self.count)
            .field("bounds", &self.bounds())
            .finish()
    }
}
