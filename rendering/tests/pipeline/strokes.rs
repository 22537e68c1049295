//! Lines, points and wireframes, against where geometry puts them.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};
use proptest::prelude::*;

use crate::support::*;

const SIZE: [u32; 2] = [300, 70];
const WHITE: [f32; 4] = [1.0; 4];

fn lines(ends: &[[[f32; 3]; 2]]) -> Geometry {
    Geometry {
        positions: ends.as_flattened().to_vec(),
        lines: (0..ends.len() as u32).map(|i| [2 * i, 2 * i + 1]).collect(),
        ..Geometry::default()
    }
}

fn points(positions: Vec<[f32; 3]>) -> Geometry {
    Geometry { points: (0..positions.len() as u32).collect(), positions, ..Geometry::default() }
}

/// Each pixel's index and centre, as [`pixel_camera`] has them.
fn centres([width, height]: [u32; 2]) -> impl Iterator<Item = (usize, Vec2)> {
    let centre = move |i: u32| vec2((i % width) as f32, (height - 1 - i / width) as f32) + 0.5;
    (0..width * height).map(centre).enumerate()
}

/// How far inside a line's rectangle a place is.
fn inside([a, b]: [Vec2; 2], width: f32, place: Vec2) -> f32 {
    let (direction, length) = (b - a).normalize_and_length();
    let along = direction.dot(place - a);
    (width / 2.0 - direction.perp_dot(place - a).abs()).min(along).min(length - along)
}

#[track_caller]
fn assert_covers(frame: &Frame, inside: impl Fn(Vec2) -> f32) {
    for (index, centre) in centres([frame.width(), frame.height()]) {
        let (inside, drawn) = (inside(centre), frame.ids()[index] != 0);
        assert!(inside.abs() < 0.02 || drawn == (inside > 0.0), "{centre} is {inside} inside");
    }
}

fn scattered(random: &mut Random, count: usize) -> Vec<[f32; 3]> {
    let mut place = |side: u32| random.between(-4.0, side as f32 + 4.0);
    (0..count).map(|_| [place(SIZE[0]), place(SIZE[1]), -1.0]).collect()
}

fn flatten([x, y, _]: [f32; 3]) -> Vec2 {
    vec2(x, y)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_line_is_one_pixel_wide(count in 1..150usize, seed: u64) {
        let ends = scattered(&mut Random(seed), 2 * count);
        let ends = ends.as_chunks().0;
        let frame = draw(&list_of(pixel_camera(SIZE), [(lines(ends), Material::default())]), SIZE);
        assert_covers(&frame, |at| ends.iter().map(|it| inside(it.map(flatten), 1.0, at)).fold(-1.0, f32::max));
    }

    #[test]
    fn a_point_is_three_pixels_square(count in 1..300usize, seed: u64) {
        let places = scattered(&mut Random(seed), count);
        let frame = draw(&list_of(pixel_camera(SIZE), [(points(places.clone()), Material::default())]), SIZE);
        assert_covers(&frame, |at| places.iter().map(|&it| 1.5 - (flatten(it) - at).abs().max_element()).fold(-1.0, f32::max));
    }

    #[test]
    fn a_point_covers_the_samples_that_two_triangles_would(count in 1..300usize, seed: u64) {
        let places = scattered(&mut Random(seed), count);
        let places: Vec<_> = places.iter().map(|it| it.map(|it| (it * 16.0).round() / 16.0)).collect();
        let square = |&[x, y, z]: &[f32; 3]| rectangle([x - 1.5, y - 1.5], [x + 1.5, y + 1.5], z);
        let [drawn, expected] = [vec![points(places.clone())], places.iter().map(square).collect()].map(|parts| {
            let material = Material { two_sided: true, ..flat(WHITE) };
            let mut list = list_of(pixel_camera(SIZE), parts.into_iter().map(|it| (it, material.clone())));
            list.look.antialiasing = Antialiasing::Msaa4;
            colors(&draw(&list, SIZE)).to_vec()
        });
        assert!(drawn == expected);
    }
}

#[test]
fn widths_grow_with_the_frame_and_not_with_antialiasing() {
    for (height, width) in [(64, 1.0), (720, 1.0), (2160, 3.0)] {
        for antialiasing in [Antialiasing::Off, Antialiasing::Msaa4, Antialiasing::Ssaa16] {
            let size = [8, height];
            let line = lines(&[[[-5.0, 20.5, -1.0], [20.0, 20.5, -1.0]]]);
            let mut list = list_of(pixel_camera(size), [(line, flat(WHITE))]);
            list.look.antialiasing = antialiasing;
            let frame = draw(&list, size);
            let light: f32 = (0..height).map(|y| f32::from(color_at(&frame, 3, y)[0])).sum();
            assert_eq!(light / 255.0, width, "{height} rows, {antialiasing:?}");
        }
    }
}

#[test]
fn a_point_just_outside_the_frame_reaches_into_it() {
    let point = points(vec![[-0.9, 10.5, -1.0]]);
    let frame = draw(&list_of(pixel_camera(SIZE), [(point, flat(WHITE))]), SIZE);
    assert_eq!(frame.ids().iter().sum::<u32>(), 3);
}

