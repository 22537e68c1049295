//! Anti-aliasing, against counting the samples that a shape covers.

use cerium_rendering::{glam::*, *};

use crate::{scenes::*, support::*};

const SIZE: [u32; 2] = [300, 37];
const MULTISAMPLES: [[f64; 2]; 4] =
    [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

/// Where a pixel's samples lie, from its top left corner.
fn samples(antialiasing: Antialiasing) -> Vec<DVec2> {
    let grid = |side: u32| {
        (0..side * side)
            .map(move |i| (UVec2::new(i % side, i / side).as_dvec2() + 0.5) / f64::from(side))
    };
    match antialiasing {
        Antialiasing::Off => grid(1).collect(),
        Antialiasing::Msaa4 => MULTISAMPLES.map(DVec2::from).into(),
        Antialiasing::Ssaa4 => grid(2).collect(),
        Antialiasing::Ssaa16 => grid(4).collect(),
        other => unimplemented!("the samples of {other:?}"),
    }
}

const SMOOTH: [Antialiasing; 3] = [Antialiasing::Msaa4, Antialiasing::Ssaa4, Antialiasing::Ssaa16];

#[test]
fn an_edge_covers_the_samples_that_lie_inside_it() {
    let mut random = Random(1);
    for (antialiasing, look) in
        SMOOTH.into_iter().flat_map(|it| [(it, Look::default()), (it, pbr_in(0.0))])
    {
        for alpha in [AlphaMode::Opaque, AlphaMode::Mask { cutoff: 0.5 }, AlphaMode::Blend] {
            let corners = [(); 3].map(|()| {
                let snapped = |value: f32| (value * 256.0).round() / 256.0;
                [snapped(random.between(-20.0, 320.0)), snapped(random.between(-5.0, 42.0)), -1.0]
            });
            let list = list_of(
                pixel_camera(SIZE),
                [(soup(&[corners]), Material { alpha, ..flat([1.0; 4]) })],
            );
            let look = Look { antialiasing, background: [0; 4], ..look.clone() };
            let frame = draw(&DrawList { look, ..list }, SIZE);
            let corners = corners.map(|[x, y, _]| DVec2::new(x.into(), 37.0 - f64::from(y)));
            let inside = |point: DVec2| {
                let sides = [0, 1, 2]
                    .map(|i| (corners[(i + 1) % 3] - corners[i]).perp_dot(point - corners[i]));
                sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
            };
            let samples = samples(antialiasing);
            for (index, &color) in colors(&frame).iter().enumerate() {
                let pixel = DVec2::new((index % 300) as f64, (index / 300) as f64);
                let covered = samples.iter().filter(|&&sample| inside(pixel + sample)).count();
                let level = (255.0 * covered as f32 / samples.len() as f32).round() as u8;
                assert_eq!(color, [level; 4], "{antialiasing:?} at {pixel}");
            }
        }
    }
}

#[test]
fn multisamples_follow_the_fill_rule_on_triangles_of_any_size() {
    let mut random = Random(2);
    let look = Look { antialiasing: Antialiasing::Msaa4, background: [0; 4], ..Look::default() };
    let reaches = [0.7, 3.0, 40.0, 20_000.0];
    for reach in reaches.into_iter().flat_map(|x| reaches.map(|y| [x, y])).cycle().take(160) {
        // On a grid of eighths, edges often pass exactly through samples.
        let middle = [random.between(0.0, 300.0), random.between(0.0, 37.0)];
        let mut eighths =
            |axis: usize| ((middle[axis] + random.between(-1.0, 1.0) * reach[axis]) * 8.0) as i64;
        let mut corners = [(); 3].map(|()| I64Vec2::new(eighths(0), eighths(1)));
        let in_world = corners.map(|at| [at.x as f32 / 8.0, 37.0 - at.y as f32 / 8.0, -1.0]);
        let list = list_of(pixel_camera(SIZE), [(soup(&[in_world]), flat([1.0; 4]))]);
        let frame = draw(&DrawList { look: look.clone(), ..list }, SIZE);

        if (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]) < 0 {
            corners.reverse();
        }
        let covers = |point: I64Vec2| {
            (0..3).all(|from| {
                let edge = corners[(from + 1) % 3] - corners[from];
                let is_top_or_left = edge.y < 0 || (edge.y == 0 && edge.x > 0);
                edge.perp_dot(point - corners[from]) + i64::from(is_top_or_left) > 0
            })
        };
        for (index, color) in (0..).zip(colors(&frame)) {
            let pixel = I64Vec2::new(index % 300, index / 300);
            let samples = MULTISAMPLES.map(|it| pixel * 8 + (DVec2::from(it) * 8.0).as_i64vec2());
            let covered = samples.into_iter().filter(|&sample| covers(sample)).count();
            assert_eq!(color[3], [0, 64, 128, 191, 255][covered], "{corners:?} at {pixel}");
        }
    }
}

