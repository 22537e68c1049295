//! Meshes that morph targets and joints bend.

use std::sync::Arc;

use cerium_rendering::{Geometry, Mesh};

/// Up to four joints for each vertex of a geometry.
pub(crate) struct Influences {
    /// Indices into the skin's joints. One that is out of range counts for nothing.
    pub joints: Vec<[u16; 4]>,
    /// They need not add up to 1.
    pub weights: Vec<[f32; 4]>,
}

/// What is added to each vertex of a geometry at full weight. Either list may be empty.
pub(crate) struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
}

/// A geometry with all that bends it.
pub(crate) struct Deformable {
    rest: Arc<Mesh>,
    influences: Vec<Influences>,
    targets: Vec<MorphTarget>,
}

impl Deformable {
    /// Each list in `influences` and `targets` must be as long as the geometry's positions.
    pub fn new(
        geometry: Geometry,
        influences: Vec<Influences>,
        targets: Vec<MorphTarget>,
    ) -> cerium_rendering::Result<Self> {
        Ok(Self { rest: Arc::new(Mesh::new(geometry)?), influences, targets })
    }

    /// The mesh as it is stored, for the node's shape.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.rest
    }
}
