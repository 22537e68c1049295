//! Shadows, against where geometry puts them.

use cerium_rendering::{glam::*, *};

use crate::{scenes::ball, support::*};

const SIZE: [u32; 2] = [200, 200];
const LAMP: Vec3 = Vec3::new(1.5, 1.0, -2.0);

/// A sun, a point light and a spot, in a scene of this scale.
fn lights(scale: f32) -> [Light; 3] {
    let (position, range, color) =
        (LAMP * scale, f32::INFINITY, Vec3::splat(500.0 * scale * scale));
    let spot = LightKind::Spot {
        position,
        direction: Vec3::new(-0.3, -0.2, -1.0),
        range,
        inner_angle: 0.9,
        outer_angle: 1.0,
    };
    [
        Light::sun(Vec3::splat(5.0), Vec3::new(-0.5, -0.25, -1.0)),
        Light { color, kind: LightKind::Point { position, range }, shadows: true },
        Light { color, kind: spot, shadows: true },
    ]
}

/// A wall at a distance of 8, and a card two units wide at 6.
fn card_and_wall(scale: f32, light: Light, card: Material) -> DrawList {
    let projection = Projection::Perspective { y_fov: 0.9, near: 0.1 * scale, far: 100.0 * scale };
    let things = [
        (rectangle([-5.0 * scale; 2], [5.0 * scale; 2], -8.0 * scale), Material::default()),
        (rectangle([-scale; 2], [scale; 2], -6.0 * scale), card),
    ];
    let list = list_of(Camera { pose: Affine3A::IDENTITY, projection }, things);
    DrawList {
        lights: vec![light],
        look: Look { shadows: true, ambient: 0.0, ..Look::default() },
        ..list
    }
}

/// Each pixel of the wall: its brightness, and where its ray to the light crosses the card's plane.
fn crossings(frame: &Frame, light: &Light) -> Vec<(u8, Vec2)> {
    let on_wall = (0..200 * 200).filter(|&index| frame.ids()[index] == 1);
    let crossing = |index: usize| {
        let pixel = Vec2::new((index % 200) as f32 - 99.5, 99.5 - (index / 200) as f32);
        let point = (pixel * 0.45_f32.tan() / 100.0 * 8.0).extend(-8.0);
        let ray = match light.kind {
            LightKind::Directional { direction } => -direction,
            _ => LAMP - point,
        };
        (colors(frame)[index][0], (point + ray * 2.0 / ray.z).truncate())
    };
    on_wall.map(crossing).collect()
}

#[test]
fn an_edge_lies_where_geometry_puts_it_at_any_scale() {
    for scale in [1e-4, 1.0, 1e5] {
        for light in lights(scale) {
            let frame = draw(&card_and_wall(scale, light, Material::default()), SIZE);
            let (mut dark, mut soft) = (0, 0);
            for (level, place) in crossings(&frame, &light) {
                match place.abs().max_element() {
                    ..0.88 => (dark += 1, assert_eq!(level, 0, "{light:?} at {place}")).0,
                    1.12.. => assert_eq!(level, 255, "{light:?} at {place}"),
                    _ => soft += usize::from(level != 0 && level != 255),
                }
            }
            assert!(dark > 500 && soft > 10, "{dark} dark and {soft} soft pixels of {light:?}");
        }
    }
}

#[test]
fn holes_let_light_through() {
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    let left_half = textured([2, 1], &[[255; 4], [255, 255, 255, 100]], sampler);
    for alpha in [AlphaMode::Mask { cutoff: 0.5 }, AlphaMode::Blend] {
        let light = Light::sun(Vec3::splat(5.0), Vec3::new(0.0, -1.2, -1.0));
        let frame = draw(&card_and_wall(1.0, light, Material { alpha, ..left_half.clone() }), SIZE);
        let behind = crossings(&frame, &light)
            .into_iter()
            .filter(|(_, at)| at.abs().max_element() < 0.8 && at.x.abs() > 0.1);
        let count =
            behind.map(|(level, at)| assert_eq!(level, if at.x < 0.0 { 0 } else { 255 })).count();
        assert!(count > 500);
    }
}

#[test]
fn what_casts_no_shadow_casts_none() {
    let [sun, ..] = lights(1.0);
    for (light, card) in [
        (Light { shadows: false, ..sun }, Material::default()),
        (sun, Material { casts_shadows: false, ..Material::default() }),
        (sun, Material { alpha: AlphaMode::Add, ..Material::default() }),
    ] {
        let frame = draw(&card_and_wall(1.0, light, card), SIZE);
        assert!(crossings(&frame, &light).iter().all(|&(level, _)| level == 255));
    }
}