#[test]
fn surfaces_that_cross_are_compared_at_each_sample() {
    // The slope is the nearer from 10.5 on, which is the middle of a pixel.
    let slope = soup(&[[[0.5, -99.0, -20.0], [20.5, -99.0, 0.0], [10.5, 99.0, -10.0]]]);
    let things = [
        (rectangle([0.0; 2], [40.0; 2], -10.0), flat([0.0, 0.0, 0.0, 1.0])),
        (slope, flat([1.0; 4])),
    ];
    let look = Look { antialiasing: Antialiasing::Msaa4, ..pbr_in(0.0) };
    let frame = draw(&DrawList { look, ..list_of(pixel_camera(SIZE), things) }, SIZE);
    for (x, light) in [(9, 0.0), (10, 0.5), (11, 1.0)] {
        assert_near(color_at(&frame, x, 30), [srgb(light); 3], 1.0);
    }
}

#[test]
fn multisampling_shades_the_inside_of_a_triangle_as_one_sample_does() {
    let mut list = medley(1, PERSPECTIVE, false);
    let plain = draw(&list, [400, 300]);
    list.look.antialiasing = Antialiasing::Msaa4;
    let smooth = draw(&list, [400, 300]);
    let alike = |(a, b): &(&[u8; 4], &[u8; 4])| (0..4).all(|i| a[i].abs_diff(b[i]) <= 1);
    let floor = (0..400 * 300)
        .filter(|&i| plain.ids()[i] == 1)
        .map(|i| (&colors(&plain)[i], &colors(&smooth)[i]));
    assert!(floor.clone().filter(alike).count() * 10 > floor.count() * 8);
}

#[test]
fn depth_ids_and_normals_are_those_of_the_centres() {
    let mut list = medley(2, PERSPECTIVE, false);
    let plain = draw(&list, SIZE);
    for antialiasing in SMOOTH {
        list.look.antialiasing = antialiasing;
        let smooth = draw(&list, SIZE);
        assert!(
            smooth.depth() == plain.depth()
                && smooth.ids() == plain.ids()
                && smooth.normals() == plain.normals()
        );
        assert!(smooth.pixels() != plain.pixels());
    }
}

#[test]
fn the_widest_frame_is_drawn_in_parts_without_a_seam() {
    let size = [Frame::MAX_SIDE, 3];
    for antialiasing in SMOOTH {
        let bars = (1..16).map(|bar| bar as f32 * 1024.0).map(|x| {
            (
                rectangle([x - 2.5, 0.0], [x + 2.5, 3.0], -1.0),
                textured([1, 1], &[[255; 4]], Sampler::default()),
            )
        });
        let look = Look { antialiasing, background: [0; 4], ..Look::default() };
        let mut renderer =
            renderer(2, cerium_taskmanager::MemoryModel::Cell, RendererOptions::default());
        let frame =
            draw_with(&mut renderer, &DrawList { look, ..list_of(pixel_camera(size), bars) }, size);
        for x in 8..size[0] - 8 {
            let expected =
                [128, 255, 255, 255, 255, 128].get((x as usize + 3) % 1024).unwrap_or(&0);
            assert_eq!(color_at(&frame, x, 1), [*expected; 4], "{antialiasing:?} at {x}");
        }
    }
}
