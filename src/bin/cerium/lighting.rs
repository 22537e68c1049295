//! Which lights shine, and the dimming of those that are in physical units.
//!
//! glTF gives lights in lux and candela, and leaves exposure to the viewer. Some exporters write
//! values near 1 and others near 1,000. Dimming the lights, rather than lowering the exposure,
//! leaves the environment and glowing surfaces as they are. The meter reads the space that the
//! model fills and not a picture, so a sequence does not flicker.

use std::f32::consts::PI;

use anyhow::Result;
use cerium::glam::UVec3;
use cerium::prelude::*;
use cerium::rendering::{Bounds, LightKind, Shading};

use crate::look::Lights;

/// Lights that give more lux than this cannot be meant for an exposure of 1.
const BURNT: f32 = 10.0;
/// The environment's strength beside a file's own lights, which lets them and their shadows show.
const FILL: f32 = 0.5;
/// The readings along each side of the model's box.
const READINGS: u32 = 5;
/// The share of the readings that may be too bright: those right beside a lamp.
const HOT_SPOTS: f32 = 0.1;

/// The user's choice of lights, settled for one scene.
pub struct Lighting {
    choice: Lights,
    /// What the file's lights are multiplied by.
    dimming: f32,
    /// Whether the file has lights, and we balance them.
    is_metered: bool,
}

impl Lighting {
    /// The scene must have its look already.
    pub fn new(choice: Lights, scene: &SceneGraph, manager: &TaskManager) -> Result<Self> {
        let is_metered = choice == Lights::Auto && scene.has_lights();
        let dimming = if is_metered { dimming(scene, manager)? } else { 1.0 };
        Ok(Self { choice, dimming, is_metered })
    }

    pub fn apply(&self, list: &mut DrawList) {
        match self.choice {
            Lights::Auto if self.is_metered => {
                list.lights.iter_mut().for_each(|light| light.color *= self.dimming);
                list.look.environment = list.look.environment.clone().scaled(FILL);
            }
            Lights::Auto | Lights::File => {}
            Lights::Studio => list.lights = Light::default_rig(&list.camera, list.look.shading),
            Lights::None => list.lights.clear(),
        }
    }
}

fn dimming(scene: &SceneGraph, manager: &TaskManager) -> Result<f32> {
    // A draw list has the lights in world space, whatever its camera.
    let projection = Projection::Perspective { y_fov: 1.0, near: 1.0, far: 2.0 };
    let lights = scene.draw_list(manager, Camera { pose: Affine3A::IDENTITY, projection })?.lights;
    let lux_at = |point| lights.iter().map(|light| illuminance(light, point)).sum::<f32>();
    let is_sun = |light: &Light| matches!(light.kind, LightKind::Directional { .. });
    let lux = match (!lights.iter().all(is_sun)).then(|| scene.bounds()).flatten() {
        None => lux_at(Vec3::ZERO),
        Some(bounds) => {
            let mut readings: Vec<f32> = grid(bounds).map(lux_at).collect();
            readings.sort_by(|a, b| b.total_cmp(a));
            readings[(readings.len() as f32 * HOT_SPOTS) as usize]
        }
    };
    // What turns a white surface white, less the part that the environment or the ambient gives.
    let wanted = if scene.look.shading == Shading::Lambert { 0.9 } else { 0.75 * PI };
    Ok(if lux > BURNT && lux.is_finite() { wanted / lux } else { 1.0 })
}

/// The middles of equal cells.
fn grid(Bounds { min, max }: Bounds) -> impl Iterator<Item = Vec3> {
    (0..READINGS.pow(3)).map(move |index| {
        let cell = UVec3::splat(index) / UVec3::new(1, READINGS, READINGS.pow(2)) % READINGS;
        min + (max - min) * (cell.as_vec3() + 0.5) / READINGS as f32
    })
}

/// On a surface that faces the light. A spot counts in full, as it is aimed at something.
fn illuminance(light: &Light, point: Vec3) -> f32 {
    let strength = light.color.max_element();
    match light.kind {
        LightKind::Directional { .. } => strength,
        LightKind::Point { position, range } | LightKind::Spot { position, range, .. } => {
            let squared = position.distance_squared(point);
            if squared < range * range { strength / squared } else { 0.0 }
        }
    }
}
