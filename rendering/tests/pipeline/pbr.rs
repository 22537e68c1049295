//! PBR shading, against physics and against the formulas of glTF and of the tone map.

use std::{f32::consts::PI, sync::Arc};

use cerium_rendering::{glam::*, *};

use crate::{scenes::ball, support::*};

const SIZE: [u32; 2] = [65, 65];

/// Khronos PBR Neutral, then sRGB.
fn shown(light: Vec3) -> [f32; 3] {
    let least = light.min_element();
    let mut color = light - if least < 0.08 { least - 6.25 * least * least } else { 0.04 };
    let peak = color.max_element();
    if peak >= 0.76 {
        let new_peak = 1.0 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
        let whiteness = 1.0 - 1.0 / (0.15 * (peak - new_peak) + 1.0);
        color = (color * new_peak / peak).lerp(Vec3::splat(new_peak), whiteness);
    }
    color.to_array().map(srgb)
}

/// The BRDF of the glTF specification's appendix B, times the cosine.
fn reflected(material: &Material, normal: Vec3, light: Vec3, view: Vec3) -> Vec3 {
    let (base, half) = (Vec3::from_slice(&material.color), (light + view).normalize());
    let (nl, nv, nh, a2) =
        (normal.dot(light), normal.dot(view), normal.dot(half), material.roughness.powi(4));
    let distribution = a2 / (PI * (nh * nh * (a2 - 1.0) + 1.0).powi(2));
    let root = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    let specular = Vec3::splat(distribution * 0.5 / (nl * root(nv) + nv * root(nl)));
    let edge = (1.0 - view.dot(half)).powi(5);
    let dielectric = (base / PI).lerp(specular, 0.04 + 0.96 * edge);
    dielectric.lerp(specular * base.lerp(Vec3::ONE, edge), material.metallic) * nl
}

fn wall(material: Material) -> (Geometry, Material) {
    (rectangle([-2.0; 2], [2.0; 2], -2.0), material)
}

fn draw_wall(material: Material, lights: Vec<Light>, look: Look) -> Frame<'static> {
    draw(&DrawList { lights, look, ..list_of(wide_camera(0.1, 10.0), [wall(material)]) }, SIZE)
}

/// Where on the wall a pixel's centre is.
fn on_wall(x: u32, y: u32) -> Vec3 {
    Vec3::new((x as f32 - 32.0) / 16.25, (32.0 - y as f32) / 16.25, -2.0)
}

fn data_map(texel: [u8; 4]) -> Option<Map> {
    Some(Arc::new(Texture::new(1, 1, &texel, Encoding::Linear, Sampler::default()).unwrap()).into())
}

#[test]
fn white_things_vanish_in_a_white_furnace() {
    for (metallic, roughness) in
        [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 0.6), (1.0, 1.0), (0.5, 0.5)]
    {
        let camera =
            Camera { pose: Affine3A::from_translation(Vec3::Z * 1.5), ..wide_camera(0.1, 9.0) };
        let material = Material { metallic, roughness, two_sided: true, ..Material::default() };
        let list = list_of(camera, [(ball(40, false, &mut Random(1)), material)]);
        let frame = draw(&DrawList { look: pbr_in(0.5), ..list }, SIZE);
        let seen = colors(&frame).iter().zip(frame.ids()).filter(|(_, id)| **id != 0);
        let count =
            seen.map(|(&color, _)| assert_near(color, shown(Vec3::splat(0.5)), 1.0)).count();
        assert!(count > 2000);
    }
}

#[test]
fn a_point_light_follows_the_brdf_and_the_inverse_square() {
    let (position, color) = (Vec3::new(0.5, 0.3, -0.5), Vec3::new(2.0, 1.5, 1.0));
    let light = Light {
        kind: LightKind::Point { position, range: f32::INFINITY },
        ..Light::point(color, 0.0)
    };
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.3), (1.0, 0.2), (1.0, 0.7), (0.4, 0.5)] {
        let material =
            Material { color: [0.8, 0.5, 0.2, 1.0], metallic, roughness, ..Material::default() };
        let frame = draw_wall(material.clone(), vec![light], pbr_in(0.0));
        for (x, y) in (8..57).step_by(3).flat_map(|x| (8..57).step_by(3).map(move |y| (x, y))) {
            let (point, offset) = (on_wall(x, y), position - on_wall(x, y));
            let brdf = reflected(&material, Vec3::Z, offset.normalize(), -point.normalize());
            assert_near(color_at(&frame, x, y), shown(brdf * color / offset.length_squared()), 3.0);
        }
    }
}

