//! Single objects, seen from all round.

use std::f32::consts::{PI, TAU};

use cerium::glam::{Vec2, Vec3, vec3};

use crate::common::model::{Model, Paint};
use crate::common::shapes::{around, block, image, noise, surface};

fn circled(radius: f32, height: f32) -> Model {
    let mut model = Model::sunlit();
    model.light(Vec3::splat(0.3), vec3(0.6, -0.2, 0.7));
    model.flight(radius / 8.0, |time| [around(time, radius, height), Vec3::ZERO]);
    model
}

/// A scan: one mesh of about this many triangles, with vertex colours and no texture.
pub fn boulder(triangles: u32) -> Model {
    let rings = (triangles / 4).isqrt();
    let mut geometry = surface([2 * rings, rings], |uv| {
        let latitude = Vec2::from_angle((uv.y - 0.5) * PI);
        let outward = around(uv.x, latitude.x, latitude.y);
        let octaves = [(1.5, 0.45), (7.0, 0.09), (40.0, 0.012)];
        let relief = octaves.map(|(bumps, height)| height * noise(outward * bumps));
        outward * vec3(1.3, 1.0, 1.2) * (0.7 + relief.iter().sum::<f32>())
    });
    let color = |&position: &[f32; 3]| {
        let lichen = noise(Vec3::from(position) * 14.0);
        vec3(0.6, 0.45, 0.35).lerp(vec3(0.15, 0.4, 0.1), lichen).extend(1.0).to_array()
    };
    geometry.colors = Some(geometry.positions.iter().map(color).collect());
    geometry.uvs = None;
    let mut model = circled(2.9, 0.8);
    model.solid(&geometry, Paint::default());
    model
}

/// A product shot: 16,384 triangles under one trilinear texture of 4096×4096.
pub fn vase() -> Model {
    let geometry = surface([128, 64], |uv| {
        let belly = Vec2::from_angle(uv.y * 1.6 * PI).y;
        around(uv.x, 0.75 + 0.45 * belly, 2.0 * uv.y - 0.9)
    });
    let glaze = image(4096, |uv| {
        let vein = (noise((uv * 40.0).extend(0.0)) * 6.0).fract();
        let grain = 0.85 + 0.15 * noise((uv * 900.0).extend(0.0));
        (vec3(0.95, 0.93, 0.85).lerp(vec3(0.1, 0.2, 0.6), vein * vein) * grain, 1.0)
    });
    let mut model = circled(3.1, 0.7);
    model.solid(&geometry, Paint { trilinear: true, two_sided: true, ..Paint::textured(glaze) });
    model
}

/// What a robot's camera sees: a few things on a table, in exactly 1,000 triangles.
pub fn tabletop() -> Model {
    let mut model = circled(2.2, 1.8);
    model.solid(&block(Vec3::Y * -0.05, vec3(2.4, 0.1, 2.4)), Paint::plain(0.5, 0.35, 0.2));
    for share in (0..7).map(|index| index as f32 / 7.0) {
        let cube = block(around(share, 0.85, 0.12), Vec3::splat(0.24));
        model.solid(&cube, Paint::plain(share, 0.3, 1.0 - share));
    }
    for (quads, radius, height) in [([21, 12], 0.4, 0.12), ([20, 10], 0.25, 0.34)] {
        let ring = surface(quads, |uv| {
            let tube = 0.12 * Vec2::from_angle(uv.y * TAU);
            around(uv.x, radius + tube.x, height + tube.y)
        });
        model.solid(&ring, Paint::plain(0.9, 2.0 * height, 0.1));
    }
    model
}
