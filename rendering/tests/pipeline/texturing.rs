//! Sampling, against the formulas of OpenGL.

use cerium_rendering::{glam::*, *};
use proptest::prelude::*;

use crate::{reference, support::*};

fn sample(size: [u32; 2], texels: &[[u8; 4]], wrap: [Wrap; 2], uv: [f64; 2]) -> [f32; 3] {
    let taps = [0, 1].map(|axis| {
        let side = i64::from(size[axis]);
        let place = uv[axis] * side as f64 - 0.5;
        [(0, 1.0 - (place - place.floor())), (1, place - place.floor())].map(|(offset, weight)| {
            let index = place.floor() as i64 + offset;
            let folded = index.rem_euclid(2 * side);
            let index = match wrap[axis] {
                Wrap::Repeat => index.rem_euclid(side),
                Wrap::Clamp => index.clamp(0, side - 1),
                Wrap::Mirror => folded.min(2 * side - 1 - folded),
            };
            (index as usize, weight)
        })
    });
    [0, 1, 2].map(|channel| {
        let texel = |x: usize, y: usize| f64::from(texels[y * size[0] as usize + x][channel]);
        let row = |(y, down): (usize, f64)| taps[0].map(|(x, across)| texel(x, y) * across * down);
        taps[1].into_iter().flat_map(row).sum::<f64>() as f32
    })
}

fn any_wrap() -> impl Strategy<Value = Wrap> {
    prop_oneof![Just(Wrap::Repeat), Just(Wrap::Clamp), Just(Wrap::Mirror)]
}

proptest! {
    #![proptest_config(seeded(32))]

    /// The triangle starts behind the camera, so this checks clipped attributes too.
    #[test]
    fn bilinear_sampling_in_perspective(size in [1..24u32, 1..24u32], wrap in [any_wrap(), any_wrap()], seed: u64) {
        let texels = Random(seed).texels(size);
        let material = textured(size, &texels, Sampler { mipmap: Mipmap::Off, wrap, ..Sampler::default() });
        let triangle = [[-9.0, -1.0, -4.0], [0.0, -1.0, 2.0], [9.0, 0.5, -5.0]];
        let uvs = [[-1.3, -1.1], [0.4, 2.2], [2.1, -0.6]];
        let geometry = Geometry { uvs: Some(uvs.to_vec()), ..soup(&[triangle]) };
        let frame = draw(&list_of(wide_camera(0.1, 10.0), [(geometry, material)]), [70, 40]);
        let covered: Vec<_> = (0..70 * 40).filter(|&index| frame.ids()[index as usize] == 1).collect();
        prop_assert!(covered.len() > 500);
        for (x, y) in covered.into_iter().map(|index| (index % 70, index / 70)) {
            let hit = reference::cast(triangle, [70, 40], f64::from(x) + 0.5, f64::from(y) + 0.5);
            let uv = [0, 1].map(|axis| hit.weights.dot(Vec3::from(uvs.map(|uv| uv[axis])).as_dvec3()));
            assert_near(color_at(&frame, x, y), sample(size, &texels, wrap, uv), 2.5);
        }
    }

    #[test]
    fn a_texel_to_a_pixel_is_exact_with_any_filter(size in [1..300u32, 1..40u32], nearest: bool, seed: u64) {
        let texels = Random(seed).texels(size);
        let filter = if nearest { Filter::Nearest } else { Filter::Linear };
        let sampler = Sampler { magnify: filter, minify: filter, mipmap: Mipmap::Nearest, ..Sampler::default() };
        let quad = rectangle([0.0; 2], size.map(|side| side as f32), -1.0);
        let frame = draw(&list_of(pixel_camera(size), [(quad, textured(size, &texels, sampler))]), size);
        let expected: Vec<_> = texels.iter().map(|&[r, g, b, _]| [r, g, b, 255]).collect();
        prop_assert_eq!(colors(&frame), expected);
    }
}

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];

