//! Architecture: long thin triangles at every angle, many of them less than a pixel wide.

use cerium::glam::{Affine3A, Vec3, vec3};
use cerium::rendering::Geometry;

use crate::common::model::{Model, Paint};
use crate::common::shapes::{block, ground, merge, rod};

/// The deck runs along Z, this far each way.
const REACH: f32 = 120.0;
const HALF_WIDTH: f32 = 6.0;
const PYLONS: [f32; 2] = [-60.0, 60.0];
const PYLON_HEIGHT: f32 = 45.0;
const WATER_LEVEL: f32 = -14.0;

/// A cable-stayed bridge with a truss over its road. One side is the other's mirror image.
pub fn bridge() -> Model {
    let mut model = Model::sunlit();
    model.light(vec3(0.05, 0.1, 0.2), vec3(0.7, -0.3, 0.4));
    let side = [
        (concrete(), Paint::plain(0.55, 0.52, 0.48)),
        (railing(), Paint::plain(0.1, 0.2, 0.25)),
        (truss(), Paint::plain(0.6, 0.12, 0.06)),
        (cables(), Paint::plain(0.9, 0.9, 0.9)),
    ];
    for (geometry, paint) in side {
        let material = model.material(paint);
        let mesh = model.mesh(&geometry, material);
        model.place(mesh, Affine3A::IDENTITY);
        model.place(mesh, Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    }
    let water = model.material(Paint::plain(0.03, 0.12, 0.16));
    let water = model.mesh(&ground(2000.0), water);
    model.place(water, Affine3A::from_translation(Vec3::Y * WATER_LEVEL));
    // From the road out over the water.
    model.flight(0.5, |time| {
        let eye = vec3(1.0 + 40.0 * time * time, 1.8 + 9.0 * time * time, 112.0 - 30.0 * time);
        [eye, vec3(0.0, 8.0, 40.0)]
    });
    model
}

/// Places along the deck, `step` apart, from one end up to the other.
fn stations(step: f32) -> impl Iterator<Item = f32> {
    (0..(2.0 * REACH / step) as u32).map(move |index| index as f32 * step - REACH)
}

/// A rod from one end of the bridge to the other.
fn stringer(x: f32, y: f32, radius: f32, sides: u32) -> Geometry {
    rod(vec3(x, y, -REACH), vec3(x, y, REACH), radius, sides)
}

fn concrete() -> Geometry {
    let deck = block(vec3(HALF_WIDTH / 2.0, -0.4, 0.0), vec3(HALF_WIDTH, 0.8, 2.0 * REACH));
    let pylon =
        |z| rod(vec3(HALF_WIDTH + 4.0, WATER_LEVEL, z), vec3(0.5, PYLON_HEIGHT + 2.0, z), 0.9, 16);
    merge(PYLONS.map(pylon).into_iter().chain([deck]))
}

fn railing() -> Geometry {
    let x = HALF_WIDTH - 0.1;
    let balusters = stations(0.125).map(|z| rod(vec3(x, 0.0, z), vec3(x, 1.2, z), 0.015, 6));
    merge(balusters.chain([0.15, 1.0, 1.2].map(|y| stringer(x, y, 0.03, 8))))
}

fn truss() -> Geometry {
    const BAY: f32 = 4.0;
    let (x, top) = (HALF_WIDTH - 1.8, 6.0);
    let bay = |z| {
        let (foot, head, along) = (vec3(x, 0.0, z), vec3(x, top, z), Vec3::Z * BAY);
        let ridge = vec3(0.0, top + 1.0, z);
        let ends = [foot, foot + along, ridge, ridge + along];
        ends.map(|end| rod(head, end, 0.07, 4))
    };
    let purlins = (1..=6).map(|index| index as f32 / 6.0);
    let purlins = purlins.map(|share| stringer(x * share, top + 1.0 - share, 0.04, 4));
    merge(stations(BAY).flat_map(bay).chain(purlins))
}

fn cables() -> Geometry {
    let fan = |z: f32| {
        (-36..=36).map(move |index| {
            let offset = index as f32 * 1.6;
            let anchor = vec3(1.0, PYLON_HEIGHT - 12.0 + offset.abs() / 5.0, z);
            rod(anchor, vec3(HALF_WIDTH, 0.0, z + offset), 0.04, 8)
        })
    };
    merge(PYLONS.into_iter().flat_map(fan))
}
