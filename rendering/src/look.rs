//! The choices that apply to a whole picture.

use crate::{Environment, Program};

/// How a frame is shaded. The default is the fastest: Lambert, with nothing else.
#[derive(Clone, Debug)]
pub struct Look {
    /// The lighting model.
    pub shading: Shading,
    /// How edges are smoothed.
    pub antialiasing: Antialiasing,
    /// Whether the lights that [ask to](crate::Light::shadows) cast shadows.
    pub shadows: bool,
    /// Whether triangles in the world are drawn as their edges, hidden or not, which cast no shadows.
    pub wireframe: bool,
    /// The sRGB bytes and the alpha of pixels that nothing covers, premultiplied as a frame's are.
    pub background: [u8; 4],
    /// The light that reaches every surface under [`Shading::Lambert`].
    pub ambient: f32,
    /// The light that comes from all around under [`Shading::Pbr`].
    pub environment: Environment,
    /// What light is multiplied by before it is tone-mapped, under [`Shading::Pbr`].
    pub exposure: f32,
    /// What hides far things.
    pub fog: Option<Fog>,
    /// Full-frame passes over the finished picture, in order.
    pub effects: Vec<Program>,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            shading: Shading::Lambert,
            antialiasing: Antialiasing::Off,
            shadows: false,
            wireframe: false,
            background: [0, 0, 0, 255],
            ambient: 0.25,
            environment: Environment::studio(),
            exposure: 1.0,
            fog: None,
            effects: Vec::new(),
        }
    }
}

/// A lighting model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Diffuse light on the base colour, in 8-bit levels: the fast choice, for games.
    Lambert,
    /// glTF's metallic-roughness model in linear light, with the Khronos PBR Neutral tone map.
    Pbr,
}

/// A way to smooth edges. Depth, ids and normals are always those of each pixel's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Antialiasing {
    /// One sample, at the pixel's centre.
    Off,
    /// Coverage and depth at four samples, and one colour for each triangle in a pixel.
    Msaa4,
    /// Everything at 2×2 samples, which also smooths highlights and alpha tests.
    Ssaa4,
    /// Everything at 4×4 samples.
    Ssaa16,
}

/// Fog that thickens evenly with the distance along the camera's axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its sRGB bytes. Give it the background's, and things fade out of sight.
    pub color: [u8; 3],
    /// Where it begins.
    pub start: f32,
    /// Where it hides everything.
    pub end: f32,
}
