//! The `lambert` shading, against its formula.

use cerium_rendering::{glam::*, *};

use crate::support::*;

const SIZE: [u32; 2] = [41, 41];

/// A wall two units in front of the camera that fills the frame.
fn lit_wall(lights: Vec<Light>, ambient: f32, color: [f32; 4]) -> Frame<'static> {
    let wall = (rectangle([-9.0; 2], [9.0; 2], -2.0), Material { color, ..Material::default() });
    draw(
        &DrawList {
            lights,
            look: Look { ambient, ..Look::default() },
            ..list_of(wide_camera(0.1, 10.0), [wall])
        },
        SIZE,
    )
}

fn assert_lit(frame: &Frame, light_at: impl Fn(Vec3) -> Vec3) {
    for (x, y) in (0..41).flat_map(|y| (0..41).map(move |x| (x, y))) {
        let point = Vec3::new((x as f32 - 20.0) / 20.5, (20.0 - y as f32) / 20.5, -1.0) * 2.0;
        let expected = light_at(point).min(Vec3::ONE).to_array().map(|light| 255.0 * light.sqrt());
        assert_near(color_at(frame, x, y), expected, 1.0);
    }
}

#[test]
fn directional_lights_add_up_and_tint() {
    // More than one transfer's worth, some of them behind the wall.
    let mut random = Random(1);
    let suns: Vec<_> = (0..40).map(|_| (random.vector(0.08).abs(), random.vector(1.0))).collect();
    let lights = suns.iter().map(|&(color, direction)| Light {
        shadows: true,
        color,
        kind: LightKind::Directional { direction },
    });
    let direct: Vec3 =
        suns.iter().map(|(color, direction)| color * (-direction.normalize().z).max(0.0)).sum();
    let frame = lit_wall(lights.collect(), 0.1, [0.9, 0.5, 0.1, 1.0]);
    assert_lit(&frame, |_| (direct + 0.1) * Vec3::new(0.9, 0.5, 0.1));
}

#[test]
fn without_lights_there_is_only_ambient() {
    assert_lit(&lit_wall(Vec::new(), 0.36, [1.0; 4]), |_| Vec3::splat(0.36));
}

#[test]
fn point_and_spot_lights_fade_as_gltf_says() {
    let (position, range, color) = (Vec3::new(0.5, 0.2, -1.0), 2.5, Vec3::new(1.5, 1.0, 0.5));
    let point_light = |point: Vec3| {
        let distance = position.distance(point);
        let window = (1.0 - (distance / range).powi(4)).max(0.0);
        color * window / distance.powi(2) * (position - point).normalize().z
    };
    let frame = lit_wall(
        vec![Light { shadows: true, color, kind: LightKind::Point { position, range } }],
        0.05,
        [1.0; 4],
    );
    assert_lit(&frame, |point| point_light(point) + 0.05);

    let kind = LightKind::Spot {
        position,
        direction: Vec3::NEG_Z,
        range,
        inner_angle: 0.3,
        outer_angle: 0.8,
    };
    assert_lit(&lit_wall(vec![Light { shadows: true, color, kind }], 0.05, [1.0; 4]), |point| {
        let cosine = (position - point).normalize().z;
        let cone = ((cosine - 0.8f32.cos()) / (0.3f32.cos() - 0.8f32.cos())).clamp(0.0, 1.0);
        point_light(point) * cone * cone + 0.05
    });
}

#[test]
fn normals_stay_perpendicular_under_uneven_scale() {
    let slope = soup(&[[[-9.0, -9.0, 9.0], [9.0, -9.0, -9.0], [0.0, 9.0, 0.0]]]);
    let transform = Affine3A::from_translation(Vec3::NEG_Z * 3.0)
        * Affine3A::from_scale(Vec3::new(4.0, 1.0, 1.0));
    let mut list = list_of(wide_camera(0.1, 10.0), []);
    add(&mut list, slope, Material::default(), |part| Object::new(part, transform));
    let normal = Vec3::from(draw(&list, SIZE).normals()[20 * 41 + 20]);
    assert!(normal.distance(Vec3::new(1.0, 0.0, 4.0).normalize()) < 1e-5, "{normal}");
}

#[test]
fn vertex_colours_are_interpolated_in_linear_light() {
    let (red, blue) = ([1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]);
    let ramp = Geometry {
        colors: Some(vec![red, blue, blue, red]),
        ..rectangle([0.0; 2], [64.0, 1.0], -1.0)
    };
    let frame = draw(&list_of(pixel_camera([64, 1]), [(ramp, flat([1.0; 4]))]), [64, 1]);
    for x in 0..64 {
        let along = (x as f32 + 0.5) / 64.0;
        assert_near(
            color_at(&frame, x, 0),
            [1.0 - along, 0.0, along].map(|it| 255.0 * it.sqrt()),
            1.0,
        );
    }
}
