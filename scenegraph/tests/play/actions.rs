//! Actions, step by step.

use std::f32::consts::{FRAC_PI_2, PI};

use cerium_rendering::glam::{Quat, Vec3};
use cerium_scenegraph::{Action, Easing, NodeId, STEP_SECONDS, SceneGraph};

use crate::support::*;

fn running(actions: impl IntoIterator<Item = Action>) -> (SceneGraph, NodeId) {
    let mut scene = SceneGraph::new();
    let node = scene.add_empty();
    actions.into_iter().for_each(|action| _ = scene[node].run(action));
    (scene, node)
}

/// The node's x after each step.
fn path<const STEPS: usize>(action: Action) -> [f32; STEPS] {
    let (mut scene, node) = running([action]);
    [(); STEPS].map(|()| {
        play(&mut scene, 1);
        scene[node].position().x
    })
}

fn shift(x: f32, steps: u8) -> Action {
    Action::move_by(Vec3::X * x, f32::from(steps) * STEP_SECONDS)
}

#[test]
fn actions_compose_without_losing_a_step() {
    let jump = || Action::call(|node, _| node.translate(Vec3::X * 100.0));
    let home = Action::move_to(Vec3::ZERO, 2.0 * STEP_SECONDS);
    assert_eq!(
        path(shift(2.0, 2).then(jump()).then(home).repeat(2)),
        [1.0, 102.0, 51.0, 0.0, 1.0, 102.0, 51.0, 0.0, 0.0]
    );
    let both = Action::together([shift(2.0, 2), shift(10.0, 1)]);
    assert_eq!(
        path(both.then(Action::wait(STEP_SECONDS)).forever()),
        [11.0, 12.0, 12.0, 23.0, 24.0]
    );
    assert_eq!(path(jump().forever()), [100.0, 200.0]);
    assert_eq!(path(jump().repeat(0).then(shift(1.0, 0).repeat(3))), [3.0, 3.0]);
    assert_eq!(path(shift(16.0, 4).ease(Easing::In)), [1.0, 4.0, 9.0, 16.0]);
}

#[test]
fn each_property_arrives_whatever_the_easing() {
    use Easing::*;
    for easing in [Linear, In, Out, InOut, Back, Elastic, Bounce, Custom(f32::sqrt)] {
        assert!(
            easing.at(1e-6).abs() < 0.01 && (easing.at(0.9999) - 1.0).abs() < 0.01,
            "{easing:?}"
        );
        let actions = [
            Action::move_by(Vec3::X, 1.0),
            Action::move_by(Vec3::Y, 0.5),
            Action::rotate_to(Quat::from_rotation_y(PI), 0.5).then(Action::rotate_by(
                Vec3::Y,
                5.0 * FRAC_PI_2,
                0.5,
            )),
            Action::scale_to(Vec3::splat(2.0), 0.5)
                .then(Action::scale_by(Vec3::new(1.0, 2.0, 3.0), 0.5)),
            Action::fade_to(0.25, 0.5).then(Action::fade_by(0.5, 0.5)),
        ];
        let (mut scene, node) = running(actions.map(|action| action.ease(easing)));
        play(&mut scene, 60);
        assert_near(scene[node].position().with_z(scene[node].opacity), [1.0, 1.0, 0.75]);
        assert_near(scene[node].scale(), [2.0, 4.0, 6.0]);
        assert_near(scene[node].forward(), [1.0, 0.0, 0.0]);
    }
}

#[test]
fn actions_can_be_stopped_or_remove_their_node() {
    let (mut scene, node) = running([shift(4.0, 4)]);
    scene[node].on_move(|node, _| node.translate(Vec3::Y));
    play(&mut scene, 2);
    scene[node].stop_actions().run(Action::wait(0.05).then(Action::remove()));
    play(&mut scene, 2);
    assert_eq!(scene[node].position(), Vec3::new(2.0, 4.0, 0.0));
    play(&mut scene, 1);
    assert!(!scene.contains(node));
}
