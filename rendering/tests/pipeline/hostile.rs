//! Numbers that no sane scene has: they must neither panic, nor hang, nor differ between machines.

use cerium_rendering::{glam::*, *};
use cerium_taskmanager::MemoryModel;
use proptest::{array::uniform, collection::vec, prelude::*};

use crate::{scenes::*, support::*};

const SIZE: [u32; 2] = [70, 20];

fn number() -> impl Strategy<Value = f32> + Clone {
    let extreme = proptest::sample::select(vec![
        0.0,
        1e-42,
        1e-20,
        1e9,
        1e20,
        f32::MAX,
        f32::INFINITY,
        f32::NAN,
    ]);
    prop_oneof![6 => -3.0..3.0f32, 1 => (extreme, any::<bool>()).prop_map(|(it, negative)| if negative { -it } else { it })]
}

/// The frame is the same on every level, under both models, and without culling.
fn assert_one_picture(list: &DrawList) {
    let expected = draw(list, SIZE);
    for (index, simd) in SimdLevel::available().into_iter().enumerate() {
        let memory = [MemoryModel::Cell, MemoryModel::Direct][index % 2];
        let frame = draw_with(
            &mut renderer(
                1,
                memory,
                RendererOptions { simd, culling: index == 0, ..RendererOptions::default() },
            ),
            list,
            SIZE,
        );
        assert!(hash(&frame) == hash(&expected), "{simd}");
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn any_attributes_and_transform(
        vertices in vec(uniform::<_, 12>(number()), 36),
        transform in proptest::option::of(uniform::<_, 12>(number())),
        alpha in prop_oneof![Just(AlphaMode::Opaque), Just(AlphaMode::Blend), number().prop_map(|cutoff| AlphaMode::Mask { cutoff })],
        (color, light) in (uniform::<_, 4>(number()), uniform::<_, 7>(number())),
        wrap in prop_oneof![Just(Wrap::Repeat), Just(Wrap::Clamp), Just(Wrap::Mirror)],
        orthographic: bool,
    ) {
        fn field<const N: usize>(vertices: &[[f32; 12]], at: usize) -> Vec<[f32; N]> {
            vertices.iter().map(|vertex| *vertex[at..].first_chunk().unwrap()).collect()
        }
        let geometry = Geometry {
            normals: Some(field(&vertices, 3)),
            uvs: Some(field(&vertices, 6)),
            colors: Some(field(&vertices, 8)),
            ..soup(field(&vertices, 0).as_chunks().0)
        };
        let sampler = Sampler { wrap: [wrap; 2], magnify: Filter::Nearest, ..Sampler::default() };
        let material = Material { alpha, color, unlit: false, ..textured([9, 5], &Random(1).texels([9, 5]), sampler) };
        let mut list = list_of(Camera { pose: Affine3A::IDENTITY, projection: if orthographic { ORTHOGRAPHIC } else { PERSPECTIVE } }, []);
        let kind = LightKind::Point { position: Vec3::from_slice(&light[3..]), range: light[6] };
        list.lights.push(Light { shadows: true, color: Vec3::from_slice(&light), kind });
        let transform = transform.map_or(Affine3A::IDENTITY, |it| Affine3A::from_cols_array(&it));
        add(&mut list, geometry, material, |part| Object::new(part, transform));
        assert_one_picture(&list);
    }

    #[test]
    fn a_camera_on_a_vertex(vertex in 0..81usize, turn in uniform::<_, 3>(-3.0..3.0f32), near in prop_oneof![Just(1e-30), Just(1e-3f32)]) {
        let geometry = ball(8, false, &mut Random(1));
        let pose = Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn.into()), geometry.positions[vertex].into());
        assert_one_picture(&list_of(Camera { pose, ..wide_camera(near, f32::INFINITY) }, [(geometry, flat([1.0; 4]))]));
    }
}

#[test]
fn bad_triangles_do_not_take_good_ones_with_them() {
    let good = [[-9.0, -9.0, -1.0], [30.0, -9.0, -1.0], [-9.0, 30.0, -1.0]];
    for bad in [f32::NAN, f32::INFINITY, f32::MAX, 1e30] {
        for corners in [
            [[bad, 0.0, -5.0], [0.0, bad, -5.0], [0.0, 0.0, -bad]],
            [[bad, 0.0, 5.0], [0.0, bad, 5.0], [0.0, 0.0, bad]],
        ] {
            let frame = draw(
                &list_of(wide_camera(0.1, 10.0), [(soup(&[corners, good]), flat([1.0; 4]))]),
                SIZE,
            );
            assert!(frame.depth().iter().all(|&depth| depth == 1.0), "{bad}");
        }
    }
}

#[test]
fn the_nearest_near_plane_keeps_a_floor() {
    let floor = soup(&[[[-90.0, -1.0, -50.0], [0.0, -1.0, 50.0], [90.0, -1.0, -50.0]]]);
    let ids = |near| {
        draw(&list_of(wide_camera(near, 99.0), [(floor.clone(), flat([1.0; 4]))]), SIZE)
            .ids()
            .to_vec()
    };
    assert!(ids(0.1)[70 * 15..].iter().all(|&id| id == 1));
    assert_eq!(ids(f32::MIN_POSITIVE), ids(0.1));
}

#[test]
fn the_picture_does_not_depend_on_the_scale_of_the_scene() {
    let picture = |scale: f32| {
        let pose = Affine3A::from_translation(Vec3::Z * 2.0 * scale);
        let mut list = list_of(Camera { pose, ..wide_camera(0.1 * scale, 9.0 * scale) }, []);
        list.lights = Light::default_rig(&list.camera, list.look.shading);
        let material = Material {
            unlit: false,
            ..textured([8, 8], &Random(1).texels([8, 8]), Sampler::default())
        };
        add(&mut list, ball(9, false, &mut Random(1)), material, |part| {
            Object::new(part, Affine3A::from_scale(Vec3::splat(scale)))
        });
        draw(&list, SIZE).pixels().to_vec()
    };
    for exponent in [-60, -20, 20, 60] {
        assert!(picture(2f32.powi(exponent)) == picture(1.0), "2^{exponent}");
    }
}