#[test]
fn nearest_filtering_magnifies_into_blocks() {
    let sampler = Sampler { magnify: Filter::Nearest, ..Sampler::default() };
    let quad = rectangle([0.0; 2], [8.0, 2.0], -1.0);
    let frame = draw(
        &list_of(pixel_camera([8, 1]), [(quad, textured([2, 1], &[BLACK, WHITE], sampler))]),
        [8, 1],
    );
    assert_eq!(colors(&frame), [[BLACK; 4], [WHITE; 4]].as_flattened());
}

#[test]
fn tapestries_are_averaged_in_linear_light() {
    let smallest = |size: [u32; 2], texels: &[[u8; 4]], encoding| {
        let texture =
            Texture::new(size[0], size[1], texels.as_flattened(), encoding, Sampler::default());
        texture.unwrap().tapestries().last().unwrap()
    };
    // A half is 188 in sRGB, and a third 156.
    assert_eq!(
        smallest([2, 1], &[[0; 4], WHITE], Encoding::Srgb),
        ([1, 1], vec![188, 188, 188, 128])
    );
    assert_eq!(smallest([1, 3], &[BLACK, BLACK, WHITE], Encoding::Srgb).1, [156, 156, 156, 255]);
    assert_eq!(smallest([2, 1], &[[0; 4], WHITE], Encoding::Linear).1, [128; 4]);
    for level in 0..=255 {
        assert_eq!(smallest([7, 5], &[[level; 4]; 35], Encoding::Srgb).1, [level; 4]);
    }
}

/// Columns of white, black, black, black. On the first column, level 0 is white, level 1 is 188
/// and level 2 is 137.
fn first_column_at(texels_per_pixel: f32, mipmap: Mipmap) -> [u8; 4] {
    let texels: Vec<_> = (0..64).map(|index| if index % 4 == 0 { WHITE } else { BLACK }).collect();
    let sampler =
        Sampler { minify: Filter::Nearest, magnify: Filter::Nearest, mipmap, ..Sampler::default() };
    let mut quad = rectangle([0.0; 2], [8.0; 2], -1.0);
    quad.uvs.iter_mut().flatten().for_each(|uv| *uv = [0.05, uv[1] * texels_per_pixel]);
    color_at(
        &draw(&list_of(pixel_camera([8, 8]), [(quad, textured([8, 8], &texels, sampler))]), [8, 8]),
        3,
        3,
    )
}

#[test]
fn the_tapestry_follows_the_footprint() {
    for (texels_per_pixel, level) in
        [(0.5, 255), (1.4, 255), (1.43, 188), (2.8, 188), (2.85, 137), (1e6, 137)]
    {
        assert_eq!(
            first_column_at(texels_per_pixel, Mipmap::Nearest)[0],
            level,
            "{texels_per_pixel}"
        );
    }
    assert_eq!(first_column_at(4.0, Mipmap::Off), WHITE);
    assert_eq!(first_column_at(0.5, Mipmap::Fixed(1))[0], 188);
    for texels_per_pixel in [1.0f32, 1.2, 1.5, 1.9, 2.0] {
        let expected = 255.0 + (188.0 - 255.0) * texels_per_pixel.log2();
        assert_near(first_column_at(texels_per_pixel, Mipmap::Linear), [expected; 3], 3.5);
    }
}

#[test]
fn an_alpha_test_shows_what_lies_behind() {
    let texels = [[255, 0, 0, 127], [255, 0, 0, 128], [255, 0, 0, 0], [255, 0, 0, 255]];
    let holed = Material {
        alpha: AlphaMode::Mask { cutoff: 0.5 },
        ..textured([4, 1], &texels, Sampler::default())
    };
    let quad = |z| rectangle([0.0; 2], [4.0, 1.0], z);
    let frame = draw(
        &list_of(pixel_camera([4, 1]), [(quad(-1.0), holed), (quad(-2.0), flat([1.0; 4]))]),
        [4, 1],
    );
    assert_eq!(colors(&frame), [WHITE, [255, 0, 0, 255], WHITE, [255, 0, 0, 255]]);
    assert_eq!(frame.depth(), [2.0, 1.0, 2.0, 1.0]);
}
