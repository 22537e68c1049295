//! Bad files: each gets a message that names its fault, and none panics.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::support::*;

/// A file that uses most of the loader.
fn rich() -> Gltf {
    let mut file = Gltf::textured(&data_uri(&png(2, 2)));
    file.primitive()["indices"] = json!(file.accessor(&[0u8, 1, 2], UNSIGNED_BYTE, "SCALAR"));
    file.primitive()["mode"] = json!(4);
    let indices = json!({"bufferView": 2, "byteOffset": 0, "componentType": UNSIGNED_BYTE});
    file.json["accessors"][0]["sparse"] =
        json!({"count": 2, "indices": indices, "values": {"bufferView": 0}});
    file.json["accessors"][0]["byteOffset"] = json!(0);
    file.json["bufferViews"][0]["byteStride"] = json!(12);
    file.json["cameras"] = json!([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]);
    file.json["nodes"] = json!([{"children": [1], "camera": 0}, {"mesh": 0, "scale": [1, 1, 1]}]);
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit"]);
    file
}

fn rich_with(pointer: &str, value: Value) -> Gltf {
    let mut file = rich();
    *file.json.pointer_mut(pointer).unwrap() = value;
    file
}

#[test]
fn each_fault_is_named() {
    rich().load().unwrap();
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "glTF \"1.0\""),
        ("/extensionsRequired/0", json!("KHR_texture_basisu"), "KHR_texture_basisu"),
        ("/nodes/0/children/0", json!(0), "node 0 is its own ancestor"),
        (
            "/nodes/0/children",
            json!([1, 1]),
            "node 1 is its own ancestor, or is in the scene twice",
        ),
        ("/nodes/0/children/0", json!(9), "node 9 does not exist"),
        ("/nodes/1/mesh", json!(9), "mesh 9 does not exist"),
        ("/nodes/1/mesh", json!("nine"), "not valid glTF"),
        ("/nodes/1/scale/0", json!(1e39), "node 1: its transform"),
        ("/cameras/0/perspective/yfov", json!(45), "camera 0: yfov is 45"),
        ("/meshes/0/primitives/0/mode", json!(7), "primitive 0: unknown mode 7"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "accessor 9 does not exist"),
        ("/meshes/0/primitives/0/material", json!(9), "material 9 does not exist"),
        ("/accessors/0/count", json!(4), "accessor 0: it runs past the end of bufferView 0"),
        ("/accessors/0/count", json!(2), "index 2 is past the 2 vertices"),
        ("/accessors/0/type", json!("VEC2"), "its type is \"VEC2\", not VEC3"),
        ("/accessors/0/sparse/indices/bufferView", json!(0), "sparse: its indices do not increase"),
        ("/accessors/1/count", json!(2), "TEXCOORD_0 has 2 elements, but POSITION has 3"),
        ("/accessors/2/componentType", json!(BYTE), "not unsigned"),
        ("/accessors/2/count", json!(u32::MAX), "triangles in its meshes; the limit is"),
        ("/bufferViews/0/byteStride", json!(4), "overlap"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of buffer 0"),
        ("/images/0/uri", json!(data_uri(b"words")), "image 0: not a PNG"),
        ("/images/0/uri", json!(data_uri(&png(8, 8)[..45])), "image 0: damaged image"),
        ("/images/0/uri", json!(data_uri(&png(16385, 1))), "16385x1; the limit is 16384"),
    ] {
        assert_refused(rich_with(pointer, value).load(), cause);
    }
}

#[test]
fn instancing_past_the_limit_is_refused() {
    let mut file = Gltf::triangle();
    file.json["meshes"][0]["primitives"] = json!(vec![file.primitive().clone(); 5000]);
    file.json["nodes"] = json!(vec![json!({"mesh": 0}); 5000]);
    file.json["scenes"] = json!([]);
    assert_refused(file.load(), "25000000 objects after instancing");
}

#[test]
fn a_glb_cut_anywhere_is_refused() {
    let glb = Gltf::triangle().glb();
    assert_refused(load("model.glb", []), "the file is empty");
    for length in 4..glb.len() {
        assert_refused(load("model.glb", &glb[..length]), "cut short");
    }
}

/// The JSON pointer of every number in `value`.
fn numbers(value: &Value, pointer: &str) -> Vec<String> {
    let inside = |key: &dyn std::fmt::Display, value| numbers(value, &format!("{pointer}/{key}"));
    match value {
        Value::Number(_) => vec![pointer.to_owned()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(at, item)| inside(&at, item)).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, field)| inside(key, field)).collect()
        }
        _ => Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn no_numbers_cause_a_panic(
        changes in prop::collection::vec(
            (any::<Index>(), select(vec![0, 1, 2, 3, 5, 6, 5121, 5126, u32::MAX.into(), u64::MAX])),
            1..4,
        ),
    ) {
        let mut file = rich();
        let pointers = numbers(&file.json, "");
        for (place, number) in changes {
            *file.json.pointer_mut(place.get::<String>(&pointers)).unwrap() = json!(number);
        }
        match file.load() {
            Ok(library) => prop_assert!(draw_list(&scene(&library)).objects().count() <= 1),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
