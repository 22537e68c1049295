//! One picture, whatever draws it. The hashes are the same on every machine.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};
use cerium_taskmanager::MemoryModel;

use crate::{
    programs::{Glossy, Vignette, Wave},
    scenes::*,
    support::*,
};

const SIZE: [u32; 2] = [531, 203];

/// Every way to draw: a name, and its renderer.
fn renderers() -> Vec<(String, Renderer)> {
    let default = RendererOptions::default();
    let levels = SimdLevel::available().into_iter().map(|simd| RendererOptions { simd, ..default });
    let mut ways: Vec<_> = levels.clone().map(|it| (2, MemoryModel::Direct, it)).collect();
    ways.push((2, MemoryModel::Cell, RendererOptions { tile_cache: 1, ..default }));
    // The rest add nothing that depends on the processor, and take an emulator minutes.
    if std::env::var_os("CERIUM_TEST_RUNNER").is_none() {
        ways.extend(levels.map(|it| (2, MemoryModel::Cell, it)));
        for memory in [MemoryModel::Direct, MemoryModel::Cell] {
            ways.extend([1, 3, 16].map(|workers| (workers, memory, default)));
        }
        ways.push((2, MemoryModel::Direct, RendererOptions { culling: false, ..default }));
        ways.push((2, MemoryModel::Cell, RendererOptions { span_memory: 0, ..default }));
    }
    ways.into_iter().map(|way| (format!("{way:?}"), renderer(way.0, way.1, way.2))).collect()
}

#[track_caller]
fn assert_drawn_as(list: &DrawList, expected: u64) {
    // Shadows, samples and edges multiply the work, which emulators feel.
    let size = if list.look.shadows || list.look.wireframe { [275, 61] } else { SIZE };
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

/// One sample of a panorama with a sun in it, and nothing behind the scene.
#[test]
fn with_everything_in_a_panorama_through_a_calibrated_camera() {
    let (mut list, mut random) = (dressed(11, Shading::Pbr, Antialiasing::Off), Random(11));
    let mut sky: Vec<[f32; 3]> = (0..50 * 21).map(|_| random.vector(1.0).abs().into()).collect();
    sky[333] = [900.0, 700.0, 400.0];
    let environment = Environment::from_panorama(50, 21, &sky).unwrap().scaled(0.7);
    list.look = Look { environment, exposure: 1.5, background: [0; 4], ..list.look };
    list.camera.projection = Projection::Pinhole {
        focal: [90.0, 70.0],
        principal: [120.25, 20.5],
        near: 0.5,
        far: 40.0,
    };
    assert_drawn_as(&list, 0xa684_d6a4_56c8_78b3);
}

#[test]
fn at_sixteen_samples_with_orthographic_shadows() {
    let mut list = medley(12, ORTHOGRAPHIC, false);
    list.look = Look { antialiasing: Antialiasing::Ssaa16, shadows: true, ..list.look };
    assert_drawn_as(&list, 0x8fa6_ae84_b05c_333e);
}

/// Each filter and each choice of tapestry, on a leaning card whose image is of an odd size.
#[test]
fn with_every_sampler() {
    let (mut list, mut random) = (list_of(wide_camera(0.1, 40.0), []), Random(13));
    let mipmaps = [Mipmap::Off, Mipmap::Nearest, Mipmap::Linear, Mipmap::Fixed(2)];
    for (column, mipmap) in mipmaps.into_iter().enumerate() {
        for (side, filter) in [(1.0, Filter::Nearest), (-1.0, Filter::Linear)] {
            let wrap = [[Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][column % 3], Wrap::Repeat];
            let sampler = Sampler { magnify: filter, minify: filter, mipmap, wrap };
            let mut card = rectangle([0.0; 2], [1.9, 9.0], 0.0);
            card.uvs.iter_mut().flatten().for_each(|uv| *uv = [2.0 * uv[0] - 0.5, 3.0 * uv[1]]);
            let place = Affine3A::from_translation(vec3(2.0 * column as f32 - 4.0, side, -1.0))
                * Affine3A::from_rotation_x(-1.57);
            let material = textured([45, 77], &random.texels([45, 77]), sampler);
            add(&mut list, card, material, |part| Object::new(part, place));
        }
    }
    assert_drawn_as(&list, 0x84b6_8eb0_eb80_2eb4);
    list.look.shading = Shading::Pbr;
    assert_drawn_as(&list, 0x417a_e1b0_8d41_6556);
}

/// A picture that was drawn, behind the world; a shader with holes; and a pane over everything.
#[test]
fn with_things_on_the_screen() {
    let mut list = DrawList { time: 2.5, ..medley(14, PERSPECTIVE, false) };
    let drawn = plain_renderer().draw_texture(&list, [60, 40], Sampler::default()).unwrap();
    let (texture, program) = (Some(Arc::new(drawn)), Some(Program::new(Wave, [])));
    let (holed, pane) = (AlphaMode::Mask { cutoff: 0.5 }, flat([1.0, 0.5, 0.0, 0.4]));
    for (geometry, material) in [
        (
            rectangle([0.0; 2], [500.0, 90.0], 0.0),
            Material { space: Space::Backdrop, texture, ..Material::default() },
        ),
        (
            rectangle([-3.0, -1.0], [1.0, 0.0], -2.0),
            Material { program, alpha: holed, ..Material::default() },
        ),
        (
            rectangle([20.3, 40.6], [200.2, 180.9], 0.0),
            Material { space: Space::Overlay, alpha: AlphaMode::Blend, ..pane },
        ),
    ] {
        add(&mut list, geometry, material, in_place);
    }
    assert_drawn_as(&list, 0x7f65_1b2f_96b9_d1d8);
}

/// The medley with lines and points, some of them behind the eye, vast or not numbers.
fn stroked() -> DrawList {
    let (mut list, mut random) = (medley(1, PERSPECTIVE, false), Random(4));
    for alpha in [AlphaMode::Opaque, AlphaMode::Blend] {
        let mut vertices = Geometry { triangles: Vec::new(), ..ball(20, true, &mut random) };
        vertices.positions.iter_mut().for_each(|it| *it = random.vector(20.0).into());
        for (index, odd) in [f32::NAN, f32::INFINITY, f32::MAX, 1e20, -1e8].into_iter().enumerate()
        {
            vertices.positions[7 * index][index % 3] = odd;
        }
        let cloud = Geometry { points: (0..441).collect(), ..vertices.clone() };
        let path = Geometry { lines: (0..200).map(|i| [i, i + 1]).collect(), ..vertices };
        for geometry in [cloud, path] {
            add(&mut list, geometry, Material { alpha, ..Material::default() }, in_place);
        }
    }
    list
}

#[test]
fn with_lines_and_points() {
    assert_drawn_as(&stroked(), 0x7031_3c9d_5b76_6dd8);
}

#[test]
fn as_a_multisampled_wireframe() {
    let (shading, antialiasing) = (Shading::Pbr, Antialiasing::Msaa4);
    let look = Look { wireframe: true, shading, antialiasing, ..Look::default() };
    assert_drawn_as(&DrawList { look, ..stroked() }, 0x8c67_7fba_f4f2_22c7);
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
