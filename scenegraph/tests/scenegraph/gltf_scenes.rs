//! Scenes, nodes, cameras and lights.

use std::f32::consts::FRAC_1_SQRT_2;

use cerium_rendering::glam::Vec3;
use cerium_rendering::{Light, LightKind, Projection};
use cerium_scenegraph::LoadOptions;
use serde_json::json;

use crate::support::*;

/// A quarter turn about Y, which takes X to -Z, and -Z to -X.
const QUARTER_TURN: [f32; 4] = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

#[test]
fn a_node_is_scaled_then_turned_then_moved_within_its_parent() {
    let mut file = Gltf::triangle();
    file.json["nodes"] = json!([
        {"matrix": [1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1], "children": [1]},
        {"translation": [0, 1, 0], "rotation": QUARTER_TURN, "scale": [3, 1, 1], "mesh": 0},
    ]);
    let corners = world_corners(&file.draw_list());
    assert_near(corners[0], [10.0, 2.0, 0.0]);
    assert_near(corners[1], [10.0, 2.0, -3.0]);
    assert_near(corners[2], [10.0, 4.0, 0.0]);
}

#[test]
fn the_scene_is_the_default_or_the_first_or_every_node() {
    let mut file = Gltf::triangle();
    let node = |x| json!({"mesh": 0, "translation": [x, 0, 0]});
    file.json["nodes"] = json!([node(1), node(2)]);
    let mut places = |key: &str, value| -> Vec<f32> {
        file.json[key] = value;
        file.draw_list().objects().map(|object| object.transform().translation.x).collect()
    };
    assert_eq!(places("scenes", json!([])), [1.0, 2.0]);
    assert_eq!(places("scenes", json!([{"nodes": [0]}, {"name": "empty"}, {"nodes": [1]}])), [1.0]);
    assert_eq!(places("scene", json!(2)), [2.0]);
}

#[test]
fn cameras_are_counted_depth_first() {
    let mut file = Gltf::triangle();
    file.json["scenes"] = json!([{"nodes": [2, 0]}]);
    file.json["nodes"] = json!([
        {"camera": 0},
        {"camera": 1, "translation": [0, 0, -1]},
        {"children": [1], "translation": [0, 5, 0], "rotation": QUARTER_TURN},
    ]);
    file.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.25}},
        {"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 2, "znear": 0, "zfar": 8}},
    ]);
    let scene = scene(&file.load().unwrap());
    assert_eq!((scene.cameras().len(), scene.camera(2)), (2, None));

    let [first, second] = [0, 1].map(|index| scene.camera(index).unwrap());
    assert_eq!(
        first.projection,
        Projection::Orthographic { half_height: 2.0, near: 0.0, far: 8.0 }
    );
    assert_near(first.pose.translation, [-1.0, 5.0, 0.0]);
    let far = f32::INFINITY;
    assert_eq!(second.projection, Projection::Perspective { y_fov: 0.5, near: 0.25, far });
}

#[test]
fn lights_stand_and_point_as_their_nodes_do() {
    let mut file = Gltf::triangle();
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [
        {"type": "directional", "color": [1, 0.5, 0], "intensity": 4},
        {"type": "point"},
        {"type": "spot", "range": 7, "spot": {"innerConeAngle": 0.25, "outerConeAngle": 0.5}},
    ]}});
    let lamp = |light| json!({"extensions": {"KHR_lights_punctual": {"light": light}}});
    let rig = json!({
        "children": [1, 2, 3],
        "translation": [1, 2, 3], "rotation": QUARTER_TURN, "scale": [2, 2, 2],
    });
    file.json["nodes"] = json!([rig, lamp(0), lamp(1), lamp(2)]);

    let [sun, bulb, spot] = file.draw_list().lights[..] else { panic!("expected three lights") };
    let LightKind::Directional { direction } = sun.kind else { panic!("{sun:?}") };
    assert_near(direction, [-1.0, 0.0, 0.0]);
    assert_near(sun.color, [4.0, 2.0, 0.0]);
    let position = Vec3::new(1.0, 2.0, 3.0);
    assert_eq!(
        bulb,
        Light {
            shadows: true,
            color: Vec3::ONE,
            kind: LightKind::Point { position, range: f32::INFINITY }
        }
    );
    let (range, inner_angle, outer_angle) = (7.0, 0.25, 0.5);
    assert_eq!(spot.kind, LightKind::Spot { position, direction, range, inner_angle, outer_angle });
}

#[test]
fn a_scene_without_lights_gets_the_default_rig() {
    let list = Gltf::triangle().draw_list();
    assert_eq!(list.lights, Light::default_rig(&list.camera, list.look.shading));
}

#[test]
fn another_scene_may_be_chosen() {
    let mut file = Gltf::triangle();
    file.json["scenes"] = json!([{}, {"nodes": [0]}]);
    let load = |scene| {
        load_first_with(
            &[("model.glb", &file.glb())],
            LoadOptions { scene, ..LoadOptions::default() },
        )
    };
    assert!(world_corners(&drawn(load(None))).is_empty());
    assert_eq!(world_corners(&drawn(load(Some(1)))), TRIANGLE);
    assert_refused(load(Some(2)), "scene 2 does not exist");
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut file = Gltf::triangle();
    let attributes = json!({
        "TRANSLATION": file.accessor(&[[0f32; 3], [0.0, 5.0, 0.0]], FLOAT, "VEC3"),
        "ROTATION": file.accessor(&[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN], FLOAT, "VEC4"),
    });
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    let corners = world_corners(&file.draw_list());
    assert_eq!(corners.len(), 6);
    assert_near(corners[1], [2.0, 0.0, 0.0]);
    assert_near(corners[4], [0.0, 10.0, -2.0]);
}

#[test]
fn a_remote_scene_keeps_its_detail_wherever_the_distance_lies() {
    let place = [512_345.001, 5_412_345.002, 300.0];
    let mut file = Gltf::triangle();
    let mut assert_nodes = |nodes, positions: [[f32; 3]; 3]| {
        let accessor = file.attribute("POSITION", &positions, FLOAT, "VEC3");
        accessor["min"] = json!(positions[0]);
        accessor["max"] = json!([positions[1][0], positions[2][1], 0]);
        file.json["nodes"] = nodes;
        assert_millimetre_triangle(file.load());
    };
    let scale = [0.002; 3];
    assert_nodes(json!([{"mesh": 0, "translation": place, "scale": scale}]), TRIANGLE);
    let child =
        json!({"mesh": 0, "translation": place.map(|it| it / 2.0), "scale": [0.001, 0.001, 0.001]});
    assert_nodes(json!([{"children": [1], "scale": [2, 2, 2]}, child]), TRIANGLE);

    let far = TRIANGLE.map(|[x, y, z]| [x + 4096.0, y, z]);
    let back = 4096.0 * f64::from(0.002f32);
    let translation = [place[0] - back, place[1], place[2]];
    assert_nodes(json!([{"mesh": 0, "translation": translation, "scale": scale}]), far);
}
