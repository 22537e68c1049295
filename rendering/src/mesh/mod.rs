//! Triangle meshes, stored as clusters that fit a local store.

mod cluster;
mod cone;
mod deformable;
mod geometry;
mod partition;

use std::{fmt, sync::OnceLock};

#[allow(unused_imports)]
pub(crate) use cluster::SecondUv;
pub(crate) use cluster::{Cluster, ClusterBlock, Clusters, Vertex, VertexColor, unpack_corners};
pub(crate) use cone::Cone;
pub use deformable::{Deformable, Pose, PoseShare};
pub use geometry::Geometry;
use glam::Vec3;
use partition::Grouping;

use crate::Result;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around `points`; a point at the origin if there are none.
    pub(crate) fn around(points: impl Iterator<Item = Vec3>) -> Self {
        let boxes = points.map(|point| Self { min: point, max: point });
        boxes.reduce(Self::union).unwrap_or_default()
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The centre and the half extent, widened to cover the rounding of any transform.
    pub(crate) fn centre_and_reach(&self) -> [[f32; 3]; 2] {
        let (centre, reach) = (self.min * 0.5 + self.max * 0.5, self.max * 0.5 - self.min * 0.5);
        [centre.to_array(), (reach + (centre.abs() + reach) * 4e-6).to_array()]
    }
}

/// Triangles, ready to draw.
pub struct Mesh {
    /// Neighbours together, which culls well.
    spatial: Clusters,
    /// Consecutive triangles together, which blending needs. Built when first asked for.
    /// Absent if the first set will do.
    ordered: Option<OnceLock<Clusters>>,
    bounds: Bounds,
    triangle_count: usize,
}

impl Mesh {
    /// Welds identical vertices and splits the triangles into clusters, on all cores.
    ///
    /// Triangles that have a corner twice, or one that is not finite, are never drawn.
    pub fn new(geometry: Geometry) -> Result<Self> {
        geometry.validate()?;
        let spatial = partition::clusters(&geometry, Grouping::Spatial);
        let bounds = Bounds::around(spatial.positions());
        Ok(Self {
            spatial,
            ordered: Some(OnceLock::new()),
            bounds,
            triangle_count: geometry.triangles.len(),
        })
    }

    /// The box around every triangle that can be drawn.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// How many triangles the geometry had.
    pub fn triangle_count(&self) -> usize {
        self.triangle_count
    }

    /// The corners of every triangle that can be drawn, in no order, some more than once.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.spatial.positions()
    }

    /// A geometry that draws as this mesh does, with its triangles in their first order.
    pub fn geometry(&self) -> Geometry {
        self.spatial.to_geometry(self.triangle_count)
    }

    /// Builds the second set of clusters that a blended or faded mesh needs. Otherwise that happens
    /// when it is first needed, which for a large mesh delays a frame.
    pub fn prepare_for_blending(&self) {
        self.ordered_clusters();
    }

    pub(crate) fn has_colors(&self) -> bool {
        !self.spatial.colors.is_empty()
    }

    #[allow(dead_code)]
    pub(crate) fn has_second_uvs(&self) -> bool {
        !self.spatial.second_uvs.is_empty()
    }

    pub(crate) fn spatial_clusters(&self) -> &Clusters {
        &self.spatial
    }

    pub(crate) fn ordered_clusters(&self) -> &Clusters {
        let Some(ordered) = &self.ordered else { return &self.spatial };
        ordered.get_or_init(|| partition::clusters(&self.geometry(), Grouping::Consecutive))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut mesh = f.debug_struct("Mesh");
        mesh.field("triangles", &self.triangle_count).field("bounds", &self.bounds).finish()
    }
}
