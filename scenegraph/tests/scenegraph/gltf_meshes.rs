//! Accessors, primitives and materials.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use cerium_rendering::{AlphaMode, Filter, Mipmap, Sampler, Wrap};
use serde_json::json;

use crate::support::*;

const FIVE_POINTS: [[f32; 3]; 5] =
    [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 2.0, 1.0]];

fn five_points() -> Gltf {
    let mut file = Gltf::triangle();
    file.attribute("POSITION", &FIVE_POINTS, FLOAT, "VEC3");
    file
}

#[test]
fn indices_of_every_width_pick_the_same_vertices() {
    let mut file = five_points();
    for accessor in [
        file.accessor(&[4u8, 1, 3], UNSIGNED_BYTE, "SCALAR"),
        file.accessor(&[4u16, 1, 3], UNSIGNED_SHORT, "SCALAR"),
        file.accessor(&[4u32, 1, 3], UNSIGNED_INT, "SCALAR"),
    ] {
        file.primitive()["indices"] = json!(accessor);
        assert_eq!(world_corners(&file.draw_list()), [4, 1, 3].map(|at| FIVE_POINTS[at]));
    }
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, expected) in [(5, [0, 1, 2, 1, 3, 2, 2, 3, 4]), (6, [1, 2, 0, 2, 3, 0, 3, 4, 0])] {
        let mut file = five_points();
        file.primitive()["mode"] = json!(mode);
        assert_eq!(world_corners(&file.draw_list()), expected.map(|at| FIVE_POINTS[at]));
    }
}

#[test]
fn interleaved_attributes_are_pulled_apart() {
    let mut file = Gltf::triangle();
    let vertices = TRIANGLE.map(|[x, y, z]| [9.0, 0.0, 1.0, 0.0, x, y, z]);
    let view = file.view(&vertices);
    file.json["bufferViews"][view]["byteStride"] = json!(28);
    let at = |offset| {
        json!({
            "bufferView": view, "byteOffset": offset,
            "componentType": FLOAT, "count": 3, "type": "VEC3",
        })
    };
    file.json["accessors"] = json!([at(16), at(4)]);
    file.primitive()["attributes"]["NORMAL"] = json!(1);

    let list = file.draw_list();
    assert_eq!(world_corners(&list), TRIANGLE);
    assert_eq!(geometry(&list, 0).normals.unwrap(), [[0.0, 1.0, 0.0]; 3]);
}

#[test]
fn sparse_values_replace_the_base_or_zeros() {
    let mut file = Gltf::triangle();
    let (indices, values) =
        (file.view(&[0u16, 2]), file.view(&[[5f32, 5.0, 5.0], [7.0, 8.0, 9.0]]));
    file.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": {"bufferView": indices, "componentType": UNSIGNED_SHORT},
        "values": {"bufferView": values},
    });
    assert_eq!(world_corners(&file.draw_list()), [[5.0; 3], TRIANGLE[1], [7.0, 8.0, 9.0]]);
    file.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(world_corners(&file.draw_list()), [[5.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]);
}

#[test]
fn integers_are_scaled_only_if_normalised() {
    let mut file = Gltf::triangle();
    file.attribute("POSITION", &[[-300i16, 0, 0], [2, 0, 0], [0, 7, 0]], SHORT, "VEC3");
    assert_eq!(
        world_corners(&file.draw_list()),
        [[-300.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 7.0, 0.0]]
    );

    let bytes = [[-128i8, 0, 0], [127, 0, 0], [0, -127, 0]];
    file.attribute("POSITION", &bytes, BYTE, "VEC3")["normalized"] = json!(true);
    assert_eq!(
        world_corners(&file.draw_list()),
        [[-1.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]
    );
}

#[test]
fn vertex_colours_may_lack_alpha() {
    let colors = |file: &Gltf| geometry(&file.draw_list(), 0).colors.unwrap();
    let mut file = Gltf::triangle();
    file.attribute("COLOR_0", &[[255u8, 0, 51]; 3], UNSIGNED_BYTE, "VEC3")["normalized"] =
        json!(true);
    assert_eq!(colors(&file), [[1.0, 0.0, 0.2, 1.0]; 3]);
    let shorts = [[0u16, 65535, 0, 13107]; 3];
    file.attribute("COLOR_0", &shorts, UNSIGNED_SHORT, "VEC4")["normalized"] = json!(true);
    assert_eq!(colors(&file), [[0.0, 1.0, 0.0, 0.2]; 3]);
}

#[test]
fn the_base_colour_chooses_and_transforms_its_coordinates() {
    let mut file = Gltf::textured(&data_uri(&png(1, 1)));
    file.attribute("TEXCOORD_1", &[[1f32, 0.0], [0.0, 1.0], [1.0, 1.0]], FLOAT, "VEC2");
    let mut assert_uvs = |texture, expected: [[f32; 2]; 3]| {
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        let geometry = geometry(&file.draw_list(), 0);
        for ([u, v], [x, y]) in
            corners(&geometry, geometry.uvs.as_ref().unwrap()).into_iter().zip(expected)
        {
            assert_near([u, v, 0.0], [x, y, 0.0]);
        }
    };
    assert_uvs(json!({"index": 0, "texCoord": 1}), [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);

    // A quarter turn takes "right" to "up", which is -v.
    let transform =
        json!({"texCoord": 1, "scale": [2, 3], "rotation": FRAC_PI_2, "offset": [1, 0]});
    let texture = json!({"index": 0, "extensions": {"KHR_texture_transform": transform}});
    assert_uvs(texture, [[1.0, -2.0], [4.0, 0.0], [4.0, -2.0]]);
}

#[test]
fn materials_are_read_with_their_defaults() {
    let mut file = Gltf::triangle();
    let mut read = |source| {
        file.json["materials"] = json!([source]);
        file.primitive()["material"] = json!(0);
        let list = file.draw_list();
        let material = material(&list, 0);
        (material.color, material.alpha, material.two_sided, material.unlit)
    };
    assert_eq!(read(json!({})), ([1.0; 4], AlphaMode::Opaque, false, false));
    assert_eq!(read(json!({"alphaMode": "MASK"})).1, AlphaMode::Mask { cutoff: 0.5 });
    assert_eq!(
        read(json!({"alphaMode": "MASK", "alphaCutoff": 0.25})).1,
        AlphaMode::Mask { cutoff: 0.25 }
    );
    let everything = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.2, 0.3, 0.4]},
        "alphaMode": "BLEND",
        "doubleSided": true,
        "extensions": {"KHR_materials_unlit": {}},
    });
    assert_eq!(read(everything), ([0.1, 0.2, 0.3, 0.4], AlphaMode::Blend, true, true));
}

