//! Which pixels a triangle covers, and at what depth.

use cerium_rendering::{glam::*, *};
use proptest::{array::uniform3, collection::vec, prelude::*};

use crate::{reference, support::*};

/// The height is a power of two, so that the pixel camera rounds nothing.
const SIZE: [u32; 2] = [300, 64];

fn pixels(size: [u32; 2]) -> impl Iterator<Item = (usize, (u32, u32))> {
    (0..size[1]).flat_map(move |y| (0..size[0]).map(move |x| (x, y))).enumerate()
}

/// Corners within `reach` pixels of a point of the frame, often on pixel centres and edges.
fn screen_triangle(reach: i64) -> impl Strategy<Value = [reference::Corner; 3]> {
    let offset = move || {
        prop_oneof![-reach * 256..=reach * 256, (-2 * reach..=2 * reach).prop_map(|it| it * 128)]
    };
    (0..i64::from(SIZE[0]), 0..i64::from(SIZE[1]), uniform3([offset(), offset()]))
        .prop_map(|(x, y, corners)| corners.map(|[dx, dy]| [x * 256 + dx, y * 256 + dy]))
}

/// How often each pixel is drawn, read from layers of half-transparent white over black.
fn layers(camera: Camera, geometry: Geometry, two_sided: bool) -> Vec<u8> {
    let material = Material { alpha: AlphaMode::Blend, two_sided, ..flat([1.0, 1.0, 1.0, 0.5]) };
    let frame = draw(&list_of(camera, [(geometry, material)]), SIZE);
    let count = |&[red, ..]: &[u8; 4]| match red {
        0 => 0,
        126..=129 => 1,
        _ => 2,
    };
    colors(&frame).iter().map(count).collect()
}

/// A closed, dented surface around the origin, facing inwards.
fn room(seed: u64, scale: Vec3) -> Geometry {
    const AROUND: u32 = 9;
    const RINGS: u32 = 5;
    let mut random = Random(seed);
    let mut positions = vec![Vec3::Y, Vec3::NEG_Y];
    for (ring, around) in (0..RINGS).flat_map(|ring| (0..AROUND).map(move |around| (ring, around)))
    {
        let turn = Quat::from_rotation_y(around as f32 * std::f32::consts::TAU / AROUND as f32);
        positions.push(turn * Vec3::new(1.0, 1.0 - 0.5 * ring as f32, 0.0));
    }
    let at = |ring: u32, around: u32| 2 + ring * AROUND + around % AROUND;
    let mut triangles = Vec::new();
    for i in 0..AROUND {
        triangles
            .extend([[0, at(0, i + 1), at(0, i)], [1, at(RINGS - 1, i), at(RINGS - 1, i + 1)]]);
        for ring in 0..RINGS - 1 {
            let [a, b, c, d] = [at(ring, i), at(ring, i + 1), at(ring + 1, i), at(ring + 1, i + 1)];
            triangles.extend([[a, b, c], [b, d, c]]);
        }
    }
    let dent = |point: Vec3| (point.normalize() * random.between(1.0, 1.3) * scale).into();
    Geometry {
        positions: positions.into_iter().map(dent).collect(),
        triangles,
        ..Geometry::default()
    }
}

