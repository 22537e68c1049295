//! MTL's materials, and how they are found.

use cerium_rendering::{AlphaMode, Material, Wrap};
use cerium_scenegraph::{Library, Result};
use image::{ImageFormat, Rgb, RgbImage};

use crate::support::*;

const FACE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

fn swatch(rgb: [u8; 3]) -> Vec<u8> {
    encode(RgbImage::from_pixel(2, 2, Rgb(rgb)), ImageFormat::Png)
}

fn with_library(library: &str) -> Result<Library> {
    load_first(&[
        ("model.obj", format!("mtllib a.mtl\nusemtl m\n{FACE}").as_bytes()),
        ("a.mtl", library.as_bytes()),
        ("red wood.png", &swatch([200, 0, 0])),
        ("grey.png", &swatch([100; 3])),
        ("light.png", &swatch([220; 3])),
        ("normals.png", &swatch([140, 128, 250])),
    ])
}

fn read(statements: &str) -> Material {
    material(&drawn(with_library(&format!("newmtl m\n{statements}"))), 0).clone()
}

#[test]
fn a_model_without_materials_is_two_sided_glossy_grey() {
    let list = drawn(load("model.obj", FACE));
    let Material { color: [red, green, blue, _], two_sided, metallic, roughness, .. } =
        *material(&list, 0);
    assert!(red == green && green == blue && (0.3..0.8).contains(&red));
    assert!(two_sided && metallic == 0.0 && roughness < 0.7);
}

#[test]
fn phong_becomes_roughness() {
    let found = read("Kd 1 0.7372 0\nKs 1 1 1\nNs 30\nKe 2 0 0");
    assert_near(*found.color.first_chunk().unwrap(), [1.0, 0.502_886, 0.0]);
    assert_eq!((found.roughness, found.emissive), (0.5, [2.0, 0.0, 0.0]));
    assert_eq!(read("Ks 0\nNs 30").roughness, 1.0);
    let found = read("Ns 30\nPr 0.25\nPm 0.75");
    assert_eq!((found.roughness, found.metallic), (0.25, 0.75));
}

#[test]
fn blenders_values_come_back_as_they_were_in_blender() {
    let library =
        "# Blender 4.5 MTL File\nnewmtl m\nNs 562.5\nKa 0.5 0.5 0.5\nKd 0.8 0.5 0.1\nillum 3";
    let list = drawn(with_library(library));
    let found = material(&list, 0);
    assert_eq!((found.color, found.roughness, found.metallic), ([0.8, 0.5, 0.1, 1.0], 0.25, 0.5));
}

#[test]
fn transparency_is_read_in_both_its_senses() {
    for (statements, alpha) in
        [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("Tr 1", 1.0), ("d 1\nTr 0.5", 1.0)]
    {
        let found = read(statements);
        assert_eq!((found.color[3], found.alpha == AlphaMode::Blend), (alpha, alpha < 1.0));
    }
}

#[test]
fn a_map_may_have_options_and_spaces() {
    let list =
        drawn(with_library("newmtl m\nKd 0 0 0\nmap_Kd -s 2 4 1 -clamp on -o 0.5 red wood.png"));
    let (found, geometry) = (material(&list, 0), geometry(&list, 0));
    let texture = found.texture.as_ref().unwrap();
    assert_eq!((found.color, texels(texture)[0]), ([1.0; 4], [200, 0, 0, 255]));
    assert_eq!(texture.sampler().wrap, [Wrap::Clamp; 2]);
    assert_eq!(
        corners(&geometry, geometry.uvs.as_ref().unwrap()),
        [[0.5, 1.0], [2.5, 1.0], [0.5, -3.0]]
    );
}

#[test]
fn separate_images_are_merged_into_channels() {
    let found = read("map_Kd red wood.png\nmap_d grey.png\nmap_Pr grey.png\nmap_Pm light.png");
    assert_eq!(texels(&found.texture.unwrap())[0], [200, 0, 0, 100]);
    assert_eq!(found.alpha, AlphaMode::Mask { cutoff: 0.5 });
    assert_eq!(texels(&found.metallic_roughness_map.unwrap().texture)[0][1..3], [100, 220]);
    assert_eq!((found.roughness, found.metallic), (1.0, 1.0));
}

#[test]
fn a_bump_map_is_used_only_if_it_holds_normals() {
    let normal =
        |found: Material| (texels(&found.normal_map.unwrap().texture)[0], found.normal_scale);
    assert_eq!(normal(read("map_Bump -bm 0.5 normals.png")), ([140, 128, 250, 255], 0.5));
    assert_eq!(normal(read("bump light.png")), ([128, 128, 255, 255], 1.0));
}

#[test]
fn libraries_and_textures_are_found_as_their_authors_meant() {
    for (statement, library, map, image) in [
        ("mtllib My Things.mtl", "my things.MTL", &br"Maps\A.PNG"[..], "maps/a.png"),
        ("mtllib empty.mtl b.mtl", "b.mtl", br"C:\Users\me\a.png", "a.png"),
        (r"mtllib .\sub\b.mtl", "sub/b.mtl", b"\"a.png\"", "sub/a.png"),
        ("mtllib its old name.mtl", "model.mtl", b"caf\xe9.png", "café.png"),
        ("", "model.mtl", "木.png".as_bytes(), "木.png"),
    ] {
        let library = load_first(&[
            ("model.obj", format!("{statement}\r\nusemtl Old Oak\r\n{FACE}").as_bytes()),
            (library, &[b"newmtl old oak\r\n\tMAP_KD ", map, b" \r\n"].concat()),
            ("empty.mtl", b""),
            (image, &png(3, 1)),
        ]);
        assert_eq!(library.as_ref().unwrap().warnings(), [""; 0]);
        assert_eq!(material(&drawn(library), 0).texture.as_ref().unwrap().size(), [3, 1]);
    }
}

#[test]
fn what_is_missing_is_a_warning_and_what_is_wrong_an_error() {
    assert_warned(with_library("newmtl m\nmap_Kd gone.png"), "\"gone.png\": the file is not there");
    assert_warned(with_library("newmtl other"), "material \"m\" is in no MTL file");
    assert_warned(with_library("newmtl m\nd 0"), "invisible");
    assert_warned(load("model.obj", format!("mtllib a.mtl\nusemtl m\n{FACE}")), "\"a.mtl\"");
    assert_warned(load("model.obj", format!("mtllib ../a.mtl\n{FACE}")), "--root DIR");
    assert_refused(
        with_library("newmtl m\nKd 0,5 0 0"),
        "\"a.mtl\": line 2: \"0,5\" is not a number",
    );
}
