//! Every loader, and animation, give the same bits on every machine.

use cerium_scenegraph::{Library, Result};
use cerium_taskmanager::{Config, MemoryModel, TaskManager};
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::support::*;
use crate::{compression, images, stl};

/// A crumpled sheet has this many vertices along each side. Some of its folds are creases.
const SIDE: u32 = 9;

fn sheet() -> (Vec<[f32; 3]>, Vec<[u32; 4]>) {
    let grid = |side: u32| (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)));
    let height = |x: u32, y: u32| ((x * x + 3 * x * y) % 11 * y) as f32 / 97.0;
    let positions = grid(SIDE).map(|(x, y)| [x as f32 / 3.0, y as f32 / 7.0, height(x, y)]);
    let squares = grid(SIDE - 1).map(|(x, y)| [0, 1, SIDE + 1, SIDE].map(|it| y * SIDE + x + it));
    (positions.collect(), squares.collect())
}

/// FNV-1a of every corner's attributes, each object's transform, and each material's numbers and
/// texels, a third of a second into the first animation.
fn hash(library: Result<Library>) -> u64 {
    let library = library.unwrap();
    let mut scene = scene(&library);
    if library.animations().len() > 0 {
        let manager = TaskManager::new(Config { workers: 2, memory: MemoryModel::Direct });
        scene.pose(&manager.unwrap(), 0, 1.0 / 3.0).unwrap();
    }
    let (list, mut numbers, mut bytes) = (draw_list(&scene), Vec::new(), Vec::new());
    numbers.extend(world_corners(&list).into_flattened());
    assert!(!numbers.is_empty());
    for object in 0..list.objects().count() {
        let (geometry, material) = (geometry(&list, object), material(&list, object));
        numbers.extend(geometry.normals.iter().flat_map(|it| corners(&geometry, it)).flatten());
        numbers.extend(geometry.uvs.iter().flat_map(|it| corners(&geometry, it)).flatten());
        numbers.extend(geometry.colors.iter().flat_map(|it| corners(&geometry, it)).flatten());
        numbers.extend(material.color.into_iter().chain([material.metallic, material.roughness]));
        bytes.extend(material.texture.iter().flat_map(|it| it.tapestries()).flat_map(|it| it.1));
    }
    bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
    let add = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, add)
}

#[track_caller]
fn assert_pinned(libraries: impl IntoIterator<Item = Result<Library>>, pinned: &[u64]) {
    let found: Vec<u64> = libraries.into_iter().map(hash).collect();
    assert!(found == pinned, "found {found:#018x?}");
}

#[test]
fn each_format_of_polygons() {
    let (positions, squares) = sheet();
    let point = |&[x, y, z]: &[f32; 3]| format!("{x} {y} {z}");
    let vertices = |start: &str| -> String {
        let row = |(at, it)| format!("{start}{} {} 90 200\n", point(it), 3 * at);
        positions.iter().enumerate().map(row).collect()
    };
    let faces = |start: &str, first: u32| -> String {
        let row = |[a, b, c, d]: [u32; 4]| format!("{start} {a} {b} {c} {d}\n");
        squares.iter().map(|square| row(square.map(|index| index + first))).collect()
    };
    let obj = format!("{}usemtl a\n{}f 1 3 11 21 19\n", vertices("v "), faces("f", 1));
    let ply = format!(
        "ply\nformat ascii 1.0\nelement vertex 81\nproperty float x\nproperty float y\n\
         property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n\
         element face 64\nproperty list uchar int vertex_indices\nend_header\n{}{}",
        vertices(""),
        faces("4", 0)
    );
    let facet = |square: &[u32; 4]| {
        let vertices = square.map(|at| format!("vertex {}\n", point(&positions[at as usize])));
        format!("facet\n{}endfacet\n", vertices.concat())
    };
    let text_stl = format!("solid\n{}endsolid", String::from_iter(squares.iter().map(facet)));
    let mtl = b"newmtl a\nKd 0.3 0.6 0.9\nNs 77\n";
    assert_pinned(
        [
            load_first(&[("model.obj", obj.as_bytes()), ("model.mtl", mtl)]),
            load("model.ply", ply),
            load("model.stl", text_stl),
            load("model.stl", stl::binary(b"", 2, &[0x9234, 0xfedc])),
            load("model.xml", include_bytes!("../../../models/universe.xml")),
        ],
        &[
            0x9a26_c708_27ce_bfef,
            0x20aa_22bc_c0e0_b6a7,
            0xa7b8_9326_b025_8632,
            0xb97d_7793_58bd_de26,
            0xfbd3_e53b_bcde_b8ab,
        ],
    );
}

