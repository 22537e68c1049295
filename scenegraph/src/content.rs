//! What a node carries besides its transform: a shape, a camera, a light.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use cerium_rendering::glam::Affine3A;
use cerium_rendering::{Light, LightKind, PartId, Parts};

use crate::model::Shape;

/// Where `light` is, and where it points, once its node is at `world`.
pub(crate) fn place_light(light: &Light, world: &Affine3A) -> Light {
    let mut placed = *light;
    if let LightKind::Point { position, .. } | LightKind::Spot { position, .. } = &mut placed.kind {
        *position = world.transform_point3(*position);
    }
    if let LightKind::Directional { direction } | LightKind::Spot { direction, .. } =
        &mut placed.kind
    {
        *direction = world.transform_vector3(*direction).normalize_or_zero();
    }
    placed
}

/// The shapes that one scene uses, each entered once in the [`Parts`] that its DrawLists share.
///
/// A node then names its shape by a range of plain ids, and the walk touches no reference count.
#[derive(Default)]
pub(crate) struct Shapes {
    parts: Arc<Parts>,
    ids: Vec<PartId>,
    /// By the shape's address, which stays its own for as long as the entry holds it.
    known: HashMap<usize, (Shape, Range<u32>)>,
}

impl Shapes {
    /// Enters `shape` unless it is known, and returns the range to give to [`Self::ids`].
    pub fn enter(&mut self, shape: &Shape) -> Range<u32> {
        let (_, range) = self.known.entry(shape.as_ptr().addr()).or_insert_with(|| {
            let start = self.ids.len() as u32;
            // Copies the table only if a frame in flight still holds it.
            let parts = Arc::make_mut(&mut self.parts);
            let add = |(mesh, material): &_| parts.add(Arc::clone(mesh), Arc::clone(material));
            self.ids.extend(shape.iter().map(add));
            (Arc::clone(shape), start..self.ids.len() as u32)
        });
        range.clone()
    }

    pub fn ids(&self, range: &Range<u32>) -> &[PartId] {
        &self.ids[range.start as usize..range.end as usize]
    }

    pub fn parts(&self) -> &Arc<Parts> {
        &self.parts
    }
}
