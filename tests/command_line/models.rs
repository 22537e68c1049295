//! Small models whose pictures can be worked out by hand.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

pub const RED: [u8; 3] = [255, 0, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// With these options, every pixel of [`square`]'s picture is [`RED`] or [`BLUE`].
pub const FLAT: &str = "--aa off --background 00f";

/// A triangle that lies flat where Z is up, and faces upward.
pub const FLOOR_STL: &str = "solid floor
facet normal 0 0 1
outer loop
vertex 0 0 0
vertex 2 0 0
vertex 0 2 0
endloop
endfacet
endsolid floor
";

/// A red square from (0, 0) to (1, 1) that faces +Z. Camera 0 shows it in its top right quarter,
/// camera 1 in its bottom left, and camera 2 looks past it.
pub fn square() -> Value {
    let corners: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let buffer = data_uri(&corners);
    let camera = |x: i32| json!({"camera": 0, "translation": [x, x, 5]});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0, "name": "Square"}, camera(0), camera(1), camera(9)],
        "cameras": [{"type": "orthographic", "orthographic": {"ymag": 1, "znear": 1, "zfar": 9}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": buffer}],
    })
}

/// The square in matt grey, with one light that stands 3 in front of it and faces it.
pub fn lit_square(light: Value) -> Value {
    let mut model = square();
    let grey = json!({"baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": 0});
    model["materials"] = json!([{"pbrMetallicRoughness": grey}]);
    model["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    model["nodes"][3] =
        json!({"translation": [0.5, 0.5, 3], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    model
}

/// The square with two animations of a second each: "Left" slides it 1 along -X, "Down" along -Y.
pub fn sliding_square() -> Value {
    let mut model = square();
    let keys = [0., 1., 0., 0., 0., -1., 0., 0., 0., 0., 0., 0., -1., 0.];
    let accessor = |offset: u32, kind: &str| json!({"bufferView": 1, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind});
    for (list, item) in [
        ("buffers", json!({"uri": data_uri(&keys)})),
        ("bufferViews", json!({"buffer": 1, "byteLength": 56})),
        ("accessors", accessor(0, "SCALAR")),
        ("accessors", accessor(8, "VEC3")),
        ("accessors", accessor(32, "VEC3")),
    ] {
        model[list].as_array_mut().unwrap().push(item);
    }
    let animation = |name: &str, output: u32| {
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
        json!({"name": name, "samplers": [{"input": 1, "output": output}], "channels": [channel]})
    };
    model["animations"] = json!([animation("Left", 2), animation("Down", 3)]);
    model
}

fn data_uri(numbers: &[f32]) -> String {
    let bytes: Vec<u8> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    format!("data:application/octet-stream;base64,{}", STANDARD.encode(bytes))
}
