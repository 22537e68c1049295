//! The table of meshes and materials that objects refer to.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock},
};

use bytemuck::{Pod, Zeroable};

use super::surface::{Attributes, Finish, Mixing, Surface, SurfaceAlpha, footprint_unit};
use crate::{Geometry, Material, Mesh, Space, mesh::Primitive};

/// Names a mesh with its material in one table of [`Parts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PartId(u32);

impl PartId {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Meshes paired with materials. Build it once, and share it between frames.
#[derive(Clone, Debug, Default)]
pub struct Parts {
    pub(crate) table: Vec<Part>,
    /// One for each part.
    pub(crate) meshes: Vec<Arc<Mesh>>,
    pub(crate) surfaces: Vec<Surface>,
    /// One for each surface.
    pub(crate) finishes: Vec<Finish>,
    /// One for each surface.
    pub(crate) materials: Vec<Arc<Material>>,
    /// Surfaces by their material's address and their meshes' attributes.
    surface_indices: HashMap<(usize, Attributes), u32>,
    /// How many parts have each surface.
    users: Vec<u32>,
    free_parts: Vec<PartId>,
    free_surfaces: Vec<usize>,
}

/// What SceneGraph2PolygonPack must know of a part.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Part {
    pub centre: [f32; 3],
    pub reach: [f32; 3],
    pub texture_size: [f32; 2],
    /// Two for each line or point.
    pub triangle_count: u32,
    pub surface: u32,
    pub alpha: SurfaceAlpha,
    pub two_sided: u8,
    /// Four bits each.
    space_and_primitive: u8,
    /// Whether it has a depth, an id and a normal.
    pub solid: u8,
    pub casts_shadows: u8,
}

impl Part {
    #[cfg_attr(optimized, inline(always))]
    pub fn space(&self) -> Space {
        match self.space_and_primitive & 15 {
            space if space == Space::World as u8 => Space::World,
            space if space == Space::Backdrop as u8 => Space::Backdrop,
            _ => Space::Overlay,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn primitive(&self) -> Primitive {
        match self.space_and_primitive >> 4 {
            primitive if primitive == Primitive::Triangle as u8 => Primitive::Triangle,
            primitive if primitive == Primitive::Line as u8 => Primitive::Line,
            _ => Primitive::Point,
        }
    }
}

impl Parts {
    /// Adds a part. Parts that share a material's `Arc` are shaded together, which is faster.
    pub fn add(&mut self, mesh: Arc<Mesh>, material: Arc<Material>) -> PartId {
        if let Some(part) = self.free_parts.pop() {
            self.replace(part, mesh, material);
            return part;
        }
        let part = self.enter(&mesh, material);
        self.table.push(part);
        self.meshes.push(mesh);
        PartId(self.table.len() as u32 - 1)
    }

    /// Gives a part another mesh and material. Objects must be pushed afresh after this.
    ///
    /// # Panics
    /// If the part is not in this table.
    pub fn replace(&mut self, part: PartId, mesh: Arc<Mesh>, material: Arc<Material>) {
        let entered = self.enter(&mesh, material);
        let surface = std::mem::replace(&mut self.table[part.index()], entered).surface as usize;
        self.meshes[part.index()] = mesh;
        self.users[surface] -= 1;
        if self.users[surface] == 0 {
            let material = std::mem::replace(&mut self.materials[surface], NOTHING.1.clone());
            let attributes = self.surfaces[surface].attributes;
            self.surface_indices.remove(&(Arc::as_ptr(&material).addr(), attributes));
            self.free_surfaces.push(surface);
        }
    }

    /// Lets go of a part's mesh and material. A part that is added later may get its id.
    ///
    /// # Panics
    /// If the part is not in this table.
    pub fn remove(&mut self, part: PartId) {
        if !Arc::ptr_eq(self.mesh(part), &NOTHING.0) {
            self.replace(part, NOTHING.0.clone(), NOTHING.1.clone());
            self.free_parts.push(part);
        }
    }

    /// Counts one more user of a material's surface.
    fn enter(&mut self, mesh: &Mesh, material: Arc<Material>) -> Part {
        let attributes = Attributes::of(mesh);
        let key = (Arc::as_ptr(&material).addr(), attributes);
        let surface = *self.surface_indices.entry(key).or_insert_with(|| {
            let index = self.free_surfaces.pop().unwrap_or(self.surfaces.len());
            place(&mut self.surfaces, index, Surface::new(&material, attributes));
            place(&mut self.finishes, index, Finish::new(&material, attributes));
            place(&mut self.materials, index, material.clone());
            place(&mut self.users, index, 0);
            index as u32
        });
        self.users[surface as usize] += 1;
        let Surface { alpha, mixing, .. } = self.surfaces[surface as usize];
        // What lies on the screen is laid down in order, as blended things are.
        let in_world = material.space == Space::World;
        let alpha = if in_world { alpha } else { SurfaceAlpha::BLEND };
        if alpha == SurfaceAlpha::BLEND {
            mesh.prepare_for_blending();
        }
        let solid = in_world && mixing == Mixing::OVER;
        let [centre, reach] = mesh.bounds().centre_and_reach();
        Part {
            centre,
            reach,
            texture_size: footprint_unit(&material).into(),
            triangle_count: mesh.drawn_triangles() as u32,
            surface,
            alpha,
            two_sided: (material.two_sided || !in_world).into(),
            space_and_primitive: material.space as u8 | (mesh.primitive() as u8) << 4,
            solid: solid.into(),
            casts_shadows: (solid
                && material.casts_shadows
                && mesh.primitive() == Primitive::Triangle)
                .into(),
        }
    }

    /// A part's mesh.
    ///
    /// # Panics
    /// If the part is not in this table.
    pub fn mesh(&self, part: PartId) -> &Arc<Mesh> {
        &self.meshes[part.index()]
    }

    /// A part's material.
    ///
    /// # Panics
    /// If the part is not in this table.
    pub fn material(&self, part: PartId) -> &Arc<Material> {
        &self.materials[self.table[part.index()].surface as usize]
    }
}

/// What a removed part holds.
static NOTHING: LazyLock<(Arc<Mesh>, Arc<Material>)> = LazyLock::new(|| {
    (Arc::new(Mesh::new(Geometry::default()).expect("it is valid")), Arc::default())
});

/// Overwrites an item, or appends one just past the end.
fn place<T>(items: &mut Vec<T>, index: usize, item: T) {
    match items.get_mut(index) {
        Some(old) => *old = item,
        None => items.push(item),
    }
}
