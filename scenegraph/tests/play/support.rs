//! Small scenes, and ways to play and draw them.

use std::rc::Rc;

use cerium_rendering::glam::{Affine3A, Vec2, Vec3};
use cerium_rendering::{Camera, DrawList, Frame, Material, Projection, Renderer};
use cerium_scenegraph::{Input, Library, SceneGraph, Shape, View};
use cerium_taskmanager::{Config, TaskManager};
use serde_json::json;

pub use crate::gltf::Gltf;

pub const CAMERA: Camera = Camera {
    pose: Affine3A::IDENTITY,
    projection: Projection::Perspective { y_fov: std::f32::consts::FRAC_PI_2, near: 0.1, far: 1e3 },
};

pub fn manager(workers: usize) -> TaskManager {
    TaskManager::new(Config { workers, ..Config::default() }).unwrap()
}

pub fn play(scene: &mut SceneGraph, steps: usize) {
    let manager = manager(1);
    (0..steps).for_each(|_| scene.step(&manager, Input::default()).unwrap());
}

pub fn square() -> Shape {
    Shape::rectangle(Vec2::ONE, Material::default())
}

/// The scene through [`CAMERA`], at a fraction of its latest step.
pub fn snapshot(scene: &mut SceneGraph, fraction: f32) -> DrawList {
    let view = View { fraction, camera: Some(CAMERA), ..View::new(64, 64) };
    scene.snapshot(&manager(1), &view).unwrap()
}

pub fn places(list: &DrawList) -> Vec<Vec3> {
    list.objects().map(|object| object.transform().translation.into()).collect()
}

/// The rows of a picture of the scene.
pub fn picture(scene: &mut SceneGraph, view: &View) -> Vec<Vec<[u8; 4]>> {
    let manager = Rc::new(manager(1));
    let list = scene.snapshot(&manager, view).unwrap();
    let mut frame = Frame::new(view.size[0], view.size[1]).unwrap();
    Renderer::new(manager, Default::default()).unwrap().draw(&list, &mut frame).unwrap();
    frame.pixels().as_chunks().0.chunks(view.size[0] as usize).map(<[_]>::to_vec).collect()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-4), "{found} is not {expected:?}");
}

/// A library with a root for each name.
pub fn named(names: &[&str]) -> Library {
    Gltf::new(names.iter().map(|name| json!({"name": name, "mesh": 0})).collect()).load()
}