#[test]
fn textures_are_shared_only_if_sampled_alike() {
    let mut file = Gltf::textured(&data_uri(&png(3, 5)));
    file.json["samplers"] =
        json!([{"magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648}, {}]);
    file.json["textures"] =
        json!([{"source": 0, "sampler": 0}, {"source": 0, "sampler": 1}, {"source": 0}]);
    let attributes = file.primitive()["attributes"].clone();
    let each = |entry: &dyn Fn(usize) -> _| json!([entry(0), entry(1), entry(2)]);
    file.json["materials"] =
        each(&|at| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": at}}}));
    file.json["meshes"][0]["primitives"] =
        each(&|at| json!({"attributes": attributes, "material": at}));

    let list = file.draw_list();
    let [first, second, third] = [0, 1, 2].map(|at| material(&list, at).texture.clone().unwrap());
    let (magnify, minify, wrap) = (Filter::Nearest, Filter::Linear, [Wrap::Clamp, Wrap::Mirror]);
    assert_eq!(first.sampler(), Sampler { magnify, minify, mipmap: Mipmap::Nearest, wrap });
    assert_eq!((first.size(), second.sampler()), ([3, 5], Sampler::default()));
    assert!(Arc::ptr_eq(&second, &third));
}

#[test]
fn a_vertex_that_is_not_finite_gets_a_warning() {
    let mut file = Gltf::triangle();
    file.attribute("POSITION", &[TRIANGLE[0], TRIANGLE[1], [f32::NAN; 3]], FLOAT, "VEC3");
    assert_warned(file.load(), "not finite is not drawn (vertices affected: 1)");
}

#[test]
fn each_omission_gets_its_own_warning() {
    let mut file = Gltf::textured("unread.png");
    let pair = file.accessor(&[0u8, 1], UNSIGNED_BYTE, "SCALAR");
    file.json["meshes"][0]["primitives"] = json!([
        {"attributes": {}},
        {"attributes": {"NORMAL": 0}},
        {"attributes": {"POSITION": 0}, "indices": pair},
        {"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "material": 0},
    ]);
    assert_eq!(world_corners(&file.draw_list()), TRIANGLE);
    let expected = [
        "a primitive without POSITION is not drawn (primitives affected: 2)",
        "a primitive of too few vertices is not drawn (primitives affected: 1)",
        "a texture is left out where its TEXCOORD set is missing (uses affected: 1)",
    ];
    assert_eq!(file.load().unwrap().warnings(), expected);
}

#[test]
fn a_specular_glossiness_material_shows_its_diffuse_colour() {
    const EXTENSION: &str = "KHR_materials_pbrSpecularGlossiness";
    let mut file = Gltf::textured(&data_uri(&png(4, 2)));
    let diffuse = json!({"diffuseFactor": [0.5, 0.25, 1, 0.75], "diffuseTexture": {"index": 0}});
    file.json["extensionsRequired"] = json!([EXTENSION]);
    file.json["materials"] = json!([{
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "extensions": {EXTENSION: diffuse},
    }]);
    let list = file.draw_list();
    assert_eq!(material(&list, 0).color, [0.5, 0.25, 1.0, 0.75]);
    assert_eq!(material(&list, 0).texture.as_ref().unwrap().size(), [4, 2]);
}

#[test]
fn points_and_lines_of_every_mode_are_joined() {
    let list = |mode: u32| {
        let mut file = five_points();
        file.primitive()["mode"] = json!(mode);
        file.draw_list()
    };
    assert_eq!(point_places(&geometry(&list(0), 0)), FIVE_POINTS);
    let strip = [0, 1, 1, 2, 2, 3, 3, 4];
    for (mode, ends) in
        [(1, vec![0, 1, 2, 3]), (2, [&strip[..], &[4, 0]].concat()), (3, strip.into())]
    {
        let expected: Vec<_> = ends.into_iter().map(|at| FIVE_POINTS[at]).collect();
        assert_eq!(line_ends(&geometry(&list(mode), 0)), expected);
    }
}
