//! Every kind of image file, whole and damaged.

use cerium_scenegraph::{Library, LoadOptions, Result};
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

use crate::support::*;

const HALVES: [[u8; 3]; 2] = [[200, 40, 40], [40, 80, 220]];

pub const SAMPLES: &[&[u8]] = &[
    include_bytes!("samples/halves-cmyk.jpg"),
    include_bytes!("samples/halves-palette.png"),
    include_bytes!("samples/halves-progressive.jpg"),
    include_bytes!("samples/halves-lossy.webp"),
];

pub fn with_image(image: &[u8]) -> Result<Library> {
    load_first(&[("model.glb", &Gltf::textured("a.img").glb()), ("a.img", image)])
}

fn decoded(image: &[u8]) -> Vec<[u8; 4]> {
    texels(material(&drawn(with_image(image)), 0).texture.as_ref().unwrap())
}

fn noise() -> Vec<u8> {
    let image = RgbImage::from_fn(48, 32, |x, y| Rgb([(x * y * 97) as u8, (x * 83) as u8, 0]));
    encode(image, ImageFormat::Jpeg)
}

#[test]
fn every_kind_of_image_gives_the_same_colours() {
    let image = DynamicImage::from(RgbImage::from_fn(32, 16, |x, _| Rgb(HALVES[x as usize / 16])));
    let written = [
        encode(image.to_rgba8(), ImageFormat::Png),
        encode(image.to_rgb16(), ImageFormat::Png),
        encode(image.clone(), ImageFormat::Jpeg),
        encode(image.clone(), ImageFormat::Bmp),
        encode(image, ImageFormat::Tga),
    ];
    for (at, file) in written.iter().map(Vec::as_slice).chain(SAMPLES.iter().copied()).enumerate() {
        let texels = decoded(file);
        for (found, expected) in [texels[4], texels[28]].into_iter().zip(HALVES) {
            let is_near = found.iter().zip(expected).all(|(&a, b)| a.abs_diff(b) <= 4);
            assert!(is_near && found[3] == 255, "image {at}: {found:?} is not {expected:?}");
        }
    }
}

#[test]
fn grey_images_fill_all_three_channels() {
    let grey = DynamicImage::from(RgbImage::from_pixel(8, 8, Rgb([90; 3])));
    for file in [
        encode(grey.to_luma8(), ImageFormat::Png),
        encode(grey.to_luma_alpha16(), ImageFormat::Png),
        encode(grey.to_luma8(), ImageFormat::Jpeg),
    ] {
        assert_eq!(decoded(&file), [[90, 90, 90, 255]; 64]);
    }
}

#[test]
fn a_webp_takes_the_place_of_its_fallback() {
    let mut file = Gltf::textured(&data_uri(&png(1, 1)));
    let webp = serde_json::json!({"uri": data_uri(SAMPLES[3])});
    file.json["images"].as_array_mut().unwrap().push(webp);
    file.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] = 1.into();
    assert_eq!(material(&file.draw_list(), 0).texture.as_ref().unwrap().size(), [32, 16]);
}

#[test]
fn the_largest_tapestries_may_be_left_out() {
    let options = LoadOptions { texture_side: 16, ..LoadOptions::default() };
    let model = Gltf::textured(&data_uri(&png(64, 32))).glb();
    let list = drawn(load_first_with(&[("model.glb", &model)], options));
    assert_eq!(texels(material(&list, 0).texture.as_ref().unwrap()).len(), 16 * 8);
}

#[test]
fn a_jpeg_may_have_bytes_after_its_end_but_no_pixels_missing() {
    let (jpeg, whole) = (noise(), decoded(&noise()));
    for trailer in [&b"\0\0\0"[..], b"\xff\xd8\xff\xda and a film"] {
        assert_eq!(decoded(&[&jpeg, trailer].concat()), whole);
    }
    for length in (3..jpeg.len() - 2).rev().step_by(7) {
        assert_refused(with_image(&jpeg[..length]), "image 0: \"a.img\": damaged image");
    }
}

#[test]
fn a_jpeg_may_have_bytes_between_its_headers() {
    for jpeg in [&noise(), SAMPLES[2]] {
        let tables = jpeg.windows(2).position(|marker| marker == [0xff, 0xdb]).unwrap();
        let padded = [&jpeg[..tables], &[0; 9], &jpeg[tables..]].concat();
        assert_eq!(decoded(&padded), decoded(jpeg));
    }
}

#[test]
fn damage_in_the_middle_of_a_jpeg_is_named() {
    let jpeg = noise();
    let (head, tail) = jpeg.split_at(jpeg.len() * 2 / 3);
    for middle in [&[][..], &[0xff; 200], &[0xff, 0xd3], &[0xff, 0xd9]] {
        assert_refused(with_image(&[head, middle, &tail[200..]].concat()), "damaged image");
    }
}

#[test]
fn a_jpeg_has_the_same_texels_with_and_without_vector_instructions() {
    for file in [&noise(), SAMPLES[0], SAMPLES[2]] {
        let options = DecoderOptions::default().set_use_unsafe(false);
        let portable = JpegDecoder::new_with_options(ZCursor::new(file), options).decode().unwrap();
        let found = decoded(file).into_iter().flat_map(|[red, green, blue, _]| [red, green, blue]);
        assert!(found.eq(portable));
    }
}
