//! The things that a draw list places.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4};

use super::{PartId, Parts, SurfaceAlpha};

/// One copy of a part, somewhere in the world.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Object {
    /// The rows of the transform into world space.
    pub(crate) rows: [[f32; 4]; 3],
    pub(crate) part: PartId,
    pub(crate) id: u32,
    pub(crate) opacity: f32,
    /// The triangles of the objects before it in its chunk.
    pub(crate) first_triangle: u32,
}

impl Object {
    /// An opaque copy of `part` with id 0.
    #[inline]
    pub fn new(part: PartId, transform: Affine3A) -> Self {
        let [x, y, z, w] = transform.to_cols_array_2d();
        let rows = std::array::from_fn(|row| [x[row], y[row], z[row], w[row]]);
        Self { rows, part, id: 0, opacity: 1.0, first_triangle: 0 }
    }

    /// Sets what a frame's [ids](crate::Frame::ids) hold where this object is seen.
    #[inline]
    #[must_use]
    pub fn with_id(self, id: u32) -> Self {
        Self { id, ..self }
    }

    /// Fades the object: below 1 it is blended, whatever its material.
    #[inline]
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity: opacity.clamp(0.0, 1.0), ..self }
    }

    /// The part that this is a copy of.
    pub fn part(&self) -> PartId {
        self.part
    }

    /// The transform into world space.
    pub fn transform(&self) -> Affine3A {
        let [x, y, z] = self.rows;
        Affine3A::from_mat4(Mat4::from_cols_array_2d(&[x, y, z, [0.0, 0.0, 0.0, 1.0]]).transpose())
    }
}

/// A run of a draw list's objects.
#[derive(Clone, Debug, Default)]
pub struct ObjectChunk {
    pub(crate) objects: Vec<Object>,
    pub(crate) triangles: u64,
    pub(crate) parts_needed: usize,
    pub(crate) has_blending: bool,
}

impl ObjectChunk {
    /// An empty chunk with room for `capacity` objects.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { objects: Vec::with_capacity(capacity), ..Self::default() }
    }

    /// Adds an object. `parts` must be the table of the list that this chunk goes into.
    ///
    /// # Panics
    /// If the object's part is not in `parts`.
    #[inline]
    pub fn push(&mut self, parts: &Parts, object: Object) {
        if object.opacity < 1.0 {
            parts.mesh(object.part).prepare_for_blending();
        }
        self.parts_needed = self.parts_needed.max(object.part.index() + 1);
        // A count that does not fit is past the list's limit, so the list is refused.
        self.objects.push(Object { first_triangle: self.triangles as u32, ..object });
        let part = &parts.table[object.part.index()];
        self.triangles += u64::from(part.triangle_count);
        self.has_blending |= object.opacity < 1.0 || part.alpha == SurfaceAlpha::BLEND;
    }
}