#[test]
fn maps_are_fitted_to_what_is_seen_however_it_is_divided_into_chunks() {
    let whole = card_and_wall(1.0, lights(1.0)[0], Material::default());
    let objects: Vec<Object> = whole.objects().copied().collect();
    let huge = Object::new(objects[1].part(), Affine3A::from_scale(Vec3::splat(9.0)));
    // Enough of them to be measured in tasks.
    let chunks = objects.into_iter().chain([huge.with_opacity(0.0); 1024]).map(|object| {
        let mut chunk = ObjectChunk::default();
        chunk.push(&whole.parts, object);
        chunk
    });
    let divided = DrawList { chunks: chunks.collect(), ..whole.clone() };
    assert_eq!(divided.shadow_views(SIZE), whole.shadow_views(SIZE));
    assert_eq!(colors(&draw(&divided, SIZE)), colors(&draw(&whole, SIZE)));
}

#[test]
fn a_surface_does_not_shadow_itself() {
    let mut globe = ball(48, false, &mut Random(1));
    let direction = |index: u32| {
        let [around, down] =
            [index % 49 % 48 * 2, index / 49].map(|it| it as f32 * std::f32::consts::PI / 48.0);
        (Quat::from_euler(EulerRot::YXZ, around, down, 0.0) * Vec3::Y).to_array()
    };
    globe.positions = (0..49 * 49).map(direction).collect();
    globe.normals = Some(globe.positions.clone());
    let floor = Affine3A::from_translation(Vec3::NEG_Y) * Affine3A::from_rotation_x(-1.5);
    let scenes = [
        (globe, Affine3A::from_translation(Vec3::NEG_Z * 4.0)),
        (rectangle([-300.0; 2], [300.0; 2], 0.0), floor),
    ];
    let grazing = Light::sun(Vec3::ONE, Vec3::new(1.0, -0.15, 0.0));
    for (geometry, place) in scenes {
        for light in lights(1.0).into_iter().chain([grazing]) {
            let mut list = list_of(wide_camera(0.1, 1000.0), []);
            list.lights = vec![Light { color: light.color.min(Vec3::splat(5.0)) / 5.0, ..light }];
            add(
                &mut list,
                geometry.clone(),
                Material { two_sided: true, ..Material::default() },
                |part| Object::new(part, place),
            );
            let without = draw(&list, SIZE);
            list.look.shadows = true;
            let with = draw(&list, SIZE);
            let worst =
                with.pixels().iter().zip(without.pixels()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(3), "{worst:?} levels darker under {light:?}");
        }
    }
}

#[test]
fn a_small_thing_on_a_vast_ground_keeps_its_shadow() {
    let perspective = Projection::Perspective { y_fov: 0.5, near: 0.1, far: f32::INFINITY };
    let orthographic = Projection::Orthographic { half_height: 2.0, near: 0.1, far: 1000.0 };
    let lamp = LightKind::Point { position: Vec3::new(-1.0, 1.0, 0.0), range: f32::INFINITY };
    let lamp = Light { color: Vec3::splat(1e4), kind: lamp, shadows: true };
    let sun = Light::sun(Vec3::splat(5.0), Vec3::new(1.0, -1.0, 0.0));
    let pose = Affine3A::from_rotation_x(-0.6) * Affine3A::from_translation(Vec3::Z * 8.0);
    for (projection, light, reach) in
        [(perspective, sun, 3e4), (orthographic, sun, 1e3), (perspective, lamp, 3e4)]
    {
        let mut list = list_of(Camera { pose, projection }, []);
        (list.lights, list.look) =
            (vec![light], Look { shadows: true, ambient: 0.0, ..Look::default() });
        let level = |part| {
            Object::new(part, Affine3A::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y)))
        };
        add(&mut list, rectangle([-reach; 2], [reach; 2], 0.0), Material::default(), level);
        add(&mut list, rectangle([-0.5; 2], [0.5; 2], 0.25), Material::default(), level);
        let frame = draw(&list, SIZE);
        // Either light puts the shadow's right edge between 0.75 and 1, at the ground's z of 0.
        let at = |x: f32| color_at(&frame, (100.0 + 49.5 * x) as u32, 100)[0];
        assert_eq!(
            [at(-0.7), at(0.6), at(1.15), at(1.8)],
            [255, 0, 255, 255],
            "{projection:?} {light:?}"
        );
    }
}