/// Draws each triangle, given its corners and their distances, as an object of its own.
fn check_against_reference(
    triangles: &[([reference::Corner; 3], [f32; 3])],
) -> Result<(), TestCaseError> {
    let things = triangles.iter().map(|(corners, distances)| {
        let corner = |i: usize| {
            let [x, y] = corners[i].map(|value| value as f32 / 256.0);
            [x, SIZE[1] as f32 - y, -distances[i]]
        };
        (soup(&[[0, 1, 2].map(corner)]), flat([1.0; 4]))
    });
    let frame = draw(&list_of(pixel_camera(SIZE), things), SIZE);
    for (index, (x, y)) in pixels(SIZE) {
        let distance = |(corners, distances): &([reference::Corner; 3], [f32; 3])| {
            let weights = reference::rasterize(*corners, x, y)?;
            Some((0..3).map(|i| weights[i] * f64::from(distances[i])).sum::<f64>())
        };
        let nearest = triangles.iter().filter_map(distance).reduce(f64::min);
        let drawn = frame.ids()[index].checked_sub(1).map(|id| distance(&triangles[id as usize]));
        prop_assert_eq!(drawn.is_some(), nearest.is_some(), "pixel {}, {}", x, y);
        if let (Some(drawn), Some(nearest)) = (drawn, nearest) {
            prop_assert!(drawn.is_some_and(|drawn| drawn - nearest < 1e-2), "pixel {}, {}", x, y);
            prop_assert!((f64::from(frame.depth()[index]) - nearest).abs() < 1e-2);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(4))]

    /// Many packs to a region, most of them hidden, so that the coarse depth is put to use.
    #[test]
    fn deep_overdraw_equals_the_reference(
        triangles in vec((prop_oneof![screen_triangle(6), screen_triangle(70)], 1.0..90.0f32, uniform3(0.0..30.0f32)), 700),
    ) {
        let triangles: Vec<_> = triangles.into_iter().map(|(corners, base, tilt)| (corners, tilt.map(|it| base + it))).collect();
        check_against_reference(&triangles)?;
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn coverage_and_depth_equal_the_reference(
        triangles in vec((prop_oneof![screen_triangle(2), screen_triangle(40), screen_triangle(30_000)], uniform3(1.0..100.0f32)), 1..12),
    ) {
        check_against_reference(&triangles)?;
    }

    #[test]
    fn perspective_and_clipping_agree_with_ray_casting(triangle in uniform3([-6.0..6.0f32, -2.0..2.0f32, -8.0..2.0f32])) {
        let (near, far) = (0.5, 6.0);
        let frame = draw(&list_of(wide_camera(near as f32, far as f32), [(soup(&[triangle]), flat([1.0; 4]))]), SIZE);
        for (index, (x, y)) in pixels(SIZE) {
            // Snapping moves an edge a little, so a pixel is judged by points all around its centre.
            let around = [(0.49, 0.49), (0.49, 0.51), (0.51, 0.49), (0.51, 0.51)];
            let hits = around.map(|(dx, dy)| reference::cast(triangle, SIZE, f64::from(x) + dx, f64::from(y) + dy));
            let inside = |hit: &reference::Hit| hit.weights.min_element() > 0.0 && (near..far).contains(&hit.distance);
            let depth = f64::from(frame.depth()[index]);
            if hits.iter().all(inside) {
                prop_assert!(hits.iter().any(|hit| depth <= hit.distance * 1.0001), "pixel {}, {}", x, y);
                prop_assert!(hits.iter().any(|hit| depth >= hit.distance * 0.9999), "pixel {}, {}", x, y);
            } else if !hits.iter().any(inside) {
                prop_assert_eq!(depth, 0.0, "pixel {}, {}", x, y);
            }
        }
    }

    /// From inside a closed surface every ray meets it once. Its triangles cross the eye's plane,
    /// and the narrow lens throws their corners far beyond the guard band.
    #[test]
    fn triangles_that_share_edges_cover_each_pixel_once(
        seed: u64,
        angles in uniform3(0.0..6.3f32),
        y_fov in prop_oneof![0.5..2.5f32, 0.0002..0.002f32],
        stretch in prop_oneof![Just(1.0), 1.0..300.0f32],
        two_sided: bool,
    ) {
        let pose = Affine3A::from_quat(Quat::from_euler(EulerRot::XYZ, angles[0], angles[1], angles[2]));
        let camera = Camera { pose, projection: Projection::Perspective { y_fov, near: 0.01, far: f32::INFINITY } };
        let layers = layers(camera, room(seed, Vec3::new(stretch, 1.0, stretch)), two_sided);
        prop_assert_eq!(layers.iter().position(|&count| count != 1), None);
    }

    #[test]
    fn a_sheet_of_tiny_triangles_covers_each_pixel_once(seed: u64) {
        const SIDE: u32 = 40;
        let mut random = Random(seed);
        let mut nudge = || random.between(-0.1, 0.1);
        let points = pixels([SIDE + 1; 2]).map(|(_, (x, y))| [x as f32 / 2.0 + nudge() - 1.0, y as f32 / 2.0 + nudge() - 1.0, -1.0]);
        let cells = pixels([SIDE; 2]).map(|(_, (x, y))| y * (SIDE + 1) + x);
        let triangles = cells.flat_map(|i| [[i, i + 1, i + SIDE + 1], [i + 1, i + SIDE + 2, i + SIDE + 1]]).collect();
        let layers = layers(pixel_camera(SIZE), Geometry { positions: points.collect(), triangles, ..Geometry::default() }, false);
        for (index, (x, y)) in pixels(SIZE) {
            prop_assert_eq!(layers[index], u8::from(x < 19 && y >= SIZE[1] - 19), "pixel {}, {}", x, y);
        }
    }
}

#[test]
fn back_faces_are_culled_and_mirroring_keeps_the_front() {
    let seen = |transform: Affine3A, two_sided| {
        let mut list = list_of(wide_camera(0.1, 10.0), []);
        let transform = Affine3A::from_translation(Vec3::NEG_Z) * transform;
        let material = Material { two_sided, ..flat([1.0; 4]) };
        add(&mut list, rectangle([-1.0; 2], [1.0; 2], 0.0), material, |part| {
            Object::new(part, transform)
        });
        draw(&list, [4, 4]).normals()[5].map(f32::round)
    };
    let (turned, mirrored) =
        (Affine3A::from_rotation_y(3.0), Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0)));
    let (towards_us, nothing) = ([0.0, 0.0, 1.0], [0.0; 3]);
    assert_eq!(seen(Affine3A::IDENTITY, false), towards_us);
    assert_eq!(seen(mirrored, false), towards_us);
    assert_eq!(seen(turned, false), nothing);
    assert_eq!(seen(turned * mirrored, false), nothing);
    assert_eq!(seen(turned, true), towards_us);
    assert_eq!(seen(turned * mirrored, true), towards_us);
}

