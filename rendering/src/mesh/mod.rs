//! Meshes, stored as clusters that fit a local store.
//!
//! ```text
//! Geometry ─▶ curve ─▶ weld ─▶ grow ─▶ plans ─▶ assembly ─▶ Clusters
//! ```

mod assembly;
mod bounds;
mod cluster;
mod cone;
mod cores;
mod curve;
mod deformable;
mod edges;
mod flat;
mod geometry;
mod grow;
mod plan;
mod weld;

use std::{fmt, sync::OnceLock};

use assembly::Assembly;
pub use bounds::Bounds;
pub(crate) use cluster::{
    Cluster, ClusterBlock, Clusters, Primitive, SecondUv, Vertex, VertexColor, pack_corners,
    unpack_corners,
};
pub(crate) use cone::Cone;
use cores::Cores;
pub use deformable::{Deformable, Pose, PoseShare};
pub(crate) use flat::fill_in_flat_normals;
pub use geometry::Geometry;
use glam::Vec3;
use plan::Plan;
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
        Self::build(&geometry, geometry.triangles.len() >= Cone::WORTHWHILE_TRIANGLES)
    }

    /// As [`Mesh::new`], but sooner, for a [two-sided](crate::Material::two_sided) material. Under
    /// any other it gives the same picture, without skipping whole clusters that face away.
    pub fn two_sided(geometry: Geometry) -> Result<Self> {
        Self::build(&geometry, false)
    }

    fn build(geometry: &Geometry, with_cones: bool) -> Result<Self> {
        geometry.validate()?;
        let in_order = geometry.count() <= Cluster::MAX_TRIANGLES;
        let clusters = match in_order {
            true => consecutive_clusters(geometry, Cores::One),
            false => Assembly::build(geometry, &Plan::spatial(geometry), with_cones, Cores::All),
        };
        Ok(Self::from_clusters(geometry, clusters, in_order))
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
        self.patches().flat_map(|(_, positions)| positions)
    }

    /// The [positions](Self::positions) in small groups, each with a box around it, so that a search
    /// can pass over most of them.
    pub fn patches(&self) -> impl Iterator<Item = (Bounds, impl Iterator<Item = Vec3>)> {
        self.spatial.blocks.iter().flat_map(move |block| {
            let clusters = block.clusters.iter().take_while(|cluster| cluster.vertex_count > 0);
            clusters.enumerate().map(move |(lane, cluster)| {
                let vertices = self.spatial.vertices[cluster.vertices()].iter();
                let positions = vertices.map(|vertex| Vec3::from(vertex.position));
                (block.bounds(lane), positions.filter(|position| position.is_finite()))
            })
        })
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

    /// Builds the lines of a [wireframe](crate::Look::wireframe), on all cores. Otherwise one core
    /// does so in the first frame that needs them.
    pub fn prepare_for_wireframe(&self) {
        if self.primitive() == Primitive::Triangle && self.edges.get().is_none() {
            // If another thread has got there first, its lines are the same.
            let _ = self.edges.set(self.build_edges(Cores::All));
        }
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
        ordered
            .get_or_init(|| consecutive_clusters(&self.spatial.to_geometry(self.count), Cores::One))
    }

    pub(crate) fn edge_clusters(&self) -> &Clusters {
        self.edges.get_or_init(|| self.build_edges(Cores::One))
    }

    fn build_edges(&self, cores: Cores) -> Clusters {
        consecutive_clusters(&edges::edges(&self.spatial, cores), cores)
    }
}

fn consecutive_clusters(geometry: &Geometry, cores: Cores) -> Clusters {
    let plans = Plan::consecutive(geometry, Welding::ByValue, cores);
    Assembly::build(geometry, &plans, geometry.triangles.len() >= Cone::WORTHWHILE_TRIANGLES, cores)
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
