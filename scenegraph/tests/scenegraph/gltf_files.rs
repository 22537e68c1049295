//! Containers, and the files that a model may and may not read.

use cerium_scenegraph::{Library, LoadOptions, Result};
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
    for uri in [
        "my data/é.bin",
        "my%20data/%C3%A9.bin",
        r"my data\é.bin",
        "MY DATA/É.BIN",
        "my data/e\u{301}.bin",
        r"C:\Users\me\my data\é.bin",
        "/home/me/my data/é.bin",
        "./my data/../my data/é.bin",
    ] {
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
    file.json["animations"] =
        json!([{"channels": [{"sampler": 9, "target": {"node": 0, "path": "scale"}}]}]);
    file.json["buffers"] = json!([{}, {"uri": "missing.bin"}]);
    let options = LoadOptions { pbr_maps: false, animations: false, ..LoadOptions::default() };
    let library = load_first_with(&[("model.glb", &file.glb())], options).unwrap();
    assert!(library.warnings().is_empty());
    assert_refused(file.load(), "animation 0: sampler 9 does not exist");
}

#[test]
fn a_named_root_widens_what_may_be_read_and_no_further() {
    let file = Gltf::triangle();
    let (near, far) = (file.with_buffer_at("../a.bin"), file.with_buffer_at("../../a.bin"));
    let folder = write_all(&[
        ("root/inner/model.gltf", &near),
        ("root/inner/far model.gltf", &far),
        ("root/a.bin", &file.buffer),
        ("a.bin", &file.buffer),
    ]);
    let root = folder.path().join("root");
    let options = LoadOptions { root: Some(&root), ..LoadOptions::default() };
    assert_refused(Library::load(root.join("inner/model.gltf")), "--root DIR");
    assert_triangle(Library::load_with(root.join("inner/model.gltf"), options));
    assert_refused(Library::load_with(root.join("inner/far model.gltf"), options), OUTSIDE);
}

#[test]
fn a_texture_that_cannot_be_had_is_a_warning() {
    for (uri, cause) in [
        ("gone.png", "image 0: \"gone.png\": the file is not there"),
        ("../a.png", OUTSIDE),
        ("https://example.invalid/a.png", "not URLs"),
        ("notes.png", "not a PNG"),
    ] {
        let model = Gltf::textured(uri).glb();
        let files =
            [("inner/model.glb", &*model), ("a.png", &png(1, 1)), ("inner/notes.png", b"words")];
        assert_warned(load_first(&files), cause);
        let list = drawn(load_first(&files));
        assert!(world_corners(&list) == TRIANGLE && material(&list, 0).texture.is_none());
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let model = write_all(&[("model.glb", b"glTF")]);
    let path = model.path().join("model.glb");
    std::fs::File::options().write(true).open(&path).unwrap().set_len(5 << 30).unwrap();
    assert_refused(Library::load(path), "bytes in its files; the limit is");
}

#[test]
fn a_model_in_memory_reads_no_files() {
    let file = Gltf::triangle();
    let folder = write_all(&[("a.bin", &file.buffer)]);
    let name = folder.path().join("model.gltf");
    assert_triangle(Library::from_bytes(&name, &file.glb()));
    assert_refused(Library::from_bytes(&name, &file.with_buffer_at("a.bin")), "may read no files");
}

#[test]
fn every_spelling_that_the_specification_allows_is_read() {
    let file = Gltf::triangle();
    let escaped = String::from_iter(file.buffer.iter().map(|byte| format!("%{byte:02x}")));
    let json = |uri: &str| String::from_utf8(file.with_buffer_at(uri)).unwrap();
    let plain = json(&data_uri(&file.buffer));
    let respelt = |from: &str, to: &str| {
        assert!(plain.contains(from));
        plain.replace(from, to)
    };
    for text in [
        respelt("\"count\": 3", "\"count\": 3.0"),
        respelt("5126", "5.126e3"),
        respelt("\"mesh\": 0", "\"mesh\": 7, \"mesh\": 0"),
        respelt("\"2.0\"", "\"2.1\", \"minVersion\": \"2.0\""),
        json(&format!(" DATA:application/gltf-buffer,{escaped}\n")),
    ] {
        assert_eq!(world_corners(&drawn(load("model.gltf", &text))), TRIANGLE, "{text}");
    }
    assert_refused(load("model.gltf", respelt("\"count\": 3", "\"count\": 3.5")), "3.5");
    let newer = respelt("\"2.0\"", "\"2.1\", \"minVersion\": \"2.1\"");
    assert_refused(load("model.gltf", newer), "it needs glTF \"2.1\"");
}

#[test]
fn the_files_that_a_model_names_are_found_without_loading_it() {
    let mut gltf = Gltf::textured("Used.PNG");
    gltf.json["images"] = serde_json::json!([{"uri": "Used.PNG"}, {"uri": "not%20used.png"}]);
    gltf.json["extensionsRequired"] = serde_json::json!(["EXT_unknown"]);
    let ply = "ply\nformat ascii 1.0\ncomment TextureFile used.png\nend_header\n";
    let files: [(&str, &[u8]); _] = [
        ("a.glb", &gltf.glb()),
        ("a.gltf", &gltf.with_buffer_at("a.bin")),
        ("a.obj", b"# mtllib no.mtl\nv nonsense\n\tMTLLIB in/a.mtl\n"),
        ("a.ply", ply.as_bytes()),
        ("in/a.mtl", b"newmtl a\nKd nonsense\nmap_Ks -s 2 ../not used.png\n"),
        ("a.bin", b""),
        ("no.mtl", b""),
        ("used.png", b""),
        ("not used.png", b""),
    ];
    let folder = write_all(&files);
    for (model, expected) in [
        ("a.glb", &["not used.png", "used.png"][..]),
        ("a.gltf", &["a.bin", "not used.png", "used.png"]),
        ("a.obj", &["a.mtl", "not used.png"]),
        ("a.ply", &["used.png"]),
    ] {
        let found = cerium_scenegraph::files_named_by(&folder.path().join(model), None);
        let mut names: Vec<_> = found.iter().map(|path| path.file_name().unwrap()).collect();
        names.sort();
        assert_eq!(names, expected, "{model}");
    }
}
