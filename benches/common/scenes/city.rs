//! Many small instances: 4,096 nodes and 1.1 million triangles to a city, from 16 meshes.

use std::f32::consts::FRAC_PI_2;

use cerium::glam::{Affine3A, Quat, Vec3, vec3};
use cerium::rendering::Geometry;
use fastrand::Rng;

use crate::common::model::{Model, Paint};
use crate::common::shapes::{block, image, merge, noise, scatter};

/// The lots along one side of a city. Each is one unit wide.
const LOTS: u32 = 64;
const DESIGNS: usize = 16;
const STOREYS: u32 = 7;
/// As in most low-polygon kits, each face takes one colour from a small texture of swatches.
const SWATCHES: f32 = 8.0;

/// The same city `count` times, each farther down -Z, seen from above the first one's near edge.
pub fn cities(count: u32) -> Model {
    let (mut model, mut rng) = (Model::sunlit(), Rng::with_seed(1));
    let palette = image(64, |uv| {
        let swatch = (uv * SWATCHES).floor();
        let hue = Vec3::from_array([0.0, 1.0, 2.0].map(|channel| noise(swatch.extend(channel))));
        (0.2 + 0.25 * hue + 0.55 * swatch.y / SWATCHES, 1.0)
    });
    let palette = model.material(Paint::textured(palette));
    let designs: Vec<_> =
        (0..DESIGNS).map(|design| model.mesh(&building(design, &mut rng), palette)).collect();
    for city in 0..count {
        let mut rng = rng.clone();
        for lot in 0..LOTS * LOTS {
            let (column, row) = (lot % LOTS, lot / LOTS + city * LOTS);
            let place = vec3(column as f32 - LOTS as f32 / 2.0, 0.0, -(row as f32));
            let turn = Quat::from_rotation_y(f32::from(rng.u8(..4)) * FRAC_PI_2);
            let design = designs[usize::from(rng.u8(..DESIGNS as u8))];
            model.place(design, Affine3A::from_rotation_translation(turn, place));
        }
    }
    model.flight(0.5, |time| [vec3(6.0 * time - 3.0, 7.0, 8.0), vec3(0.0, 0.0, -16.0)]);
    model
}

/// 22 or 23 boxes.
fn building(design: usize, rng: &mut Rng) -> Geometry {
    let (width, depth) = (0.45 + 0.3 * rng.f32(), 0.45 + 0.3 * rng.f32());
    let storey = 0.06 + 0.16 * rng.f32();
    let height = storey * STOREYS as f32;
    let painted = |shade: f32, centre, size| {
        let mut part = block(centre, size);
        let swatch = [design as f32 % SWATCHES, shade].map(|index| (index + 0.5) / SWATCHES);
        part.uvs.iter_mut().for_each(|uvs| uvs.fill(swatch));
        part
    };
    let slab = |shade, bottom: f32, thickness: f32, margin: f32| {
        let size = vec3(width + margin, thickness, depth + margin);
        painted(shade, Vec3::Y * (bottom + thickness / 2.0), size)
    };

    let mut parts = vec![painted(1.0, Vec3::Y * -0.01, vec3(1.0, 0.02, 1.0))];
    for floor in (0..STOREYS).map(|index| index as f32 * storey) {
        parts.push(slab(6.0, floor, storey / 2.0, 0.0));
        parts.push(slab(0.0, floor + storey / 2.0, storey / 2.0, -0.04));
    }
    parts.push(slab(4.0, height, 0.03, 0.08));
    for [x, z] in [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]] {
        let centre = vec3(x * width, height / 2.0, z * depth);
        parts.push(painted(7.0, centre, vec3(0.05, height, 0.05)));
    }
    for vent in 0..2 + design % 2 {
        let centre = (0.16 * scatter(rng)).with_y(height + 0.05);
        parts.push(painted(3.0, centre, Vec3::splat(0.07 + 0.02 * vent as f32)));
    }
    merge(parts)
}
