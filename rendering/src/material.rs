//! What surfaces look like.

use std::sync::Arc;

use glam::Affine2;

use crate::{Program, Texture};

/// What a surface looks like, in the terms of glTF's metallic-roughness model.
///
/// [`Shading::Lambert`](crate::Shading::Lambert) ignores the fields from `metallic` on.
#[derive(Clone, Debug)]
pub struct Material {
    /// Linear RGBA from 0 to 1, which multiplies the texture and the vertex colours.
    pub color: [f32; 4],
    /// The base colour, at the mesh's first texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub two_sided: bool,
    /// Whether the base colour is shown as it is: not lit, exposed or tone-mapped.
    pub unlit: bool,
    /// Whether it casts shadows, wherever its alpha is at least its cutoff, or a half if blended.
    pub casts_shadows: bool,
    /// What the coordinates of its objects mean.
    pub space: Space,
    /// Colours the surface in place of the built-in shading.
    pub program: Option<Program>,
    /// From 0 for plastic, paint or stone to 1 for bare metal.
    pub metallic: f32,
    /// From 0 for a mirror to 1 for chalk.
    pub roughness: f32,
    /// Its green multiplies `roughness`, and its blue `metallic`.
    pub metallic_roughness_map: Option<Map>,
    /// Normals in tangent space: red to the image's right, green to its top, blue outwards.
    pub normal_map: Option<Map>,
    /// What the normal map's tilt is multiplied by.
    pub normal_scale: f32,
    /// Its red is the part of the environment's light that reaches the surface.
    pub occlusion_map: Option<Map>,
    /// How much of the occlusion map applies, from 0 to 1.
    pub occlusion_strength: f32,
    /// The linear light that the surface gives off. It may exceed 1.
    pub emissive: [f32; 3],
    /// Multiplies `emissive`.
    pub emissive_map: Option<Map>,
    /// How much of a blended surface's reflection outlives its alpha, from 0 to 1. Glass has 1: it
    /// is clear, yet it shines.
    pub glassiness: f32,
}

/// A texture, and where it lies on a mesh.
#[derive(Clone, Debug)]
pub struct Map {
    /// The image.
    pub texture: Arc<Texture>,
    /// Whether it is read at the mesh's second texture coordinates, if it has them.
    pub second_uvs: bool,
    /// From the mesh's texture coordinates to the image's.
    pub transform: Affine2,
}

impl From<Arc<Texture>> for Map {
    fn from(texture: Arc<Texture>) -> Self {
        Self { texture, second_uvs: false, transform: Affine2::IDENTITY }
    }
}

/// What a material does with alpha.
///
/// The last three modes mix the surface with what lies behind it: objects from far to near, and
/// each object's triangles in their mesh's order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface has holes.
    Mask {
        /// The least alpha that is drawn.
        cutoff: f32,
    },
    /// The surface covers what is behind it, as far as its alpha says.
    Blend,
    /// Its colour times its alpha is added, as fire's is.
    Add,
    /// What is behind it is multiplied by its colour, as far as its alpha says.
    Multiply,
}

/// Where an object's transform puts it.
///
/// On the screen, x and y are pixels from the frame's top left corner, with y down, and z is
/// ignored: later objects cover earlier ones. Such objects are always unlit and two-sided, and have
/// no fog, shadow, depth, id or normal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Space {
    /// In the world.
    #[default]
    World,
    /// On the screen, behind the world.
    Backdrop,
    /// On the screen, in front of the world.
    Overlay,
}

impl Default for Material {
    /// Opaque, one-sided, lit, matt white.
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            texture: None,
            alpha: AlphaMode::Opaque,
            two_sided: false,
            unlit: false,
            casts_shadows: true,
            space: Space::World,
            program: None,
            metallic: 0.0,
            roughness: 1.0,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: [0.0; 3],
            emissive_map: None,
            glassiness: 0.0,
        }
    }
}
