//! Scenes that are seen through, many layers deep.

use std::f32::consts::{PI, TAU};

use cerium::glam::{Affine3A, Quat, Vec3, vec2, vec3};
use cerium::rendering::AlphaMode;
use fastrand::Rng;

use crate::common::model::{Model, Paint};
use crate::common::shapes::{card, ground, image, merge, moved, noise, rod, scatter};

/// Alpha-tested foliage: 160 trees, each a trunk and 90 two-sided cards of leaves.
pub fn forest() -> Model {
    let (mut model, mut rng) = (Model::sunlit(), Rng::with_seed(2));
    let leaves = image(512, |uv| {
        let (leaf, within) = ((uv * 5.0).floor(), (uv * 5.0).fract() - 0.5);
        let outline = (within * vec2(2.1, 3.2)).length().max((leaf - 2.0).length() / 2.6);
        let green = vec3(0.2, 0.45, 0.12).lerp(vec3(0.55, 0.7, 0.2), noise((uv * 9.0).extend(0.0)));
        (green, 0.5 + 6.0 * (1.0 - outline))
    });
    let alpha = AlphaMode::Mask { cutoff: 0.5 };
    let leaves = model.material(Paint { alpha, two_sided: true, ..Paint::textured(leaves) });
    let crown = merge((0..90).map(|_| {
        let turn = Quat::from_scaled_axis(PI * scatter(&mut rng));
        let place = Vec3::Y * 4.0 + 1.5 * scatter(&mut rng).clamp_length_max(1.1);
        moved(card(), Affine3A::from_scale_rotation_translation(Vec3::splat(1.6), turn, place))
    }));
    let crown = model.mesh(&crown, leaves);
    let bark = model.material(Paint::plain(0.15, 0.09, 0.05));
    let trunk = model.mesh(&rod(Vec3::ZERO, Vec3::Y * 4.0, 0.15, 10), bark);
    for _ in 0..160 {
        let place = (vec3(22.0, 0.0, 20.0) * scatter(&mut rng)) - Vec3::Z * 20.0;
        let (size, turn) = (0.8 + 0.6 * rng.f32(), Quat::from_rotation_y(TAU * rng.f32()));
        let tree = Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, place);
        model.place(crown, tree);
        model.place(trunk, tree);
    }
    model.solid(&ground(200.0), Paint::plain(0.12, 0.16, 0.05));
    model.flight(0.3, |time| [vec3(10.0 * time - 5.0, 3.0, 7.0), vec3(0.0, 3.5, -20.0)]);
    model
}

/// Blending: 800 unlit sprites in two colours, among a few posts.
pub fn mist() -> Model {
    let (mut model, mut rng) = (Model::sunlit(), Rng::with_seed(3));
    let puff = image(256, |uv| {
        let falloff = (1.0 - 2.0 * (uv - 0.5).length()).max(0.0);
        (Vec3::splat(0.7 + 0.3 * noise((uv * 12.0).extend(0.0))), falloff)
    });
    let sprites = [[1.0, 0.95, 0.9, 0.6], [1.0, 0.35, 0.1, 0.8]].map(|color| {
        let (alpha, puff) = (AlphaMode::Blend, Paint::textured(puff.clone()));
        let material = model.material(Paint { color, alpha, unlit: true, ..puff });
        model.mesh(&card(), material)
    });
    for index in 0..800 {
        let place = vec3(0.0, 3.0, 0.0) + vec3(8.0, 3.0, 6.0) * scatter(&mut rng);
        let (size, turn) = (1.0 + 1.5 * rng.f32(), Quat::from_rotation_z(TAU * rng.f32()));
        let sprite = Affine3A::from_scale_rotation_translation(Vec3::splat(size), turn, place);
        model.place(sprites[index % sprites.len()], sprite);
    }
    let posts = (0..9).map(|_| vec3(7.0, 0.0, 6.0) * scatter(&mut rng));
    let posts = posts.map(|foot| rod(foot, foot + Vec3::Y * 6.0, 0.15, 12));
    model.solid(&merge(posts.chain([ground(80.0)])), Paint::plain(0.1, 0.1, 0.12));
    model.flight(0.5, |time| [vec3(6.0 * time - 3.0, 3.5, 14.0), vec3(0.0, 3.0, 0.0)]);
    model
}
