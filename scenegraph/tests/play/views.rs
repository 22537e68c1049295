//! Framing, cameras, billboards and levels of detail.

use std::sync::Arc;

use cerium_rendering::glam::{Vec2, Vec3, Vec3Swizzles};
use cerium_rendering::{Camera, Projection};
use cerium_scenegraph::{Fit, Framing, SceneGraph, Shape, View};
use serde_json::json;

use crate::support::*;

/// How far towards the frame's edge the scene's vertices reach.
fn reach(scene: &SceneGraph, camera: Camera, aspect_ratio: f32) -> f32 {
    let list = scene.draw_list(&manager(1), camera).unwrap();
    let reach_of = |point: Vec3| {
        let seen = camera.pose.inverse().transform_point3(point);
        let [near, far] = camera.projection.depth_range();
        assert!((near..far).contains(&-seen.z));
        let half_height = match camera.projection {
            Projection::Perspective { y_fov, .. } => (y_fov / 2.0).tan() * -seen.z,
            Projection::Orthographic { half_height, .. } => half_height,
            Projection::Pinhole { .. } => unreachable!(),
        };
        (seen.xy() / Vec2::new(aspect_ratio, 1.0) / half_height).abs().max_element()
    };
    let points = list.objects().flat_map(|object| {
        list.parts.mesh(object.part()).positions().map(|at| object.transform().transform_point3(at))
    });
    points.map(reach_of).fold(0.0, f32::max)
}

#[test]
fn any_framing_fills_nine_tenths_of_the_frame() {
    let mut scene = SceneGraph::new();
    for at in [[5.0, 0.0, 1.0], [9.0, 2.0, 0.0], [6.0, -1.0, 4.0]] {
        let node = scene.add_shape(&square());
        scene[node].place(at.into());
    }
    for (y_fov, up, turntable) in [
        (Some(0.3), Vec3::Z, false),
        (None, Vec3::NEG_Y, false),
        (Some(0.5), Vec3::Y, true),
        (None, Vec3::Z, true),
    ] {
        let framing =
            Framing { aspect_ratio: 1.5, azimuth: 2.0, elevation: -0.4, up, y_fov, turntable };
        let mut fit = Fit::new(framing);
        let back = Vec3::from(fit.include(&scene).camera().unwrap().pose.z_axis);
        assert!((back.dot(up) - (-0.4f32).sin()).abs() < 1e-5);
        let cameras =
            (0..if turntable { 360 } else { 1 }).map(|it| fit.turned((it as f32).to_radians()));
        let reach = cameras.map(|it| reach(&scene, it.unwrap(), 1.5)).fold(0.0, f32::max);
        assert!((reach - 0.9).abs() < 2e-3, "{reach} for {framing:?}");
    }
}

#[test]
fn a_game_is_seen_through_its_camera_or_else_a_steady_one() {
    let (mut scene, manager) = (SceneGraph::new(), manager(1));
    let camera =
        |scene: &mut SceneGraph| scene.snapshot(&manager, &View::new(50, 100)).unwrap().camera;
    let node = scene.add_shape(&square());
    let automatic = camera(&mut scene);
    assert!((0.5..1.0).contains(&reach(&scene, automatic, 0.5)));
    scene[node].translate(Vec3::X);
    assert_eq!(camera(&mut scene), automatic);

    scene.add_camera(CAMERA.projection);
    assert_eq!(camera(&mut scene), CAMERA);
    scene.min_aspect_ratio = 1.0;
    scene[node].place(Vec3::new(0.5, 0.0, -1.0));
    let widened = camera(&mut scene);
    assert!((reach(&scene, widened, 0.5) - 1.0).abs() < 1e-5);
    assert!(scene.set_active_camera(node).is_err());
}

#[test]
fn a_camera_has_its_nodes_name_or_else_its_own() {
    let mut file = Gltf::new(json!([{"camera": 0, "mesh": 0}, {"camera": 0, "name": "Crane"}]));
    let lens = json!({"yfov": 1.0, "znear": 0.1});
    file.json["cameras"] = json!([{"name": "Wide", "type": "perspective", "perspective": lens}]);
    let mut scene = SceneGraph::new();
    scene.spawn_all(&file.load());
    assert_eq!([0, 1, 2].map(|it| scene.camera_name(it)), [Some("Wide"), Some("Crane"), None]);
}

#[test]
fn detail_follows_the_size_on_screen() {
    let (fine, coarse) = (square(), square());
    let shape =
        fine.clone().with_detail_below(0.01, &Shape::default()).with_detail_below(0.1, &coarse);
    let mut scene = SceneGraph::new();
    let node = scene.add_shape(&shape);
    // The diagonal is 1.414, and the frame is twice as high as it is far.
    for (distance, expected) in [(7.0, Some(&fine)), (7.1, Some(&coarse)), (71.0, None)] {
        scene[node].place(Vec3::NEG_Z * distance);
        let list = snapshot(&mut scene, 1.0);
        let mesh = list.objects().next().map(|object| Arc::as_ptr(list.parts.mesh(object.part())));
        assert_eq!(mesh, expected.map(|shape| Arc::as_ptr(&shape.parts()[0].0)));
    }
}

#[test]
fn a_billboard_faces_the_camera_and_keeps_its_size() {
    let mut scene = SceneGraph::new();
    let (node, camera) = (scene.add_shape(&square()), scene.add_camera(CAMERA.projection));
    scene[node].faces_camera = true;
    scene[node].set_scale(Vec3::splat(3.0));
    scene[camera].place(Vec3::X * 5.0).look_at(Vec3::ZERO, Vec3::Y);
    let list = scene.snapshot(&manager(1), &View::new(8, 8)).unwrap();
    assert_near(list.objects().next().unwrap().transform().z_axis.into(), [3.0, 0.0, 0.0]);
}
