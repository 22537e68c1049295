//! What to draw: an immutable snapshot of a scene.
//!
//! Meshes and materials are shared through one table of [`Parts`], so an object is plain data and
//! costs no reference count. Objects come in chunks, so that tasks can fill a list side by side.

mod object;
mod parts;
mod surface;

use std::sync::Arc;

pub use object::{Object, ObjectChunk};
pub(crate) use parts::Part;
pub use parts::{PartId, Parts};
pub(crate) use surface::{Finish, MapRecord, Mixing, Surface, SurfaceAlpha};

use crate::{Camera, Error, Light, Look, Result};

/// One frame's camera, lights and objects.
///
/// *Draw order* is an object's place in the list, then a triangle's index in its mesh. Of two
/// surfaces at the same depth, the earlier is seen.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// The point of view.
    pub camera: Camera,
    /// The lights.
    pub lights: Vec<Light>,
    /// How it is all shaded.
    pub look: Look,
    /// The seconds that materials of the user's own animate by.
    pub time: f32,
    /// The meshes and materials that the objects refer to.
    pub parts: Arc<Parts>,
    /// The objects, in draw order.
    pub chunks: Vec<ObjectChunk>,
}

impl DrawList {
    /// The most objects in a frame.
    pub const MAX_OBJECTS: usize = 1 << 24;
    /// The most triangles in a frame, counting each object's. A line or a point counts as two, and
    /// in a wireframe everything counts six times.
    pub const MAX_TRIANGLES: usize = i32::MAX as usize;
    /// The most chunks in a frame.
    pub const MAX_CHUNKS: usize = 1 << 19;

    /// The most lights in a frame.
    pub const MAX_LIGHTS: usize = 4096;

    /// The most lights in view that cast shadows. Those after them in the list cast none.
    pub const MAX_SHADOWED_LIGHTS: usize = 32;

    /// An empty list with no lights and the default look.
    pub fn new(camera: Camera, parts: Arc<Parts>) -> Self {
        let look = Look::default();
        Self { camera, lights: Vec::new(), look, time: 0.0, parts, chunks: Vec::new() }
    }

    /// Adds an object after all the others.
    ///
    /// # Panics
    /// If its part is not in this list's table.
    pub fn push(&mut self, object: Object) {
        if self.chunks.is_empty() {
            self.chunks.push(ObjectChunk::default());
        }
        let last = self.chunks.len() - 1;
        self.chunks[last].push(&self.parts, object);
    }

    /// The objects, in draw order.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.chunks.iter().flat_map(|chunk| &chunk.objects)
    }

    pub(crate) fn object_count(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.objects.len() as u64).sum()
    }

    pub(crate) fn triangle_count(&self) -> u64 {
        self.chunks.iter().map(|chunk| chunk.triangles).sum()
    }

    /// The places in draw order that a triangle takes: in a wireframe, two for each edge.
    pub(crate) fn orders_per_triangle(wireframe: bool) -> u32 {
        if wireframe { 6 } else { 1 }
    }

    /// Whether any object is blended, or lies on the screen.
    pub(crate) fn has_blending(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.has_blending)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        self.camera.validate()?;

        if self.chunks.iter().any(|chunk| chunk.parts_needed > self.parts.table.len()) {
            return Err(Error::DrawList("an object's part is not in the list's table".into()));
        }

        for (what, count, limit) in [
            ("objects", self.object_count(), Self::MAX_OBJECTS),
            ("lights", self.lights.len() as u64, Self::MAX_LIGHTS),
            ("chunks", self.chunks.len() as u64, Self::MAX_CHUNKS),
            (
                "triangles",
                self.triangle_count() * u64::from(Self::orders_per_triangle(self.look.wireframe)),
                Self::MAX_TRIANGLES,
            ),
        ] {
            if count > limit as u64 {
                return Err(Error::DrawList(format!("{count} {what}, but the limit is {limit}")));
            }
        }
        Ok(())
    }
}
