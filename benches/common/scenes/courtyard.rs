//! Architecture for PBR shading. It fills the frame, and every surface has four trilinear maps:
//! colour, normals, and metallic-roughness packed with occlusion.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use cerium::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use cerium::rendering::Geometry;

use crate::common::model::{Model, Paint, Relief};
use crate::common::shapes::{around, block, card, ground, image, moved, noise, surface};

const SIDE: f32 = 20.0;
const HEIGHT: f32 = 7.0;
const TEXELS: u32 = 1024;

/// One point of a material.
struct Spot {
    color: Vec3,
    /// From 0 in the deepest groove to 1.
    height: f32,
    roughness: f32,
    metallic: f32,
}

pub fn courtyard() -> Model {
    let mut model = Model::sunlit();
    model.flight(0.2, |time| [around(time, 5.5, 2.6), around(time + 0.4, 2.0, 0.3)]);
    model.solid(&repeated(ground(SIDE), Vec2::splat(5.0)), paint(paving));

    let (brick, bronze) = (model.material(paint(brickwork)), model.material(paint(bronze)));
    let wall = moved(card(), Affine3A::from_scale(vec3(SIDE, HEIGHT, 1.0)));
    let wall = model.mesh(&repeated(wall, vec2(8.0, 3.0)), brick);
    let beam = block(Vec3::Y * 4.25, vec3(15.8, 0.5, 0.8));
    let beam = model.mesh(&repeated(beam, vec2(6.0, 0.25)), brick);
    let column = surface([48, 16], |uv| around(uv.x, 0.42 - 0.08 * uv.y * uv.y, 4.0 * uv.y));
    let column = model.mesh(&repeated(column, vec2(1.0, 2.0)), brick);
    for side in 0..4 {
        let turn = Affine3A::from_rotation_y(side as f32 * FRAC_PI_2);
        let mut put = |mesh, at| model.place(mesh, turn * Affine3A::from_translation(at));
        put(wall, vec3(0.0, HEIGHT / 2.0, -SIDE / 2.0));
        // Crossing beams lie on one another, so that no two faces coincide.
        put(beam, vec3(0.0, 0.45 * (side % 2) as f32 - 0.05, -7.5));
        (0..5).for_each(|index| put(column, vec3(3.0 * index as f32 - 7.5, 0.0, -7.5)));
    }

    let globe = surface([96, 48], |uv| {
        let latitude = Vec2::from_angle((uv.y - 0.5) * PI);
        around(uv.x, latitude.x, latitude.y + 1.0)
    });
    let globe = model.mesh(&repeated(globe, vec2(2.0, 1.0)), bronze);
    model.place(globe, Affine3A::IDENTITY);
    for share in (0..7).map(|index| index as f32 / 7.0) {
        let (size, turn) = (Vec3::splat(0.35 + 0.25 * share), Quat::from_rotation_y(share * TAU));
        let place = Affine3A::from_scale_rotation_translation(size, turn, around(share, 3.0, 0.0));
        model.place(globe, place);
    }
    model
}

fn paving(uv: Vec2) -> Spot {
    let (height, shade) = slabs(uv * 4.0, Vec2::splat(0.04));
    let wear = noise((uv * 48.0).extend(0.0));
    let stone = vec3(0.5, 0.5, 0.52).lerp(vec3(0.8, 0.74, 0.62), shade) * (0.85 + 0.15 * wear);
    let color = Vec3::splat(0.3).lerp(stone, height);
    Spot { color, height: height * (0.9 + 0.1 * wear), roughness: 0.25 + 0.4 * wear, metallic: 0.0 }
}

fn brickwork(uv: Vec2) -> Spot {
    let place = uv * vec2(6.0, 16.0);
    let (height, shade) = slabs(place + Vec2::X * place.y.floor() / 2.0, vec2(0.05, 0.14));
    let grain = noise((uv * 160.0).extend(0.0));
    let clay = vec3(0.6, 0.3, 0.22).lerp(vec3(0.78, 0.5, 0.34), shade) * (0.8 + 0.2 * grain);
    let color = vec3(0.7, 0.68, 0.62).lerp(clay, height);
    Spot { color, height: height * (0.85 + 0.15 * grain), roughness: 0.85, metallic: 0.0 }
}

/// Hammered, with verdigris in the dents.
fn bronze(uv: Vec2) -> Spot {
    let height = noise(around(uv.x, 5.0, 32.0 * uv.y));
    let metallic = (8.0 * height - 1.5).clamp(0.0, 1.0);
    let color = vec3(0.3, 0.55, 0.48).lerp(vec3(0.95, 0.75, 0.48), metallic);
    Spot { color, height, roughness: 0.8 - 0.5 * metallic, metallic }
}

/// The height of a grid of bevelled slabs, each a unit square, and a shade for each slab.
fn slabs(place: Vec2, bevel: Vec2) -> (f32, f32) {
    let from_edge = (0.5 - (place.fract() - 0.5).abs()) / bevel;
    (from_edge.min_element().min(1.0), noise(place.floor().extend(0.0)))
}

fn paint(spot: fn(Vec2) -> Spot) -> Paint {
    /// The deepest groove, as a share of the image's side.
    const DEPTH: f32 = 0.004;
    let normals = image(TEXELS, |uv| {
        let step = 0.5 / TEXELS as f32;
        let slope = |axis: Vec2| {
            (spot(uv + axis * step).height - spot(uv - axis * step).height) * DEPTH / (2.0 * step)
        };
        (vec3(-slope(Vec2::X), slope(Vec2::Y), 1.0).normalize() * 0.5 + 0.5, 1.0)
    });
    let finish = image(TEXELS, |uv| {
        let Spot { height, roughness, metallic, .. } = spot(uv);
        (vec3(0.5 + 0.5 * height, roughness, metallic), 1.0)
    });
    let colors = image(TEXELS, |uv| (spot(uv).color, 1.0));
    Paint { trilinear: true, relief: Some(Relief { normals, finish }), ..Paint::textured(colors) }
}

/// `shape` with its image repeated this many times.
fn repeated(mut shape: Geometry, times: Vec2) -> Geometry {
    shape.uvs.iter_mut().flatten().for_each(|uv| *uv = (Vec2::from(*uv) * times).into());
    shape
}
