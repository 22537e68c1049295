//! The sky, prepared for the GLSL by the split sum. It shares nothing with Cerium's environments.
//!
//! Each roughness has a small octahedral map, and there are enough of them that the nearest will
//! do. That costs llvmpipe one bilinear sample, where a cube map would cost two and its seams.

use std::f32::consts::{PI, TAU};

use cerium::glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::common::sky;

pub const SIDE: usize = 64;
pub const LAYERS: usize = 32;
pub const BRDF_SIDE: usize = 64;
const SAMPLES: usize = 256;

/// The sky under a GGX lobe of each roughness from 0 to 1.
pub fn layers() -> Vec<[f32; 3]> {
    let layer = |layer| {
        let facets = facets(layer as f32 / (LAYERS - 1) as f32);
        let rays = facets.into_iter().map(|facet| Vec3::NEG_Z.reflect(facet));
        let rays: Vec<_> = rays.filter(|ray| ray.z > 0.0).collect();
        let total: f32 = rays.iter().map(|ray| ray.z).sum();
        (0..SIDE * SIDE).map(move |texel| {
            let turn = Quat::from_rotation_arc(Vec3::Z, direction(texel));
            let light: Vec3 = rays.iter().map(|&ray| sky::light(turn * ray) * ray.z).sum();
            (light / total).to_array()
        })
    };
    (0..LAYERS).flat_map(layer).collect()
}

/// The outermost texels lie on the folds, so that filtering needs no neighbour from across them.
fn direction(texel: usize) -> Vec3 {
    let [x, z] = [texel % SIDE, texel / SIDE].map(|at| 2.0 * at as f32 / (SIDE - 1) as f32 - 1.0);
    let y = 1.0 - x.abs() - z.abs();
    let unfolded = |along: f32| along + y.min(0.0) * along.signum();
    vec3(unfolded(x), y, unfolded(z)).normalize()
}

/// What the head-on reflectance is multiplied by, and what is added, under an even light. The
/// cosine of the view runs across, and roughness down.
pub fn brdf() -> Vec<[f32; 3]> {
    let middles = || (0..BRDF_SIDE).map(|at| (at as f32 + 0.5) / BRDF_SIDE as f32);
    let row = |roughness: f32| {
        let facets = facets(roughness);
        middles().map(move |facing| {
            let sum: Vec2 = facets.iter().map(|&facet| split(facet, facing, roughness)).sum();
            (sum / SAMPLES as f32).extend(0.0).to_array()
        })
    };
    middles().flat_map(row).collect()
}

/// One facet's part in [`brdf`], with Smith's height-correlated term.
fn split(facet: Vec3, facing: f32, roughness: f32) -> Vec2 {
    let to_eye = vec3((1.0 - facing * facing).sqrt(), 0.0, facing);
    let (lit, square_on) = ((-to_eye).reflect(facet).z.max(0.0), to_eye.dot(facet));
    let slant =
        |cosine: f32| (cosine * cosine + roughness.powi(4) * (1.0 - cosine * cosine)).sqrt();
    let weight = 2.0 * lit * square_on / (facet.z * (lit * slant(facing) + facing * slant(lit)));
    let fresnel = (1.0 - square_on).powi(5);
    vec2(1.0 - fresnel, fresnel) * weight
}

/// What a matt white surface sends back, as the weights of the terms in `scattered_sky`.
pub fn harmonics() -> [Vec3; 9] {
    const POINTS: usize = 4096;
    // The square of each harmonic's constant, and what a cosine lobe leaves of its degree.
    let [first, second] = [3.0 / (4.0 * PI) * (2.0 / 3.0), 15.0 / (4.0 * PI) / 4.0];
    let gains =
        [0.25 / PI, first, first, first, second, second, second, second / 12.0, second / 4.0];
    let mut weights = [Vec3::ZERO; 9];
    for direction in spiral(POINTS, |share| 1.0 - 2.0 * share) {
        let (Vec3 { x, y, z }, light) = (direction, sky::light(direction));
        let terms = [1.0, x, y, z, x * y, y * z, z * x, 3.0 * z * z - 1.0, x * x - y * y];
        for ((weight, term), gain) in weights.iter_mut().zip(terms).zip(gains) {
            *weight += light * (term * gain * 4.0 * PI / POINTS as f32);
        }
    }
    weights
}

/// Normals around +Z, spread as GGX spreads them.
fn facets(roughness: f32) -> Vec<Vec3> {
    spiral(SAMPLES, |share| ((1.0 - share) / (1.0 - share + roughness.powi(4) * share)).sqrt())
}

/// Unit vectors a golden angle apart, whose z is a function of evenly spaced shares of 1.
fn spiral(count: usize, z: impl Fn(f32) -> f32) -> Vec<Vec3> {
    let point = |index| {
        let z = z((index as f32 + 0.5) / count as f32);
        (Vec2::from_angle(index as f32 * 0.618_034 * TAU) * (1.0 - z * z).sqrt()).extend(z)
    };
    (0..count).map(point).collect()
}
