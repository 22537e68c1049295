//! The environment of every PBR measurement: a formula, so that each renderer can prepare it in
//! its own way.

use std::f32::consts::PI;

use anyhow::Result;
use cerium::glam::{Vec2, Vec3, vec3};
use cerium::rendering::Environment;

use super::shapes::around;

/// As wide as Cerium's built-in studio.
const WIDTH: u32 = 256;

/// The linear light from a unit direction: earth, sky and two bright clouds.
pub fn light(direction: Vec3) -> Vec3 {
    let cloud = |centre: Vec3, edge: f32| (direction.dot(centre) - edge).max(0.0) / (1.0 - edge);
    let height = (0.5 + 2.0 * direction.y).clamp(0.0, 1.0);
    vec3(0.22, 0.19, 0.15).lerp(vec3(0.32, 0.42, 0.6), height)
        + vec3(3.5, 3.2, 2.7) * cloud(vec3(0.48, 0.64, 0.6), 0.92)
        + vec3(1.4, 1.5, 1.7) * cloud(vec3(-0.8, 0.36, -0.48), 0.88)
}

pub fn environment() -> Result<Environment> {
    let pixel = |index: u32| {
        let [u, v] = [index % WIDTH, index / WIDTH].map(|at| (at as f32 + 0.5) / WIDTH as f32);
        let from_zenith = Vec2::from_angle(2.0 * v * PI);
        light(around(-u, from_zenith.y, from_zenith.x)).to_array()
    };
    let pixels: Vec<_> = (0..WIDTH * WIDTH / 2).map(pixel).collect();
    Ok(Environment::from_panorama(WIDTH, WIDTH / 2, &pixels)?)
}
