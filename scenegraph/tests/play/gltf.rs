//! Writing glTF files, for the tests and for the benchmark of animation.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cerium_rendering::glam::{Mat4, Quat, Vec3};
use cerium_scenegraph::{Library, Random};
use serde_json::{Value, json};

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

/// A square sheet of `side` by `side` vertices, with a skin of `joints` in a chain along it and
/// `targets` morph targets. Its one animation, a second long, moves all of those.
pub fn rigged_sheet(side: usize, joints: usize, targets: usize) -> Library {
    let mut random = Random::new(1);
    let places: Vec<[f32; 3]> = (0..side * side)
        .map(|at| [at % side, at / side, 0].map(|it| it as f32 / side as f32))
        .collect();
    let cells = (0..side * (side - 1)).filter(|at| at % side + 1 < side);
    let corners = cells.flat_map(|at| [0, 1, side, side, 1, side + 1].map(|by| (at + by) as u32));
    let corners: Vec<u32> = corners.collect();

    let link =
        |joint: usize| json!({"translation": [1.0 / joints as f32, 0, 0], "children": [joint + 1]});
    let nodes = [json!({"mesh": 0})].into_iter().chain((1..=joints).map(link)).chain([json!({})]);
    let mut file = Gltf::new(nodes.collect());
    let mut primitive = json!({
        "attributes": {
            "POSITION": file.floats(&places),
            "NORMAL": file.floats(&vec![[0.0, 0.0, 1.0]; places.len()]),
        },
        "indices": file.accessor(bytemuck::cast_slice(&corners), corners.len(), 5125, "SCALAR"),
    });
    let times: Vec<[f32; 1]> = (0..=30).map(|key| [key as f32 / 30.0]).collect();
    let (input, mut samplers, mut channels) = (file.floats(&times), Vec::new(), Vec::new());
    let mut animate = |node: usize, path: &str, output: usize| {
        channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": path}}));
        samplers.push(json!({"input": input, "output": output}));
    };

    if joints > 0 {
        let nearest = |&[x, ..]: &[f32; 3]| {
            [0, 1, 2, 3].map(|next| ((x * joints as f32) as usize + next).min(joints - 1) as u16)
        };
        let nearest: Vec<[u16; 4]> = places.iter().map(nearest).collect();
        let attributes = &mut primitive["attributes"];
        attributes["JOINTS_0"] =
            file.accessor(bytemuck::cast_slice(&nearest), places.len(), 5123, "VEC4").into();
        attributes["WEIGHTS_0"] = file.floats(&vec![[0.4, 0.3, 0.2, 0.1]; places.len()]).into();
        let unbind = |joint| Mat4::from_translation(Vec3::NEG_X * joint as f32 / joints as f32);
        let unbind: Vec<_> = (1..=joints).map(|joint| unbind(joint).to_cols_array()).collect();
        let (chain, unbind) = (Vec::from_iter(1..=joints), file.floats(&unbind));
        file.json["skins"] = json!([{"joints": chain, "inverseBindMatrices": unbind}]);
        file.json["nodes"][0]["skin"] = 0.into();
        for joint in chain {
            let turn = |_| Quat::from_scaled_axis(random.direction() * 0.1).to_array();
            animate(joint, "rotation", file.floats(&Vec::from_iter(times.iter().map(turn))));
        }
    }
    if targets > 0 {
        let mut noise = || {
            let offsets = places.iter().map(|_| (random.direction() * 0.01).to_array());
            file.floats(&Vec::from_iter(offsets))
        };
        let target = |_| json!({"POSITION": noise(), "NORMAL": noise()});
        primitive["targets"] = (0..targets).map(target).collect();
        let weights = (0..times.len() * targets).map(|_| [random.range(0.1..1.0)]);
        animate(0, "weights", file.floats(&Vec::from_iter(weights)));
    }
    file.json["meshes"] = json!([{"primitives": [primitive]}]);
    file.json["animations"] = json!([{"samplers": samplers, "channels": channels}]);
    file.load()
}