#[test]
fn emission_is_exposed_and_tone_mapped() {
    for (emissive, exposure) in
        [([0.1, 0.2, 0.4], 1.0), ([16.0, 4.0, 1.0], 1.0), ([0.1, 0.2, 0.4], 4.0)]
    {
        let frame = draw_wall(
            Material { emissive, ..Material::default() },
            vec![],
            Look { exposure, ..pbr_in(0.0) },
        );
        assert_near(color_at(&frame, 32, 32), shown(Vec3::from(emissive) * exposure), 1.0);
    }
}

#[test]
fn blending_happens_before_the_tone_map() {
    let glow = Material {
        color: [0.0, 0.0, 0.0, 0.1],
        emissive: [5.0; 3],
        alpha: AlphaMode::Blend,
        ..Material::default()
    };
    let behind = (rectangle([-9.0; 2], [9.0; 2], -3.0), Material::default());
    let list = list_of(wide_camera(0.1, 10.0), [wall(glow), behind]);
    let frame = draw(&DrawList { look: pbr_in(0.0), ..list }, SIZE);
    assert_near(color_at(&frame, 32, 32), shown(Vec3::splat(0.5)), 1.0);
}

#[test]
fn unlit_colours_and_the_background_come_out_as_they_went_in() {
    let texels: Vec<_> = (0..=255).map(|level| [level, 255 - level, level / 2, 255]).collect();
    let sampler = Sampler {
        magnify: Filter::Nearest,
        mipmap: Mipmap::Off,
        minify: Filter::Nearest,
        ..Sampler::default()
    };
    let strip = (rectangle([0.0; 2], [256.0, 1.0], -1.0), textured([256, 1], &texels, sampler));
    let look = Look { background: [3, 200, 255, 255], exposure: 3.0, ..pbr_in(1.0) };
    let frame = draw(&DrawList { look, ..list_of(pixel_camera([256, 2]), [strip]) }, [256, 2]);
    assert_eq!(colors(&frame), [vec![[3, 200, 255, 255]; 256], texels].concat());
}

#[test]
fn textures_are_filtered_in_linear_light() {
    let material = textured([2, 1], &[[0, 0, 0, 255], [255; 4]], Sampler::default());
    assert_near(color_at(&draw_wall(material, vec![], pbr_in(0.0)), 32, 32), [srgb(0.5); 3], 1.0);
}

#[test]
fn a_normal_map_tilts_towards_the_image_s_right_and_top() {
    let tilted = Vec3::new(0.6, 0.2, 0.775).normalize();
    let [r, g, b] = (tilted * 127.5 + 128.0).to_array().map(|level| level as u8);
    let material =
        Material { normal_map: data_map([r, g, b, 255]), two_sided: true, ..Material::default() };
    let towards = Vec3::new(0.7, 0.5, 0.5).normalize();
    // The image may lie mirrored on the mesh, and the mesh may be mirrored or turned over.
    for (u_sign, transform, normal) in [
        (1.0, Mat3::IDENTITY, tilted),
        (-1.0, Mat3::IDENTITY, tilted * Vec3::new(-1.0, 1.0, 1.0)),
        (1.0, Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0)), tilted * Vec3::new(1.0, -1.0, 1.0)),
        (1.0, Mat3::from_rotation_z(1.0) * 1e-6, Mat3::from_rotation_z(1.0) * tilted),
        (1.0, Mat3::from_rotation_y(PI), Mat3::from_rotation_y(PI) * -tilted),
    ] {
        let scale = transform.x_axis.length();
        let mut geometry = rectangle([-1.0 / scale; 2], [1.0 / scale; 2], 0.0);
        geometry.uvs.iter_mut().flatten().for_each(|uv| uv[0] *= u_sign);
        let mut list = list_of(wide_camera(0.1, 10.0), []);
        (list.look, list.lights) = (pbr_in(0.0), vec![Light::sun(Vec3::splat(2.0), -towards)]);
        let place = Affine3A::from_mat3_translation(transform, Vec3::NEG_Z * 2.0);
        add(&mut list, geometry, material.clone(), |part| Object::new(part, place));
        let expected = shown(reflected(&material, normal, towards, Vec3::Z) * 2.0);
        assert_near(color_at(&draw(&list, SIZE), 32, 32), expected, 3.0);
    }
}

