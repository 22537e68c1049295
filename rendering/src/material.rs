use std::sync::Arc;

use crate::Texture;

/// What a surface looks like.
#[derive(Clone, Debug)]
pub struct Material {
    /// Linear RGBA from 0 to 1, which multiplies the texture and the vertex colours.
    pub color: [f32; 4],
    /// The base colour, at the mesh's texture coordinates.
    pub texture: Option<Arc<Texture>>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn.
    pub two_sided: bool,
    /// Whether lights are ignored.
    pub unlit: bool,
}

/// What a material does with alpha.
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
    /// The surface is blended over what lies behind it: objects from far to near, and each
    /// object's triangles in their mesh's order.
    Blend,
}

impl Default for Material {
    /// Opaque, one-sided, lit white.
    fn default() -> Self {
        Self {
            color: [1.0; 4],
            texture: None,
            alpha: AlphaMode::Opaque,
            two_sided: false,
            unlit: false,
        }
    }
}
