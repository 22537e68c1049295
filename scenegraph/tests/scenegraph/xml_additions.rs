//! What version 2 adds to Cerium's XML.

use std::sync::Arc;

use cerium_rendering::{AlphaMode, DrawList, Filter, Wrap};
use cerium_scenegraph::SceneGraph;

use crate::support::*;

const COORDINATE: &str = "<coordinate>0 0 0  1 0 0  0 0 1</coordinate>";
const TEXTURE: &str = "<texture>0 0  1 0  0 1</texture>";

fn document(body: &str) -> String {
    let image = base64(&png(3, 2));
    format!("<OBJECT-3D version='2'>{body}<image name='i'>{image}</image></OBJECT-3D>")
}

fn list_of(body: &str) -> DrawList {
    draw_list(&scene(&load("model.xml", document(body)).unwrap()))
}

#[test]
fn a_material_says_what_the_first_version_cannot() {
    let list = list_of(&format!(
        "<surface name='a' material='m'>{COORDINATE}{TEXTURE}</surface>
         <material name='m' color='1 0.5 0 0.25' cutoff='0.125' alpha='mask' sides='1' unlit='true'
           image='i' wrap='mirror' filter='nearest' metallic='1' roughness='0.5' emissive='2 0 0'/>"
    ));
    let it = material(&list, 0);
    assert_eq!((it.color, it.alpha), ([1.0, 0.5, 0.0, 0.25], AlphaMode::Mask { cutoff: 0.125 }));
    assert_eq!((it.two_sided, it.unlit), (false, true));
    assert_eq!((it.metallic, it.roughness, it.emissive), (1.0, 0.5, [2.0, 0.0, 0.0]));
    let sampler = it.texture.as_ref().unwrap().sampler();
    assert_eq!((sampler.wrap, sampler.magnify), ([Wrap::Mirror; 2], Filter::Nearest));
}

#[test]
fn parts_have_their_own_materials_and_share_textures() {
    let list = list_of(&format!(
        "<material name='m' image='i'/><material name='n' image='i' alpha='add'/>
         <surface name='a'>
           <part material='m'>{COORDINATE}{TEXTURE}</part>
           <part material='n'>{COORDINATE}{TEXTURE}</part>
           <part>{COORDINATE}</part>
         </surface>"
    ));
    let [m, n, plain] = [0, 1, 2].map(|at| material(&list, at));
    assert_eq!((m.alpha, n.alpha), (AlphaMode::Opaque, AlphaMode::Add));
    assert!(Arc::ptr_eq(m.texture.as_ref().unwrap(), n.texture.as_ref().unwrap()));
    assert!(plain.texture.is_none() && plain.two_sided);
}

#[test]
fn indices_share_vertices_and_their_colours() {
    let list = list_of(
        "<surface name='a' size='4'><coordinate>0 0 0  1 0 0  0 0 1  1 0 1</coordinate>
         <color>1 0 0 1  0 1 0 1  0 0 1 1  1 1 1 0</color><index>0 1 2  2 1 3</index></surface>",
    );
    let [a, b, c] = TRIANGLE;
    assert_eq!(world_corners(&list), [a, b, c, c, b, [1.0, 1.0, 0.0]]);
    let geometry = geometry(&list, 0);
    let colors = corners(&geometry, geometry.colors.as_ref().unwrap());
    assert_eq!((colors[3], colors[5]), ([0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 1.0, 0.0]));
}

#[test]
fn only_version_2_has_a_parent_named_null_and_spaces_in_names() {
    let file = document(&format!(
        "<surface name='NULL'/><surface name=' a' parent='NULL'>{COORDINATE}</surface>"
    ));
    let drawn = |file: &str, name| {
        let mut scene = SceneGraph::new();
        scene.spawn(&load("model.xml", file).unwrap(), name).unwrap();
        world_corners(&draw_list(&scene)).len()
    };
    assert_eq!((drawn(&file, "NULL"), drawn(&file, " a")), (3, 3));
    let (surfaces, _) = file.split_once("<image").unwrap();
    let first = format!("{surfaces}</OBJECT-3D>").replace("'2'", "'1.0'");
    assert_eq!((drawn(&first, "NULL"), drawn(&first, "a")), (0, 3));
}

#[test]
fn an_image_that_cannot_be_mapped_gets_a_warning() {
    let body = format!(
        "<material name='m' image='i'/><surface name='a' material='m'>{COORDINATE}</surface>"
    );
    let library = load("model.xml", document(&body)).unwrap();
    assert!(library.warnings()[0].contains("\"a\" has an image but no <texture>"));
}

#[test]
fn each_fault_is_named() {
    let good = document(&format!(
        "<material name='m' image='i' sides='1'/><surface name='a'>
         <part material='m'>{COORDINATE}{TEXTURE}<index>0 1 2</index></part></surface>"
    ));
    load("model.xml", &good).unwrap();
    for (from, to, cause) in [
        ("version='2'", "version='3'", "of version 3, and this Cerium reads up to 2"),
        ("version='2'", "version='two'", "version \"two\" is not"),
        ("version='2'", "", "<material> needs <OBJECT-3D version=\"2\">"),
        ("sides='1'", "sides='3'", "material \"m\": sides: \"3\" is not one of 1, 2"),
        ("sides='1'", "colour='1 1 1 1'", "colour: a <material> has no such attribute"),
        ("sides='1'", "color='1 1 1'", "color: it holds 3 numbers, and takes 4"),
        ("sides='1'", "color='255 0 0 1'", "color: its numbers run from 0 to 1"),
        ("sides='1'", "emissive='-1 0 0'", "may not be negative"),
        ("sides='1'", "cutoff='0.5'", "cutoff needs alpha=\"mask\""),
        ("<surface", "<material name='m'/><surface", "two materials are named \"m\""),
        ("material='m'", "material='z'", "surface \"a\": its material \"z\" is not in the file"),
        ("image='i'", "image='z'", "its material's image \"z\" is not in the file"),
        ("0 1 2<", "0 1 3<", "part 1: <index>: \"3\" is not one of the 3 vertices"),
        ("0 1 2<", "0 1<", "2 vertices do not make whole triangles"),
        ("<index>", "<model/><index>", "a <part> cannot hold <model>"),
    ] {
        assert_refused(load("model.xml", good.replace(from, to)), cause);
    }
}
