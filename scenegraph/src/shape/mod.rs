//! What a node looks like: meshes with their materials, at one or more levels of detail.

mod table;

use std::sync::Arc;

use cerium_rendering::glam::Vec2;
use cerium_rendering::{Bounds, Geometry, Material, Mesh, Texture};

use crate::model::PartList;
pub(crate) use table::{Entry, ShapeKey, Shapes};

/// Meshes that move as one, each with its material.
///
/// A clone shares them. Nodes that have clones of one shape are the cheapest to spawn and to draw.
#[derive(Clone, Debug, Default)]
pub struct Shape {
    parts: PartList,
    /// Each with the size on screen below which it is drawn, the finest first.
    coarser: Option<Arc<[(f32, PartList)]>>,
}

impl Shape {
    /// A shape of one mesh. Collect pairs of a mesh and a material for one of several.
    pub fn new(mesh: impl Into<Arc<Mesh>>, material: impl Into<Arc<Material>>) -> Self {
        Self::from_iter([(mesh.into(), material.into())])
    }

    /// A rectangle about the origin that faces +Z and shows the whole of the material's texture.
    /// On a node that [faces the camera](crate::Node::faces_camera), it is a billboard.
    pub fn rectangle(size: Vec2, material: impl Into<Arc<Material>>) -> Self {
        let top_left = Vec2::new(-size.x, size.y) / 2.0;
        Self::new(rectangle([top_left, -top_left], [Vec2::ZERO, Vec2::ONE]), material)
    }

    /// Adds a level of detail: `coarser` is drawn instead while the sphere around this shape looks
    /// smaller than `size` times the frame's height. An empty shape makes it vanish.
    #[must_use]
    pub fn with_detail_below(self, size: f32, coarser: &Self) -> Self {
        let mut levels = self.coarser.as_deref().unwrap_or_default().to_vec();
        levels.push((size, Arc::clone(&coarser.parts)));
        levels.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self { coarser: Some(levels.into()), ..self }
    }

    /// The meshes and materials of its finest level.
    pub fn parts(&self) -> &[(Arc<Mesh>, Arc<Material>)] {
        &self.parts
    }

    /// The first base colour texture among its materials, for a sprite or a background.
    pub fn texture(&self) -> Option<&Arc<Texture>> {
        self.parts.iter().find_map(|(_, material)| material.texture.as_ref())
    }

    /// The box around its finest level.
    pub fn bounds(&self) -> Bounds {
        let corners =
            self.parts.iter().flat_map(|(mesh, _)| [mesh.bounds().min, mesh.bounds().max]);
        Bounds::around_finite(corners).unwrap_or_default()
    }

    pub(crate) fn of(parts: PartList) -> Self {
        Self { parts, coarser: None }
    }
}

impl FromIterator<(Arc<Mesh>, Arc<Material>)> for Shape {
    fn from_iter<I: IntoIterator<Item = (Arc<Mesh>, Arc<Material>)>>(parts: I) -> Self {
        Self::of(parts.into_iter().collect())
    }
}

/// A rectangle at z = 0, from the top left and bottom right of its positions and of its texture.
pub(crate) fn rectangle(positions: [Vec2; 2], uvs: [Vec2; 2]) -> Mesh {
    let corners = |[a, b]: [Vec2; 2]| [[a.x, a.y], [a.x, b.y], [b.x, b.y], [b.x, a.y]];
    let geometry = Geometry {
        positions: corners(positions).map(|[x, y]| [x, y, 0.0]).into(),
        uvs: Some(corners(uvs).into()),
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        ..Geometry::default()
    };
    Mesh::new(geometry).expect("its indices and lengths agree")
}
