//! Pictures whose hashes are the same on every machine, for any number of workers.

use std::f32::consts::TAU;

use cerium_rendering::glam::{Quat, Vec3};
use cerium_scenegraph::*;

use crate::gltf::rigged_sheet;
use crate::support::*;

/// Plays half a second, and draws a moment within every sixth step.
#[track_caller]
fn assert_hash(expected: u64, set_up: impl Fn(&mut SceneGraph)) {
    for workers in [1, 3] {
        let (mut scene, manager, mut hash) = (SceneGraph::new(), manager(workers), 0_u64);
        set_up(&mut scene);
        for _ in 0..5 {
            (0..6).for_each(|_| scene.step(&manager, Input::default()).unwrap());
            let pixels = picture(&mut scene, &View { fraction: 0.3, ..View::new(96, 72) }).concat();
            let drawn = pixels.iter().filter(|&&pixel| pixel != [0, 0, 0, 255]).count();
            assert!(drawn > 300, "only {drawn} pixels show anything");
            let mix = |hash: u64, &byte| hash.wrapping_mul(1_000_003).wrapping_add(u64::from(byte));
            hash = pixels.as_flattened().iter().fold(hash, mix);
        }
        assert_eq!(hash, expected, "with {workers} workers");
    }
}

#[test]
fn clips_skins_and_morph_targets() {
    let library = rigged_sheet(24, 6, 3);
    assert_hash(15244759528136840414, |scene| {
        for x in [0.0, 1.0] {
            let model = scene.spawn_model(&library);
            scene[model].place(Vec3::X * x).rotate_y(x);
            scene.play(model, "0", Playback::Loop).unwrap();
        }
    });
}

#[test]
fn actions_and_collisions() {
    use Easing::*;
    let shape = square();
    assert_hash(11163154801428304067, |scene| {
        for easing in [Linear, In, Out, InOut, Back, Elastic, Bounce].repeat(90) {
            let (at, axis) = (scene.random.direction() * 6.0, scene.random.direction());
            let actions = [
                Action::move_by(axis, 0.5),
                Action::rotate_to(Quat::from_axis_angle(axis, 1.0), 0.2)
                    .then(Action::rotate_by(axis, TAU, 0.3)),
                Action::scale_to(Vec3::splat(0.6), 0.5),
                Action::fade_to(0.5, 0.5),
            ];
            let is_box = scene.random.chance(0.5);
            let node = scene.add_shape(&shape);
            scene[node]
                .place(at)
                .run(Action::together(actions).ease(easing))
                .set_collider(if is_box { Collider::cuboid(axis) } else { Collider::sphere(0.4) })
                .on_collision(|node, hit, _| node.translate(hit.normal * hit.depth / 2.0))
                .faces_camera = !is_box;
        }
    });
}

#[test]
fn text_that_turns_and_grows() {
    assert_hash(16347563382507371833, |scene| {
        let (anchor, shadow) = (Anchor::Center, Some([200, 0, 0, 200]));
        let text =
            scene.add_text(Text { size: 160.0, anchor, shadow, ..Text::new("Way\nΩЖ→") });
        scene[text].run(Action::rotate_by(Vec3::Z, 1.0, 0.5));
        scene[text].run(Action::scale_by(Vec3::splat(1.5), 0.5));
    });
}
