//! Containers, and the files that a model may and may not read.

use cerium_scenegraph::{Library, Result};
use image::codecs::jpeg::JpegEncoder;
use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::*;

const OUTSIDE: &str = "only files in or below its own folder";

#[track_caller]
fn assert_triangle(library: Result<Library>) {
    assert_eq!(world_corners(&draw_list(&scene(&library.unwrap()))), TRIANGLE);
}

#[test]
fn all_three_containers_hold_the_same_model() {
    let file = Gltf::triangle();
    assert_triangle(load("model.GLB", file.glb()));
    assert_triangle(load("model.gltf", file.with_buffer_at(&data_uri(&file.buffer))));
    assert_triangle(load_first(&[
        ("model.gltf", &file.with_buffer_at("a.bin")),
        ("a.bin", &file.buffer),
    ]));
}

#[test]
fn a_byte_order_mark_is_understood() {
    let file = Gltf::triangle();
    let text = format!(
        "\u{feff}{}",
        String::from_utf8(file.with_buffer_at(&data_uri(&file.buffer))).unwrap()
    );
    assert_triangle(load("model.gltf", &text));
    assert_triangle(load(
        "model.gltf",
        Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)),
    ));
}

#[test]
fn names_may_be_spelled_as_exporters_spell_them() {
    let file = Gltf::triangle();
    for uri in
        ["my data/é.bin", "my%20data/%C3%A9.bin", r"my data\é.bin", "./my data/../my data/é.bin"]
    {
        let json = file.with_buffer_at(uri);
        assert_triangle(load_first(&[("model.gltf", &json), ("my data/é.bin", &file.buffer)]));
    }
}

#[test]
fn files_outside_the_folder_are_refused() {
    let file = Gltf::triangle();
    for uri in ["../a.bin", "%2E%2E/a.bin", r"..\a.bin", "b/../../a.bin"] {
        let json = file.with_buffer_at(uri);
        assert_refused(
            load_first(&[("inner/model.gltf", &json), ("a.bin", &file.buffer)]),
            OUTSIDE,
        );
    }
    let elsewhere = tempfile::NamedTempFile::new().unwrap();
    let absolute = elsewhere.path().to_str().unwrap();
    assert_refused(load("model.gltf", file.with_buffer_at(absolute)), OUTSIDE);
    assert_refused(
        load("model.gltf", file.with_buffer_at(&format!("file://{absolute}"))),
        "not URLs",
    );
}

#[test]
#[cfg(unix)]
fn a_link_out_of_the_folder_is_refused() {
    let file = Gltf::triangle();
    let (folder, elsewhere) =
        (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let model = folder.path().join("model.gltf");
    std::fs::write(&elsewhere, &file.buffer).unwrap();
    std::fs::write(&model, file.with_buffer_at("a.bin")).unwrap();
    std::os::unix::fs::symlink(&elsewhere, folder.path().join("a.bin")).unwrap();
    assert_refused(Library::load(model), OUTSIDE);
}

#[test]
fn an_image_may_lie_in_a_buffer_or_a_file() {
    let size = |library: Result<Library>| {
        material(&draw_list(&scene(&library.unwrap())), 0).texture.as_ref().unwrap().size()
    };
    let mut file = Gltf::textured("a.png");
    assert_eq!(size(load_first(&[("model.glb", &file.glb()), ("a.png", &png(4, 2))])), [4, 2]);

    file.json["images"][0] = json!({"bufferView": file.view(&png(1, 7))});
    assert_eq!(size(file.load()), [1, 7]);
}

#[test]
fn what_is_not_drawn_is_not_read() {
    let mut file = Gltf::textured("missing.png");
    file.json["materials"] = json!([{"normalTexture": {"index": 0}}]);
    file.json["buffers"] = json!([{}, {"uri": "missing.bin"}]);
    assert_triangle(file.load());
}

#[test]
fn a_jpeg_may_have_bytes_after_its_end_but_none_missing() {
    let noise = RgbImage::from_fn(24, 16, |x, y| Rgb([(x * y * 97) as u8, (x * 83) as u8, 0]));
    let mut plain = Vec::new();
    JpegEncoder::new(&mut plain).encode_image(&noise).unwrap();
    // A comment that holds an end-of-image marker, as a thumbnail does.
    let jpeg = [&plain[..2], &[0xff, 0xfe, 0, 4, 0xff, 0xd9], &plain[2..]].concat();
    let model = Gltf::textured("a.jpg").glb();
    let load = |jpeg: &[u8]| load_first(&[("model.glb", &model), ("a.jpg", jpeg)]);

    for trailer in [&b""[..], b"\0\0\0", b"\xff\xd8\xff\xda and a film"] {
        let list = draw_list(&scene(&load(&[&jpeg, trailer].concat()).unwrap()));
        assert_eq!(material(&list, 0).texture.as_ref().unwrap().size(), [24, 16]);
    }
    for length in 3..jpeg.len() {
        assert_refused(load(&jpeg[..length]), "image 0: \"a.jpg\": damaged image");
    }
}