#[test]
fn maps_multiply_their_factors() {
    let sun = vec![Light::sun(Vec3::ONE, Vec3::new(0.2, 0.1, -1.0))];
    let factors = Material {
        color: [0.9, 0.5, 0.1, 1.0],
        metallic: 0.8,
        roughness: 0.4,
        ..Material::default()
    };
    let mapped = Material {
        metallic: 1.0,
        roughness: 1.0,
        metallic_roughness_map: data_map([0, 102, 204, 0]),
        ..factors.clone()
    };
    let [plain, mapped] =
        [factors, mapped].map(|it| color_at(&draw_wall(it, sun.clone(), pbr_in(0.3)), 30, 30));
    assert_near(mapped, [0, 1, 2].map(|i| plain[i].into()), 1.0);

    let occluded = Material {
        occlusion_map: data_map([51, 0, 0, 0]),
        occlusion_strength: 0.5,
        ..Material::default()
    };
    assert_near(
        color_at(&draw_wall(occluded, vec![], pbr_in(0.5)), 32, 32),
        shown(Vec3::splat(0.3)),
        1.0,
    );
}

#[test]
fn a_panorama_lies_where_its_description_says() {
    // Quarters of longitude: red around -Z, green around +X, blue around +Z, black around -X.
    let quarters = [[0.0, 0.0, 0.5], [0.0; 3], [0.5, 0.0, 0.0], [0.0, 0.5, 0.0], [0.0, 0.0, 0.5]];
    let pixels: Vec<_> = (0..128 * 64).map(|index| quarters[(index % 128 + 16) / 32]).collect();
    let look =
        Look { environment: Environment::from_panorama(128, 64, &pixels).unwrap(), ..pbr_in(0.0) };
    for (normal, light) in [
        ([0.0, 0.0, 1.0], Vec3::Z * 0.5),
        ([1.0, 0.0, 1.0], Vec3::Y * 0.5),
        ([-1.0, 0.0, 1.0], Vec3::ZERO),
    ] {
        let (geometry, mirror) =
            wall(Material { metallic: 1.0, roughness: 0.0, ..Material::default() });
        let geometry = Geometry { normals: Some(vec![normal; 4]), ..geometry };
        let list = DrawList {
            look: look.clone(),
            ..list_of(wide_camera(0.1, 10.0), [(geometry, mirror)])
        };
        assert_near(color_at(&draw(&list, SIZE), 32, 32), shown(light), 1.0);
    }
}

#[test]
fn culling_lights_leaves_out_none_that_reach() {
    let mut random = Random(3);
    let lamp = |_| {
        let position = random.vector(2.0).with_z(-1.8);
        Light {
            kind: LightKind::Point { position, range: 0.5 },
            ..Light::point(Vec3::splat(0.01), 0.0)
        }
    };
    let lights: Vec<_> = (0..100).map(lamp).collect();
    let frame =
        draw_wall(Material::default(), lights.clone(), Look { ambient: 0.0, ..Look::default() });
    for (x, y) in (0..65).flat_map(|x| (0..65).map(move |y| (x, y))) {
        let arriving = lights.iter().map(|light| {
            let LightKind::Point { position, range } = light.kind else { unreachable!() };
            let offset = position - on_wall(x, y);
            let window = (1.0 - (offset.length() / range).powi(4)).max(0.0);
            0.01 * window * offset.normalize().z / offset.length_squared()
        });
        assert_near(
            color_at(&frame, x, y),
            [255.0 * arriving.sum::<f32>().min(1.0).sqrt(); 3],
            1.5,
        );
    }
}

#[test]
fn a_normal_map_turns_with_its_transform() {
    let sun = vec![Light::sun(Vec3::splat(2.0), Vec3::new(-0.7, -0.2, -0.5))];
    let turn = Affine2::from_angle(2.0) * Affine2::from_scale(Vec2::new(2.0, -2.0));
    let [turned_map, turned_mesh] =
        [(turn, Affine2::IDENTITY), (Affine2::IDENTITY, turn)].map(|(transform, of_mesh)| {
            let normal_map = data_map([200, 150, 230, 255]).map(|map| Map { transform, ..map });
            let (mut geometry, material) = wall(Material { normal_map, ..Material::default() });
            geometry
                .uvs
                .iter_mut()
                .flatten()
                .for_each(|uv| *uv = of_mesh.transform_point2((*uv).into()).into());
            let list = list_of(wide_camera(0.1, 10.0), [(geometry, material)]);
            color_at(
                &draw(&DrawList { lights: sun.clone(), look: pbr_in(0.0), ..list }, SIZE),
                32,
                32,
            )
        });
    assert_near(turned_map, [0, 1, 2].map(|i| turned_mesh[i].into()), 1.0);
}

#[test]
fn added_light_is_tone_mapped_over_the_background_too() {
    let flame =
        Material { emissive: [4.0, 1.0, 0.0], alpha: AlphaMode::Add, ..Material::default() };
    assert_near(
        color_at(&draw_wall(flame, vec![], pbr_in(0.0)), 32, 32),
        shown(Vec3::new(4.0, 1.0, 0.0)),
        1.0,
    );
}
