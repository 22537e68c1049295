//! Small scenes, and ways to play and draw them.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cerium_rendering::glam::{Affine3A, Vec2, Vec3};
use cerium_rendering::{Camera, DrawList, Frame, Material, Projection, Renderer};
use cerium_scenegraph::{Input, Library, SceneGraph, Shape, View};
use cerium_taskmanager::{Config, TaskManager};
use serde_json::{Value, json};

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

/// A glTF file whose accessor 0 is a triangle's positions.
pub struct Gltf {
    pub json: Value,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let mut file = Self {
            json: json!({
                "asset": {"version": "2.0"},
                "nodes": nodes,
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "accessors": [], "bufferViews": [], "buffers": [],
            }),
        };
        file.floats(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        file
    }

    /// A root for each name.
    pub fn named(names: &[&str]) -> Library {
        Self::new(names.iter().map(|name| json!({"name": name, "mesh": 0})).collect()).load()
    }

    pub fn floats<const N: usize>(&mut self, data: &[[f32; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR",
            3 => "VEC3",
            4 => "VEC4",
            _ => "MAT4",
        };
        self.accessor(bytemuck::cast_slice(data), data.len(), 5126, kind)
    }

    pub fn accessor(&mut self, bytes: &[u8], count: usize, component: u32, kind: &str) -> usize {
        let index = self.json["buffers"].as_array().unwrap().len();
        let uri = format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes));
        let accessor =
            json!({"bufferView": index, "componentType": component, "count": count, "type": kind});
        for (table, entry) in [
            ("buffers", json!({"uri": uri, "byteLength": bytes.len()})),
            ("bufferViews", json!({"buffer": index, "byteLength": bytes.len()})),
            ("accessors", accessor),
        ] {
            self.json[table].as_array_mut().unwrap().push(entry);
        }
        index
    }

    pub fn load(&self) -> Library {
        Library::from_bytes("model.gltf", self.json.to_string().as_bytes()).unwrap()
    }
}
