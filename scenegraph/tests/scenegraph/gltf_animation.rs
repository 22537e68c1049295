//! Clips, skins and morph targets, from a file to where they put a triangle.

use std::f32::consts::FRAC_1_SQRT_2;

use cerium_rendering::glam::{Mat4, Vec3};
use cerium_scenegraph::{Library, LoadOptions};
use cerium_taskmanager::{Config, MemoryModel, TaskManager};
use serde_json::json;

use crate::support::*;

/// Gives a file one animation, with keys at 0 and 2 seconds.
fn animate(file: &mut Gltf, node: usize, path: &str, interpolation: &str, output: usize) {
    let input = file.accessor(&[0f32, 2.0], FLOAT, "SCALAR");
    file.json["animations"] = json!([{
        "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
    }]);
}

fn corners_at(library: &Library, seconds: f32) -> Vec<[f32; 3]> {
    let manager = TaskManager::new(Config { workers: 1, memory: MemoryModel::Direct }).unwrap();
    let mut scene = scene(library);
    scene.pose(&manager, 0, seconds).unwrap();
    world_corners(&draw_list(&scene))
}

#[test]
fn each_interpolation_moves_a_node_its_own_way() {
    for (interpolation, keys, x) in [
        ("STEP", &[1f32, 9.0][..], 1.0),
        ("LINEAR", &[1.0, 9.0], 3.0),
        ("CUBICSPLINE", &[0.0, 1.0, 0.0, 0.0, 9.0, 0.0], 2.25),
    ] {
        let mut file = Gltf::triangle();
        let keys: Vec<_> = keys.iter().map(|&x| [x, 0.0, 0.0]).collect();
        let output = file.accessor(&keys, FLOAT, "VEC3");
        animate(&mut file, 0, "translation", interpolation, output);
        assert_near(corners_at(&file.load().unwrap(), 0.5)[0], [x, 0.0, 0.0]);
    }
}

#[test]
fn a_skinned_vertex_follows_its_joints_even_far_from_the_origin() {
    for distance in [0.0, 5_412_345.002] {
        let mut file = Gltf::triangle();
        file.attribute("JOINTS_0", &[[0u8, 1, 0, 0]; 3], UNSIGNED_BYTE, "VEC4");
        let weights = [[255u8, 0, 0, 0], [255, 0, 0, 0], [0, 255, 0, 0]];
        file.attribute("WEIGHTS_0", &weights, UNSIGNED_BYTE, "VEC4")["normalized"] = json!(true);
        let binds = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::X)].map(|it| it.to_cols_array());
        let binds = file.accessor(&binds, FLOAT, "MAT4");
        // The file's order of nodes is not the scene's.
        file.json["scenes"] = json!([{"nodes": [3, 0]}]);
        file.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "translation": [7, 7, 7]},
            {"translation": [1, 0, 0]},
            {"children": [1]},
            {"children": [2], "translation": [distance, 0, 0]},
        ]);
        file.json["skins"] = json!([{"joints": [2, 1], "inverseBindMatrices": binds}]);
        let turns = [[0.0, 0.0, 0.0, 1.0], [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]];
        let output = file.accessor(&turns, FLOAT, "VEC4");
        animate(&mut file, 1, "rotation", "LINEAR", output);

        let library = file.load().unwrap();
        let shift = Vec3::X * (library.origin().x - distance) as f32;
        let corners = corners_at(&library, 2.0);
        assert_near(Vec3::from(corners[1]) + shift, [1.0, 0.0, 0.0]);
        assert_near(Vec3::from(corners[2]) + shift, [0.0, -1.0, 0.0]);
    }
}

#[test]
fn weights_come_from_a_clip_or_the_node_or_the_mesh() {
    let mut file = Gltf::triangle();
    let mut target =
        |offset: [f32; 3]| json!({"POSITION": file.accessor(&[offset; 3], FLOAT, "VEC3")});
    let targets = json!([target([4.0, 0.0, 0.0]), target([0.0, 0.0, 8.0])]);
    file.primitive()["targets"] = targets;
    let output = file.accessor(&[0f32, 0.0, 1.0, 0.5], FLOAT, "SCALAR");
    animate(&mut file, 0, "weights", "LINEAR", output);
    assert_near(corners_at(&file.load().unwrap(), 1.0)[0], [2.0, 0.0, 2.0]);

    let still = |file: &Gltf| {
        let options = LoadOptions { animations: false, ..LoadOptions::default() };
        world_corners(&drawn(load_first_with(&[("model.glb", &file.glb())], options)))[0]
    };
    assert_near(still(&file), [0.0; 3]);
    file.json["meshes"][0]["weights"] = json!([0.25, 0]);
    assert_near(still(&file), [1.0, 0.0, 0.0]);
    file.json["nodes"][0]["weights"] = json!([0, 1]);
    assert_near(still(&file), [0.0, 0.0, 8.0]);
}

#[test]
fn what_cannot_be_animated_gets_a_warning() {
    let mut file = Gltf::triangle();
    animate(&mut file, 0, "pointer", "LINEAR", 0);
    assert_warned(file.load(), "only nodes' transforms and weights are animated");

    let mut file = Gltf::triangle();
    file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {}]);
    file.json["skins"] = json!([{"joints": [1]}]);
    assert_warned(file.load(), "a joint outside the scene");
}

#[test]
fn a_remote_scene_keeps_its_detail_while_a_node_slides() {
    let far = 4_000_000.0;
    for (interpolation, keys) in
        [("LINEAR", &[far, far + 2.0][..]), ("CUBICSPLINE", &[0.0, far, 1.0, 1.0, far + 2.0, 0.0])]
    {
        let mut file = Gltf::triangle();
        file.json["nodes"] =
            json!([{"mesh": 0, "translation": [far, 0, 0], "scale": [0.01, 1, 1]}]);
        let keys: Vec<_> = keys.iter().map(|&x: &f32| [x, 0.0, 0.0]).collect();
        let output = file.accessor(&keys, FLOAT, "VEC3");
        animate(&mut file, 0, "translation", interpolation, output);
        let library = file.load().unwrap();
        let shift = Vec3::X * (library.origin().x - f64::from(far)) as f32;
        assert_near(Vec3::from(corners_at(&library, 0.1)[1]) + shift, [0.11, 0.0, 0.0]);
    }
}