/// It runs from behind the eye into the distance, and is red in proportion.
#[test]
fn a_line_through_the_near_plane_has_its_true_depth_and_colour() {
    const SIDE: u32 = 201;
    for (near, behind) in [(2.0, 0.0), (2.0, 5.0), (1e-3, 5.0)] {
        let line = Geometry {
            colors: Some(vec![[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 1.0]]),
            ..lines(&[[[0.0, -1.0, behind], [0.0, -1.0, -10.0]]])
        };
        let mut list = list_of(wide_camera(near, 20.0), [(line, flat(WHITE))]);
        list.look.shading = Shading::Pbr;
        let frame = draw(&list, [SIDE; 2]);
        for y in 0..SIDE {
            let (distance, index) = (100.5 / (y as f32 - 100.0), (y * SIDE + 100) as usize);
            let seen = (near..10.0).contains(&distance);
            assert_eq!(frame.ids()[index - 1..=index + 1], [0, seen.into(), 0], "row {y}");
            if seen {
                assert!((frame.depth()[index] / distance - 1.0).abs() < 1e-3);
                let red = 1.055 * ((distance + behind) / (10.0 + behind)).powf(1.0 / 2.4) - 0.055;
                assert_near(color_at(&frame, 100, y), [255.0 * red, 0.0, 0.0], 2.0);
            }
        }
    }
}

#[test]
fn each_point_has_its_own_texel_and_is_unlit_without_normals() {
    let texels = Random(1).texels([90, 1]);
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    let material = Material { unlit: false, ..textured([90, 1], &texels, sampler) };
    let cloud = Geometry {
        uvs: Some((0..90).map(|i| [(i as f32 + 0.5) / 90.0, 0.5]).collect()),
        ..points((0..90).map(|i| [3.0 * i as f32 + 1.5, 1.5, -1.0]).collect())
    };
    let with_normals = Geometry { normals: Some(vec![[0.0, 0.0, 1.0]; 90]), ..cloud.clone() };
    let [unlit, lit] = [cloud, with_normals].map(|cloud| {
        let mut list = list_of(pixel_camera(SIZE), [(cloud, material.clone())]);
        list.look.ambient = 0.0;
        draw(&list, SIZE)
    });
    for x in 0..270 {
        let [r, g, b, _] = texels[x as usize / 3].map(f32::from);
        assert_near(color_at(&unlit, x, SIZE[1] - 1 - x % 3), [r, g, b], 1.0);
        assert_near(color_at(&lit, x, SIZE[1] - 1), [0.0; 3], 0.0);
    }
}

#[test]
fn a_wireframe_is_each_edge_once() {
    let ([a, b], [c, d]) =
        ([10.2, 60.7].map(|y| [20.3, y, -1.0]), [10.2, 60.7].map(|y| [250.6, y, -1.0]));
    // The triangles share no vertex, differ in their attributes, and one faces away.
    let faces = Geometry {
        uvs: Some((0..6).map(|i| [i as f32; 2]).collect()),
        ..soup(&[[a, b, c], [b, c, d]])
    };
    let glass =
        Material { alpha: AlphaMode::Blend, two_sided: false, ..flat([1.0, 1.0, 1.0, 0.6]) };
    let mut wireframe = list_of(pixel_camera(SIZE), [(faces, glass.clone())]);
    wireframe.look.wireframe = true;
    let edges = lines(&[[a, b], [b, c], [c, a], [c, d], [d, b]]);
    let expected = draw(&list_of(pixel_camera(SIZE), [(edges, glass)]), SIZE);
    assert!(expected.ids().iter().sum::<u32>() > 700);
    assert!(draw(&wireframe, SIZE).pixels() == expected.pixels());
}

#[test]
fn a_wireframe_leaves_the_screen_alone() {
    let panel = Material { space: Space::Overlay, ..flat(WHITE) };
    let mut list = list_of(pixel_camera(SIZE), [(rectangle([0.0; 2], [50.0; 2], 0.0), panel)]);
    list.look.wireframe = true;
    assert_eq!(color_at(&draw(&list, SIZE), 10, 25), [255; 4]);
}

#[test]
fn strokes_cast_no_shadows() {
    let floor = (rectangle([0.0; 2], [300.0, 70.0], -50.0), Material::default());
    let cloud = (points(scattered(&mut Random(2), 500)), Material::default());
    let mut list = list_of(pixel_camera(SIZE), [floor, cloud]);
    list.lights.push(Light { shadows: true, ..Light::sun(Vec3::ONE, vec3(0.3, 0.0, -1.0)) });
    let without = draw(&list, SIZE);
    list.look.shadows = true;
    assert!(draw(&list, SIZE).pixels() == without.pixels());
}

#[test]
fn posed_lines_draw_as_built_ones() {
    let ends = scattered(&mut Random(3), 2 * 75);
    let built = lines(ends.as_chunks().0);
    let rest = Deformable::new(Geometry { positions: vec![[0.0; 3]; 150], ..built.clone() });
    let posed = rest.unwrap().pose(|index| [ends[index].into(), Vec3::ZERO]);
    let mut list = list_of(pixel_camera(SIZE), [(built, flat(WHITE))]);
    let (expected, part) = (hash(&draw(&list, SIZE)), list.objects().next().unwrap().part());
    Arc::make_mut(&mut list.parts).replace(part, Arc::new(posed), Arc::new(flat(WHITE)));
    assert_eq!(hash(&draw(&list, SIZE)), expected);
}
