//! Point lights for any scene, by one rule.
//!
//! They hover over points spread evenly on its surfaces, and each reaches as far as they are apart.
//! So a point on a plane is within reach of about three, however many there are.

use std::collections::HashMap;

use cerium::glam::{Vec3, vec3};
use cerium::rendering::{DrawList, Light, LightKind};
use fastrand::Rng;

/// How high a lamp hovers, as a share of its range.
const HEIGHT: f32 = 0.3;
/// The light that arrives straight below a lamp.
const BRIGHTNESS: f32 = 3.0;

pub fn scatter(list: &DrawList, count: usize) -> Vec<Light> {
    let area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).length()) / 2.0;
    let mut total = 0.0;
    for_each_triangle(list, |corners| total += area(corners));
    let share = total / count as f64;

    let (mut lamps, mut passed, mut rng) = (Vec::new(), 0.0, Rng::with_seed(5));
    for_each_triangle(list, |corners| {
        passed += area(corners);
        while passed > (lamps.len() as f64 + 0.5) * share {
            lamps.push(lamp_over(corners, share.sqrt() as f32, &mut rng));
        }
    });
    lamps
}

fn lamp_over([a, b, c]: [Vec3; 3], range: f32, rng: &mut Rng) -> Light {
    let (height, foot) = (HEIGHT * range, a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()));
    let position = foot + (b - a).cross(c - a).normalize_or_zero() * height;
    let hue = vec3(rng.f32(), rng.f32(), rng.f32()) + 0.1;
    let color = hue / hue.max_element() * BRIGHTNESS * height * height;
    Light { color, kind: LightKind::Point { position, range }, shadows: false }
}

/// Visits the corners of every triangle, in world space.
fn for_each_triangle(list: &DrawList, mut visit: impl FnMut([Vec3; 3])) {
    let mut geometries = HashMap::new();
    for object in list.objects() {
        let (part, world) = (object.part(), object.transform());
        let geometry = geometries.entry(part).or_insert_with(|| list.parts.mesh(part).geometry());
        let place =
            |corner: u32| world.transform_point3(geometry.positions[corner as usize].into());
        geometry.triangles.iter().for_each(|triangle| visit(triangle.map(place)));
    }
}
