//! Bad files: each gets a message that names its fault.

use cerium_rendering::glam::Mat4;
use serde_json::{Value, json};

use crate::support::*;

/// A file that uses most of the loader.
pub fn rich() -> Gltf {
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

    file.attribute("JOINTS_0", &[[0u8; 4]; 3], UNSIGNED_BYTE, "VEC4");
    file.attribute("WEIGHTS_0", &[[0.25f32; 4]; 3], FLOAT, "VEC4");
    let matrices = file.accessor(&[Mat4::IDENTITY.to_cols_array()], FLOAT, "MAT4");
    file.json["skins"] = json!([{"joints": [0], "inverseBindMatrices": matrices}]);
    file.json["nodes"][1]["skin"] = json!(0);
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    let times = file.accessor(&[0f32, 1.0, 2.0, 0.0, 0.0], FLOAT, "SCALAR");
    file.json["accessors"][times]["byteOffset"] = json!(0);
    file.json["accessors"][times]["count"] = json!(3);
    file.json["animations"] = json!([{
        "samplers": [{"input": times, "output": 0}, {"input": times, "output": times}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}},
            {"sampler": 1, "target": {"node": 1, "path": "weights"}},
        ],
    }]);
    let places = file.accessor(&TRIANGLE, FLOAT, "VEC3");
    let instancing = json!({"attributes": {"SCALE": places, "TRANSLATION": 0}});
    file.json["nodes"][1]["extensions"] = json!({"EXT_mesh_gpu_instancing": instancing});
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
        ("/meshes/0/primitives/0/attributes/POSITION", json!(5), "index 2 is past the 1 vertices"),
        ("/skins/0/joints", json!([0, 1]), "skin 0: it has 2 joints, but 1 matrices"),
        ("/skins/0/joints/0", json!(9), "skin 0: node 9 does not exist"),
        ("/accessors/6/count", json!(2), "its output has 9 numbers, and its keys need 6"),
        ("/accessors/6/byteOffset", json!(8), "input: its times go backwards"),
        ("/accessors/6/count", json!(u32::MAX), "keys in its animations; the limit is"),
        ("/accessors/7/count", json!(2), "TRANSLATION has 3 elements, for 2 instances"),
        ("/accessors/7/count", json!(u32::MAX), "objects after instancing; the limit is"),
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

#[test]
fn morph_targets_and_textures_past_the_limits_are_refused() {
    let mut file = rich();
    let vast = json!({"componentType": FLOAT, "count": 3 << 20, "type": "VEC3"});
    file.json["accessors"].as_array_mut().unwrap().push(vast);
    *file.primitive() =
        json!({"attributes": {"POSITION": 8}, "targets": vec![json!({"POSITION": 8}); 100]});
    file.json["animations"] = json!([]);
    assert_refused(file.load(), "entries in its skins and morph targets; the limit is");

    // The header of a TGA file of 16384 by 16384 pixels, and nothing more.
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 64, 0, 64, 24, 0];
    let mut file = Gltf::textured("");
    let map = |index| json!({"index": index});
    file.json["materials"] = json!([{
        "pbrMetallicRoughness": {"baseColorTexture": map(0), "metallicRoughnessTexture": map(1)},
        "normalTexture": map(2), "occlusionTexture": map(3), "emissiveTexture": map(4),
        "emissiveFactor": [1, 1, 1],
    }]);
    file.json["textures"] = (0..5).map(|image| json!({"source": image})).collect();
    file.json["images"] = json!(vec![json!({"uri": data_uri(&header)}); 5]);
    assert_refused(file.load(), "texels in its textures; the limit is");
}
