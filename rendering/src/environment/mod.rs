//! Light from all around, prepared once so that a pixel needs one texture sample and a polynomial.
//!
//! A mirror sees the environment as it is, and a rougher surface sees it blurred: each tapestry of
//! one texture holds it under a GGX lobe twice as wide as the last. A matt surface sees so little
//! detail that nine spherical harmonics hold it all.

mod albedo;
mod chart;
mod prefilter;
mod studio;
pub(crate) mod texel;

use std::{
    fmt,
    sync::{Arc, LazyLock},
};

pub(crate) use albedo::AlbedoTable;
use chart::Chart;
pub(crate) use chart::to_map;
pub(crate) use prefilter::{Prefiltered, harmonics};

use crate::{Error, Result};

/// The light that reaches a scene from every direction. Clones are cheap.
#[derive(Clone)]
pub struct Environment {
    /// Nothing for the studio, which is built when it is first drawn.
    own: Option<Arc<Prefiltered>>,
    pub(crate) intensity: f32,
}

static STUDIO: LazyLock<Arc<Prefiltered>> =
    LazyLock::new(|| Arc::new(Prefiltered::new(Chart::of(studio::WIDTH, studio::light))));

impl Environment {
    /// A photographer's studio, which turns with the camera about the vertical.
    pub fn studio() -> Self {
        Self { own: None, intensity: 1.0 }
    }

    /// An equirectangular panorama of linear RGB, in rows from the zenith, whose middle lies
    /// towards -Z. One pixel makes the same light in every direction.
    pub fn from_panorama(width: u32, height: u32, pixels: &[[f32; 3]]) -> Result<Self> {
        if pixels.is_empty() || pixels.len() as u64 != u64::from(width) * u64::from(height) {
            let count = pixels.len();
            return Err(Error::Texture(format!("{count} pixels for a {width}x{height} panorama")));
        }
        let chart = Chart::of_panorama(width as usize, pixels);
        Ok(Self { own: Some(Arc::new(Prefiltered::new(chart))), intensity: 1.0 })
    }

    /// The same, with its light multiplied by `factor`.
    #[must_use]
    pub fn scaled(self, factor: f32) -> Self {
        Self { intensity: self.intensity * factor, ..self }
    }

    /// Does now what the first frame with this environment would do: a few milliseconds' work.
    pub fn prepare(&self) {
        self.prefiltered();
        AlbedoTable::shared();
    }

    pub(crate) fn follows_camera(&self) -> bool {
        self.own.is_none()
    }

    pub(crate) fn prefiltered(&self) -> Arc<Prefiltered> {
        self.own.clone().unwrap_or_else(|| STUDIO.clone())
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = if self.own.is_some() { "Panorama" } else { "Studio" };
        f.debug_struct(name).field("intensity", &self.intensity).finish()
    }
}
