//! One picture, whatever draws it. The hashes are the same on every machine.

use cerium_rendering::*;
use cerium_taskmanager::MemoryModel;

use crate::{scenes::*, support::*};

const SIZE: [u32; 2] = [531, 203];

/// Every way to draw: a name, and its renderer.
fn renderers() -> Vec<(String, Renderer)> {
    let default = Options::default();
    let mut ways = Vec::new();
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        ways.extend(
            SimdLevel::available().into_iter().map(|simd| (2, memory, Options { simd, ..default })),
        );
        ways.extend([1, 3, 16].map(|workers| (workers, memory, default)));
    }
    ways.push((2, MemoryModel::Cell, Options { tile_cache: 1, ..default }));
    ways.push((2, MemoryModel::Direct, Options { culling: false, ..default }));
    ways.push((2, MemoryModel::Cell, Options { span_memory: 0, ..default }));
    ways.into_iter().map(|way| (format!("{way:?}"), renderer(way.0, way.1, way.2))).collect()
}

#[track_caller]
fn assert_drawn_as(list: &DrawList, expected: u64) {
    let found = hash(&draw(list, SIZE));
    for (way, mut renderer) in renderers() {
        assert!(hash(&draw_with(&mut renderer, list, SIZE)) == found, "it differs with {way}");
    }
    assert!(found == expected, "the hash is {found:#018x}, not {expected:#018x}");
}

#[test]
fn in_perspective() {
    assert_drawn_as(&medley(1, PERSPECTIVE, false), 0xa8c7_7183_a016_d049);
}

#[test]
fn with_local_lights() {
    assert_drawn_as(&medley(2, PERSPECTIVE, true), 0x107d_0c26_5a1c_b73f);
}

#[test]
fn orthographic() {
    assert_drawn_as(&medley(3, ORTHOGRAPHIC, true), 0x47e2_316f_49b1_73eb);
}

#[test]
fn whatever_the_chunks() {
    let list = medley(4, PERSPECTIVE, false);
    let mut chunked = DrawList { chunks: Vec::new(), ..list.clone() };
    for (index, &object) in list.objects().enumerate() {
        chunked.chunks.resize_with(index / 4 * 2 + 1, ObjectChunk::default);
        chunked.push(object);
    }
    assert_eq!(hash(&draw(&chunked, SIZE)), hash(&draw(&list, SIZE)));
}

#[test]
fn whatever_other_outputs_are_chosen() {
    let list = medley(5, PERSPECTIVE, true);
    let (all, none) = (draw(&list, SIZE), Outputs::default());
    let only = |outputs| {
        let mut frame = Frame::with_outputs(SIZE[0], SIZE[1], outputs).unwrap();
        plain_renderer().draw(&list, &mut frame).unwrap();
        frame
    };
    assert!(only(Outputs::COLOR).pixels() == all.pixels());
    assert!(only(Outputs { depth: true, ..none }).depth() == all.depth());
    assert!(only(Outputs { ids: true, ..none }).ids() == all.ids());
    assert!(only(Outputs { normals: true, ..none }).normals() == all.normals());
}

#[test]
fn from_a_meshs_own_geometry() {
    let mut random = Random(6);
    let mesh = Mesh::new(ball(100, true, &mut random)).unwrap();
    let [first, second] = [ball(100, true, &mut Random(6)), mesh.geometry()].map(|geometry| {
        let camera = Camera {
            pose: glam::Affine3A::from_translation(glam::Vec3::Z * 2.0),
            projection: PERSPECTIVE,
        };
        hash(&draw(&list_of(camera, [(geometry, Material::default())]), SIZE))
    });
    assert_eq!(first, second);
}
