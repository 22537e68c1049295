//! Metal, roughness, glass, and where maps lie.

use cerium_rendering::glam::{Affine2, Vec2};
use cerium_rendering::{AlphaMode, DrawList, Encoding, Map, Material};
use serde_json::{Value, json};

use crate::support::*;

const SECOND: [[f32; 2]; 3] = [[0.5, 0.0], [0.0, 0.25], [1.0, 1.0]];

fn with_material(source: Value) -> Gltf {
    let mut file = Gltf::textured(&data_uri(&png(2, 2)));
    file.attribute("TEXCOORD_1", &SECOND, FLOAT, "VEC2");
    file.json["materials"] = json!([source]);
    file
}

fn read(source: Value) -> Material {
    material(&with_material(source).draw_list(), 0).clone()
}

fn transformed(transform: Value) -> Value {
    json!({"index": 0, "extensions": {"KHR_texture_transform": transform}})
}

/// Where in its image a map is read at the triangle's second corner.
fn place(list: &DrawList, map: &Option<Map>) -> [f32; 3] {
    let (geometry, map) = (geometry(list, 0), map.as_ref().unwrap());
    let uvs = if map.second_uvs { &geometry.second_uvs } else { &geometry.uvs };
    let uv = corners(&geometry, uvs.as_ref().unwrap())[1];
    map.transform.transform_point2(Vec2::from(uv)).extend(0.0).into()
}

#[test]
fn the_default_material_is_rough_metal() {
    let list = Gltf::triangle().draw_list();
    assert_eq!((material(&list, 0).metallic, material(&list, 0).roughness), (1.0, 1.0));
}

#[test]
fn factors_and_maps_are_read_each_in_its_encoding() {
    let map = json!({"index": 0});
    let found = read(json!({
        "pbrMetallicRoughness":
            {"metallicFactor": 0.25, "roughnessFactor": 0.5, "metallicRoughnessTexture": map},
        "normalTexture": {"index": 0, "scale": 2},
        "occlusionTexture": {"index": 0, "strength": 0.75},
        "emissiveTexture": map,
        "emissiveFactor": [1, 0.5, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 8}},
    }));
    assert_eq!((found.metallic, found.roughness, found.emissive), (0.25, 0.5, [8.0, 4.0, 0.0]));
    assert_eq!((found.normal_scale, found.occlusion_strength), (2.0, 0.75));
    let data = [found.metallic_roughness_map, found.normal_map, found.occlusion_map];
    assert_eq!(data.map(|map| map.unwrap().texture.encoding()), [Encoding::Linear; 3]);
    assert_eq!(found.emissive_map.unwrap().texture.encoding(), Encoding::Srgb);
}

#[test]
fn each_map_lies_where_its_own_set_and_transform_put_it() {
    let base = transformed(json!({"scale": [3, 3], "offset": [1, 0]}));
    let file = with_material(json!({
        "pbrMetallicRoughness": {"baseColorTexture": base, "metallicRoughnessTexture": base},
        "normalTexture": transformed(json!({"scale": [2, 2], "offset": [0, 7]})),
        "occlusionTexture": transformed(json!({"texCoord": 1, "scale": [4, 4]})),
        "emissiveTexture": {"index": 0, "texCoord": 1},
        "emissiveFactor": [1, 1, 1],
    }));
    let list = file.draw_list();
    let found = material(&list, 0);
    assert_eq!(found.metallic_roughness_map.as_ref().unwrap().transform, Affine2::IDENTITY);
    assert_near(place(&list, &found.metallic_roughness_map), [4.0, 0.0, 0.0]);
    assert_near(place(&list, &found.normal_map), [2.0, 7.0, 0.0]);
    assert_near(place(&list, &found.occlusion_map), [0.0, 1.0, 0.0]);
    assert_near(place(&list, &found.emissive_map), [0.0, 0.25, 0.0]);
}

#[test]
fn a_lost_map_leaves_neither_a_lamp_nor_a_mirror() {
    let mut file = with_material(json!({
        "pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}},
        "emissiveTexture": {"index": 0},
        "emissiveFactor": [1, 1, 1],
    }));
    file.json["images"][0]["uri"] = json!("gone.png");
    let list = file.draw_list();
    assert_eq!((material(&list, 0).metallic, material(&list, 0).emissive), (0.0, [0.0; 3]));
}

#[test]
fn glass_is_blended_and_metal_lets_nothing_through() {
    let transmissive = |metallic: f32| {
        read(json!({
            "pbrMetallicRoughness": {"metallicFactor": metallic, "roughnessFactor": 0},
            "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}},
        }))
    };
    let glass = transmissive(0.0);
    assert!(glass.alpha == AlphaMode::Blend && glass.color[3] < 0.2 && glass.glassiness == 1.0);
    assert_eq!(transmissive(1.0).alpha, AlphaMode::Opaque);
}

#[test]
fn specular_and_glossiness_become_metal_and_roughness() {
    let convert = |diffuse: [f32; 4], specular: [f32; 3]| {
        let source =
            json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75});
        let found = read(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": source}}));
        (found.color, found.metallic, found.roughness)
    };
    let gold = [1.0, 0.75, 0.25, 1.0];
    assert_eq!(convert([0.0, 0.0, 0.0, 1.0], [1.0, 0.75, 0.25]), (gold, 1.0, 0.25));
    assert_eq!(convert(gold, [0.04; 3]), (gold, 0.0, 0.25));
}