#[test]
fn each_compression() {
    let saddles = compression::SADDLES.iter().map(|file| load("model.glb", file));
    assert_pinned(saddles, &[0x7395_ae9c_efb2_4ce4, 0x67b0_3c18_e85d_5f91, 0x0b0c_a2db_00b2_6165]);
}

#[test]
fn each_kind_of_image() {
    let noise =
        RgbImage::from_fn(37, 22, |x, y| Rgb([x * y * 97, x * 83, y * 7].map(|it| it as u8)));
    let written = [ImageFormat::Png, ImageFormat::Jpeg].map(|it| encode(noise.clone(), it));
    let files = written.iter().map(Vec::as_slice).chain(images::SAMPLES.iter().copied());
    assert_pinned(
        files.map(images::with_image),
        &[
            0x8d27_69c1_a8d1_b653,
            0xe52d_9bd4_6e0a_bb11,
            0x87cd_cdd7_adb7_2127,
            0x87cd_cdd7_adb7_2127,
            0x396b_28ae_d3fd_b342,
            0xefdd_56b0_583f_bf6a,
        ],
    );
}

#[test]
fn a_skin_and_a_morph_target_under_each_interpolation() {
    let (positions, squares) = sheet();
    let animated = |interpolation: &str| {
        let mut file = Gltf::triangle();
        let indices: Vec<u32> =
            squares.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).collect();
        let weights: Vec<_> = positions.iter().map(|&[x, y, _]| [x + 0.1, y, 0.0, 0.0]).collect();
        let normals: Vec<_> = positions.iter().map(|&[x, y, _]| [y, x, 1.0]).collect();
        file.attribute("POSITION", &positions, FLOAT, "VEC3");
        file.attribute("NORMAL", &normals, FLOAT, "VEC3");
        file.attribute("JOINTS_0", &[[0u8, 1, 0, 0]; 81], UNSIGNED_BYTE, "VEC4");
        file.attribute("WEIGHTS_0", &weights, FLOAT, "VEC4");
        file.primitive()["indices"] = json!(file.accessor(&indices, UNSIGNED_INT, "SCALAR"));
        file.primitive()["targets"] = json!([{"POSITION": 2, "NORMAL": 1}]);
        file.json["scenes"] = json!([{"nodes": [0, 1]}]);
        file.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"children": [2]}, {}]);
        file.json["skins"] = json!([{"joints": [1, 2]}]);

        let count = if interpolation == "CUBICSPLINE" { 6 } else { 2 };
        let turns = [[0.1, 0.7, 0.1, 0.7], [0.8, 0.0, 0.0, 0.6], [0.0, 0.6, 0.8, 0.0f32]].repeat(2);
        let input = file.accessor(&[0f32, 0.9], FLOAT, "SCALAR");
        let outputs = [
            (2, "rotation", file.accessor(&turns[..count], FLOAT, "VEC4")),
            (2, "scale", file.accessor(&normals[11..][..count], FLOAT, "VEC3")),
            (1, "translation", file.accessor(&positions[20..][..count], FLOAT, "VEC3")),
            (0, "weights", file.accessor(&turns.as_flattened()[..count], FLOAT, "SCALAR")),
        ];
        let sampler = |(_, _, output)| json!({"input": input, "output": output, "interpolation": interpolation});
        let channel = |at: usize| json!({"sampler": at, "target": {"node": outputs[at].0, "path": outputs[at].1}});
        let (samplers, channels) = (outputs.map(sampler), [0, 1, 2, 3].map(channel));
        file.json["animations"] = json!([{"samplers": samplers, "channels": channels}]);
        file.load()
    };
    assert_pinned(
        ["STEP", "LINEAR", "CUBICSPLINE"].map(animated),
        &[0x9171_d171_ec89_9e9e, 0x858c_519b_02b5_d81f, 0x3d4e_7d32_e0d7_790f],
    );
}
