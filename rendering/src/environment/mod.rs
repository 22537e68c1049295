//! Light from all around.

use crate::Result;

/// The light that reaches a scene from every direction. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Environment {}

impl Environment {
    /// A photographer's studio, which turns with the camera about the vertical.
    pub fn studio() -> Self {
        Self {}
    }

    /// A panorama of linear RGB, in rows from the zenith, whose middle lies towards -Z.
    pub fn from_panorama(_width: u32, _height: u32, _pixels: &[[f32; 3]]) -> Result<Self> {
        Ok(Self {})
    }
}
