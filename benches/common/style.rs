//! The ways in which a scene is lit and shaded. Each is the same for every scene.

use std::fmt;

use anyhow::Result;
use cerium::glam::vec3;
use cerium::rendering::{Antialiasing, Light, Shading};
use clap::ValueEnum;

use super::scene::Scene;
use super::{lamps, sky};

const LAMPS: usize = 64;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Style {
    /// Lambert shading, under the scene's own lights.
    Lambert,
    /// PBR shading, under a sky and a sun.
    Pbr,
    /// Like pbr, and the sun casts shadows.
    Sun,
    /// Like pbr, with 64 point lights in place of the sun.
    Lights,
    /// Like pbr, with 4x multisampling.
    Msaa,
}

impl Style {
    pub fn apply(self, scene: &mut Scene) -> Result<()> {
        if self == Self::Lambert {
            return Ok(());
        }
        scene.lights = Some(match self {
            Self::Lights => lamps::scatter(&scene.draw_lists()?[0], LAMPS),
            _ => vec![Light::sun(vec3(2.6, 2.4, 2.1), vec3(-0.48, -0.64, -0.6))],
        });
        scene.look.shading = Shading::Pbr;
        scene.look.environment = sky::environment()?;
        scene.look.shadows = self == Self::Sun;
        if self == Self::Msaa {
            scene.look.antialiasing = Antialiasing::Msaa4;
        }
        Ok(())
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.to_possible_value().expect("no style is hidden").get_name())
    }
}
