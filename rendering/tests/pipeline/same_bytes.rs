//! One picture, whatever draws it. The hashes are the same on every machine.

use cerium_rendering::{
    glam::{Affine3A, Vec3},
    *,
};
use cerium_taskmanager::MemoryModel;

use crate::{
    programs::{Glossy, Vignette},
    scenes::*,
    support::*,
};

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
    // Shadows and samples multiply the work, which emulators feel.
    let size = if list.look.shadows { [275, 61] } else { SIZE };
    let found = hash(&draw(list, size));
    for (way, mut renderer) in renderers() {
        assert!(hash(&draw_with(&mut renderer, list, size)) == found, "it differs with {way}");
    }
    assert!(found == expected, "the hash is {found:#018x}, not {expected:#018x}");
}

#[test]
fn in_perspective() {
    assert_drawn_as(&medley(1, PERSPECTIVE, false), 0xa92b_f336_a829_db45);
}

#[test]
fn with_local_lights() {
    assert_drawn_as(&medley(2, PERSPECTIVE, true), 0x2a85_a7e5_6297_3552);
}

#[test]
fn orthographic() {
    assert_drawn_as(&medley(3, ORTHOGRAPHIC, true), 0x1873_3c10_d4eb_1dbb);
}

/// The medley with shadows, fog, many lights, a program, an effect and the other ways to blend.
fn dressed(seed: u64, shading: Shading, antialiasing: Antialiasing) -> DrawList {
    let (mut list, mut random) = (medley(seed, PERSPECTIVE, true), Random(seed));
    let fog = Some(Fog { color: [32, 48, 64], start: 8.0, end: 30.0 });
    let effects = vec![Program::new(Vignette, [])];
    list.look = Look { shading, antialiasing, shadows: true, fog, effects, ..list.look };
    list.lights.extend((0..20).map(|_| Light {
        kind: LightKind::Point { position: random.vector(4.0) - 7.0 * Vec3::Z, range: 2.0 },
        ..Light::point(random.vector(1.0).abs(), 2.0)
    }));
    let program = Some(Program::new(
        Glossy,
        list.parts.material(list.objects().next().unwrap().part()).normal_map.clone(),
    ));
    let materials = [
        Material { program, ..Material::default() },
        Material { alpha: AlphaMode::Add, ..flat([0.5, 0.2, 0.0, 0.5]) },
        Material { alpha: AlphaMode::Multiply, ..flat([0.0, 0.9, 0.4, 0.8]) },
    ];
    for (x, material) in [-2.0, 0.0, 2.0].into_iter().zip(materials) {
        let place = Affine3A::from_translation(Vec3::new(x, -1.0, -4.0));
        add(&mut list, ball(9, false, &mut random), material, |part| Object::new(part, place));
    }
    list
}

#[test]
fn with_everything_under_lambert() {
    assert_drawn_as(&dressed(7, Shading::Lambert, Antialiasing::Off), 0x9853_d312_97bd_d486);
}

#[test]
fn with_everything_under_lambert_multisampled() {
    assert_drawn_as(&dressed(8, Shading::Lambert, Antialiasing::Msaa4), 0x1929_8a34_08d2_e162);
}

#[test]
fn with_everything_under_pbr_multisampled() {
    assert_drawn_as(&dressed(9, Shading::Pbr, Antialiasing::Msaa4), 0x0336_a0a2_460e_4207);
}

#[test]
fn with_everything_under_pbr_supersampled() {
    assert_drawn_as(&dressed(10, Shading::Pbr, Antialiasing::Ssaa4), 0x0b5b_0ecf_858c_bb4b);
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
        let camera =
            Camera { pose: Affine3A::from_translation(Vec3::Z * 2.0), projection: PERSPECTIVE };
        hash(&draw(&list_of(camera, [(geometry, Material::default())]), SIZE))
    });
    assert_eq!(first, second);
}
