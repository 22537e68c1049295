//! Clips, skins and morph targets, against the formulas of glTF's specification.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_8};

use cerium_rendering::glam::{Mat4, Vec3};
use cerium_scenegraph::{NodeId, Playback, SceneGraph};
use serde_json::{Value, json};

use crate::gltf::rigged_sheet;
use crate::support::*;

const QUARTER_TURN: [[f32; 4]; 2] =
    [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]];

/// An animation called `path` that moves that property of `node`, with keys at 1 and 3 seconds.
fn clip<const N: usize>(
    file: &mut Gltf,
    node: usize,
    path: &str,
    how: &str,
    keys: &[[f32; N]],
) -> Value {
    let (input, output) = (file.floats(&[[1.0], [3.0]]), file.floats(keys));
    json!({
        "name": path,
        "samplers": [{"input": input, "output": output, "interpolation": how}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
    })
}

fn spawn(file: &Gltf) -> (SceneGraph, NodeId) {
    let mut scene = SceneGraph::new();
    let root = scene.spawn_model(&file.load());
    (scene, root)
}

/// Where the corners of the first triangle are in the world.
fn corners(scene: &SceneGraph) -> [Vec3; 3] {
    let list = scene.draw_list(&manager(1), CAMERA).unwrap();
    let object = list.objects().next().unwrap();
    let geometry = list.parts.mesh(object.part()).geometry();
    geometry.triangles[0]
        .map(|at| object.transform().transform_point3(geometry.positions[at as usize].into()))
}

fn posed(scene: &mut SceneGraph, animation: usize, seconds: f32) -> [Vec3; 3] {
    scene.pose(&manager(2), animation, seconds).unwrap();
    corners(scene)
}

#[test]
fn keys_are_interpolated_and_the_rest_is_kept() {
    let mut file = Gltf::new(json!([{"mesh": 0, "translation": [0, 0, 7], "scale": [2, 2, 2]}]));
    let line = [[0.0; 3], [8.0, 0.0, 0.0]];
    let curve = [9.0, 0.0, 4.0, 2.0, 8.0, 9.0].map(|x| [x, 0.0, 0.0]);
    file.json["animations"] = json!([
        clip(&mut file, 0, "translation", "STEP", &line),
        clip(&mut file, 0, "translation", "CUBICSPLINE", &curve),
        clip(&mut file, 0, "translation", "LINEAR", &line),
        clip(&mut file, 0, "rotation", "LINEAR", &QUARTER_TURN),
    ]);
    let (mut scene, _) = spawn(&file);
    let cubic = 0.140625 * 2.0 * 4.0 + 0.15625 * 8.0 - 0.046875 * 2.0 * 2.0;
    for (clip, seconds, x) in
        [(0, 2.9, 0.0), (0, 3.0, 8.0), (1, 1.5, cubic), (2, 0.0, 0.0), (2, 1.5, 2.0), (2, 9.0, 8.0)]
    {
        assert_near(posed(&mut scene, clip, seconds)[1], [x + 2.0, 0.0, 0.0]);
    }
    let (sin, cos) = FRAC_PI_8.sin_cos();
    assert_near(posed(&mut scene, 3, 1.5)[1], [2.0 * cos, 2.0 * sin, 7.0]);
    scene.pose_all(&manager(1), 3.0).unwrap();
    assert_near(corners(&scene)[1], [8.0, 2.0, 0.0]);
    assert!(scene.pose(&manager(1), 4, 0.0).is_err());
}

/// A triangle with a corner on each of two joints and one between them, and one morph target.
fn rigged() -> Gltf {
    let mut file = Gltf::new(json!([
        {"mesh": 0, "skin": 0, "translation": [50, 50, 50]},
        {"children": [2], "translation": [0, 0, 1]},
        {"translation": [0.5, 0, 0]},
    ]));
    let joints = file.accessor(&[0, 1, 0, 0].repeat(3), 3, 5121, "VEC4");
    let weights = file.floats(&[[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.5, 0.5, 0.0, 0.0]]);
    let unbind = [0.0, -0.5].map(|x| Mat4::from_translation(Vec3::X * x).to_cols_array());
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": file.floats(&unbind)}]);
    let target = file.floats(&[[0.0; 3], [4.0, 0.0, 0.0], [0.0; 3]]);
    file.json["meshes"] = json!([{"weights": [0.25], "primitives": [{
        "attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights},
        "targets": [{"POSITION": target}],
    }]}]);
    file.json["animations"] = json!([
        clip(&mut file, 2, "rotation", "LINEAR", &QUARTER_TURN),
        clip(&mut file, 0, "weights", "LINEAR", &[[0.0], [1.0]]),
    ]);
    file
}

#[test]
fn a_mesh_is_morphed_then_skinned_then_framed() {
    let (mut scene, _) = spawn(&rigged());
    assert_near(corners(&scene)[1], [2.0, 0.0, 1.0]);
    assert_near(posed(&mut scene, 1, 2.0)[1], [3.0, 0.0, 1.0]);
    let expected = [[0.0, 0.0, 1.0], [0.5, 1.5, 1.0], [-0.25, 0.25, 1.0]];
    for (corner, expected) in posed(&mut scene, 0, 3.0).into_iter().zip(expected) {
        assert_near(corner, expected);
    }
    assert_near(scene.bounds().unwrap().max, [0.5, 1.5, 1.0]);
}

#[test]
fn copies_play_apart_once_or_in_a_loop() {
    let (library, mut scene) = (rigged().load(), SceneGraph::new());
    let [once, looping] = [(); 2].map(|()| scene.spawn_model(&library));
    scene.play(once, "weights", Playback::Once).unwrap();
    scene.play(looping, "1", Playback::Loop).unwrap();
    play(&mut scene, 5 * 60);
    snapshot(&mut scene, 1.0);
    assert_near(corners(&scene)[1], [5.0, 0.0, 1.0]);
    assert_eq!([once, looping].map(|model| scene.is_playing(model)), [false, true]);
    scene.remove(once);
    assert_near(corners(&scene)[1], [3.0, 0.0, 1.0]);
    let message = scene.play(looping, "wait", Playback::Once).unwrap_err().to_string();
    assert!(message.contains("nearest: \"weights\""), "{message}");
}

#[test]
fn a_model_that_is_playing_goes_on_from_a_pose() {
    let (mut scene, model) = spawn(&rigged());
    scene.play(model, "rotation", Playback::Loop).unwrap();
    scene.pose(&manager(1), 1, 1.5).unwrap();
    play(&mut scene, 30);
    snapshot(&mut scene, 1.0);
    assert_near(corners(&scene)[1], [3.0, 0.0, 1.0]);
}

#[test]
fn an_animation_that_plays_once_ends_if_it_is_posed_past_its_end() {
    let (mut scene, model) = spawn(&rigged());
    scene.play(model, "weights", Playback::Once).unwrap();
    scene.pose(&manager(1), 1, 9.0).unwrap();
    play(&mut scene, 1);
    snapshot(&mut scene, 1.0);
    assert_near(corners(&scene)[1], [5.0, 0.0, 1.0]);
    assert!(!scene.is_playing(model));
}

#[test]
fn animations_that_are_posed_together_play_on_until_the_longest_ends() {
    let mut file = rigged();
    file.json["animations"][0]["samplers"][0]["input"] = json!(file.floats(&[[0.0], [0.5]]));
    let (mut scene, model) = spawn(&file);
    scene.play(model, "weights", Playback::Once).unwrap();
    scene.pose_all(&manager(1), 2.0).unwrap();
    play(&mut scene, 59);
    assert!(scene.is_playing(model));
    play(&mut scene, 1);
    assert!(!scene.is_playing(model));
}

#[test]
fn a_stopped_animation_stays_where_it_is() {
    let (mut scene, model) = spawn(&rigged());
    scene.play(model, "weights", Playback::Loop).unwrap();
    play(&mut scene, 2 * 60);
    scene.stop_playing(model).unwrap();
    play(&mut scene, 30);
    snapshot(&mut scene, 1.0);
    assert_near(corners(&scene)[1], [3.0, 0.0, 1.0]);
}

/// Every vertex follows four joints, so turning just the first joint turns the whole sheet.
#[test]
fn a_mesh_that_takes_several_tasks_follows_its_joints() {
    let mut scene = SceneGraph::new();
    let model = scene.spawn_model(&rigged_sheet(100, 5, 0));
    let shown = |scene: &mut SceneGraph| {
        let list = snapshot(scene, 1.0);
        list.parts.mesh(list.objects().next().unwrap().part()).geometry()
    };
    let at_rest = shown(&mut scene);
    let first_joint = scene.children(model).nth(1).unwrap();
    scene[first_joint].rotate_x(FRAC_PI_2);
    let turned = shown(&mut scene);
    for (&[x, y, _], &position) in at_rest.positions.iter().zip(&turned.positions) {
        assert_near(position.into(), [x, 0.0, y]);
    }
    turned.normals.unwrap().into_iter().for_each(|it| assert_near(it.into(), [0.0, -1.0, 0.0]));
}