#[test]
fn a_region_with_more_winners_than_it_can_remember_is_still_right() {
    let size = [256, 8];
    let speck = |(x, y): (u32, u32), z| {
        [[0.1, 0.1], [1.2, 0.1], [0.1, 1.2]].map(|[dx, dy]| [x as f32 + dx, y as f32 + dy, z])
    };
    let layer = |z, every: u32| {
        soup(
            &pixels(size)
                .filter(|(_, (x, _))| x % every == 0)
                .map(|(_, at)| speck(at, z))
                .collect::<Vec<_>>(),
        )
    };
    // Alpha-tested triangles come after opaque ones, so these win pixels that were already shaded.
    let tested = Material { alpha: AlphaMode::Mask { cutoff: 0.5 }, ..flat([0.0, 1.0, 0.0, 1.0]) };
    let frame = draw(
        &list_of(
            pixel_camera(size),
            [(layer(-2.0, 1), flat([1.0, 0.0, 0.0, 1.0])), (layer(-1.0, 3), tested)],
        ),
        size,
    );
    for (index, (x, _)) in pixels(size) {
        let expected = if x % 3 == 0 { ([0, 255, 0, 255], 2) } else { ([255, 0, 0, 255], 1) };
        assert_eq!((colors(&frame)[index], frame.ids()[index]), expected);
    }
}

#[test]
fn depth_does_not_drift_along_a_wide_span() {
    let slope = soup(&[[[-1.0, -1.0, -10.0], [1023.0, -1.0, -10.3], [-1.0, 999.0, -10.0]]]);
    let frame = draw(&list_of(pixel_camera(SIZE), [(slope, flat([1.0; 4]))]), SIZE);
    for (index, (x, _)) in pixels(SIZE) {
        let exact = 10.0 + 0.3 * (x as f32 + 1.5) / 1024.0;
        assert!((frame.depth()[index] - exact).abs() < 3e-5, "column {x}");
    }
}

#[test]
fn equal_depths_go_to_the_earlier_in_draw_order() {
    let size = [16, 16];
    let square = || rectangle([0.0; 2], [16.0; 2], -1.0);
    // The second is opaque and the first alpha-tested, so they are rasterized the other way round.
    let tested = Material { alpha: AlphaMode::Mask { cutoff: 0.5 }, ..flat([1.0; 4]) };
    let frame =
        draw(&list_of(pixel_camera(size), [(square(), tested), (square(), flat([1.0; 4]))]), size);
    assert!(frame.ids().iter().all(|&id| id == 1));

    // Within a mesh the first triangle wins, wherever clustering put it.
    let copies =
        (0..200).map(|i| [[-20.0 - i as f32, -1.0, -1.0], [99.0, -1.0, -1.0], [0.0, 99.0, -1.0]]);
    let mut geometry = soup(&copies.rev().collect::<Vec<_>>());
    geometry.colors = Some((0..600).map(|vertex| [f32::from(vertex < 3), 0.0, 0.0, 1.0]).collect());
    let frame = draw(&list_of(pixel_camera(size), [(geometry, flat([1.0; 4]))]), size);
    assert!(colors(&frame).iter().all(|&color| color == [255, 0, 0, 255]));
}
