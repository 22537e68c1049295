//! Cerium's XML.

use std::f32::consts::PI;
use std::sync::Arc;

use cerium_rendering::glam::Affine3A;
use cerium_rendering::{DrawList, Wrap};
use cerium_scenegraph::SceneGraph;

use crate::support::*;

const COORDINATE: &str = "<coordinate>1 2 3  4 5 6  7 8 10</coordinate>";
/// Those three points, with Y up.
const CORNERS: [[f32; 3]; 3] = [[1.0, 3.0, -2.0], [4.0, 6.0, -5.0], [7.0, 10.0, -8.0]];
const TEXTURE: &str = "<texture>0 0  1 0  0 0.5</texture>";

fn surface(name: &str, parent: &str, extras: &str) -> String {
    let attributes = format!(r#"name="{name}" size="3" prim="Triangle" parent="{parent}""#);
    format!("<surface {attributes}>\n{COORDINATE}\n{extras}\n</surface>\n")
}

fn document(surfaces: &[String]) -> String {
    format!("<OBJECT-3D>\n{}</OBJECT-3D>\n", surfaces.concat())
}

fn list_of(file: impl AsRef<[u8]>) -> DrawList {
    draw_list(&scene(&load("model.xml", file).unwrap()))
}

#[test]
fn a_surface_is_turned_to_y_up() {
    let list = list_of(document(&[surface("a", "NULL", "<normal>0 0 1  0 1 0  1 0 0</normal>")]));
    assert_eq!(world_corners(&list), CORNERS);
    let geometry = geometry(&list, 0);
    let normals = corners(&geometry, geometry.normals.as_ref().unwrap());
    assert_eq!(normals, [[0.0, 1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]]);
    assert!(material(&list, 0).two_sided);
}

#[test]
fn a_surface_rests_where_it_is_written_and_turns_about_its_pivot() {
    let child = surface("child", "parent", "<model>9 9 9</model>");
    let parent = surface("parent", "NULL", "<model>1 2 3</model>");
    let library = load("model.xml", document(&[child, parent])).unwrap();
    let mut scene = SceneGraph::new();
    let parent = scene.spawn(&library, "parent").unwrap();
    assert_eq!(world_corners(&draw_list(&scene)), [CORNERS, CORNERS].concat());

    scene[parent].transform *= Affine3A::from_rotation_y(PI);
    for triangle in world_corners(&draw_list(&scene)).chunks(3) {
        assert_near(triangle[0], CORNERS[0]);
        assert_near(triangle[1], [-2.0, 6.0, 1.0]);
    }

    scene.remove(parent);
    scene.spawn(&library, "child").unwrap();
    assert_eq!(world_corners(&draw_list(&scene)), CORNERS);
}

#[test]
fn an_empty_image_reuses_an_earlier_one_of_its_name() {
    let wrapped: String = base64(&png(3, 2)).chars().flat_map(|symbol| [symbol, '\n']).collect();
    let list = list_of(document(&[
        surface("a", "NULL", &format!(r#"{TEXTURE}<image name="x">{wrapped}</image>"#)),
        surface("b", "NULL", &format!(r#"{TEXTURE}<image name="x"> </image>"#)),
        surface("c", "NULL", &format!("{TEXTURE}<image/>")),
        surface("d", "NULL", "<normal/><model/><texture/><image/>"),
    ]));
    let [a, b, c, d] = [0, 1, 2, 3].map(|at| material(&list, at).texture.clone());
    let (a, b) = (a.unwrap(), b.unwrap());
    assert!(Arc::ptr_eq(&a, &b) && c.is_none() && d.is_none());
    assert_eq!((a.size(), a.sampler().wrap), ([3, 2], [Wrap::Clamp; 2]));
    let geometry = geometry(&list, 1);
    assert_eq!(
        corners(&geometry, geometry.uvs.as_ref().unwrap()),
        [[0.0, 0.0], [1.0, 0.0], [0.0, 0.5]]
    );
}

#[test]
fn any_spelling_of_the_document_gives_the_same_surface() {
    let plain = document(&[surface("月&amp;", "NULL", "")]);
    let declared = |encoding| format!("<?xml version='1.0' encoding='{encoding}'?>\n{plain}");
    let utf16 = format!("\u{feff}{}", declared("UTF-16"));
    for file in [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::EUC_JP.encode(&declared("EUC-JP")).0.into_owned(),
        plain.replace("4 5 6", "<!-- 0 -->+4.0&#10;<![CDATA[5e0]]>\t6.").into_bytes(),
    ] {
        let mut scene = SceneGraph::new();
        scene.spawn(&load("model.xml", file).unwrap(), "月&").unwrap();
        assert_eq!(world_corners(&draw_list(&scene)), CORNERS);
    }
}

#[test]
fn each_fault_is_named() {
    let good = document(&[surface("a", "NULL", TEXTURE), surface("b", "a", "")]);
    let with_image = |image: &str| format!("{TEXTURE}{image}");
    for (from, to, cause) in [
        ("OBJECT-3D", "svg", "line 1: the root is <svg>"),
        ("</OBJECT-3D>", "", "the file ends inside <OBJECT-3D>"),
        ("</texture>", "</normal>", "line 4: surface \"a\": ill-formed XML: expected `</texture>`"),
        ("</OBJECT-3D>", "<surface", "syntax error: tag not closed"),
        ("</OBJECT-3D>", "<!-- x", "syntax error: comment not closed"),
        ("texture>", "uv>", "not <uv>"),
        (TEXTURE, COORDINATE, "two <coordinate> elements"),
        ("name=\"b\"", "", "line 6: a <surface> has no name"),
        ("name=\"b\"", "name=\"a\"", "two surfaces are named \"a\""),
        ("parent=\"a\"", "parent=\"z\"", "surface \"b\": its parent \"z\" is not in the file"),
        ("NULL", "b", "form a cycle"),
        ("Triangle", "Quad", "prim is \"Quad\""),
        ("size=\"3\"", "size=\"6\"", "size is 6, but <coordinate> holds 3 vertices"),
        ("size=\"3\"", "size=\"-1\"", "size \"-1\" is not a count"),
        ("8 10", "8", "<coordinate>: it holds 8 numbers"),
        ("8 10", "8 nan", "\"nan\" is not a finite number"),
        ("0.5", "0,5", "<texture>: \"0,5\" is not a finite number"),
        ("  0 0.5", "", "<texture>: it holds 2 vertices"),
        (TEXTURE, &with_image("<image name='x'/>"), "no earlier image is named \"x\""),
        (TEXTURE, &with_image("<image>!</image>"), "<image>: bad base64"),
        (TEXTURE, &with_image("<image>AAAA</image>"), "<image>: not a PNG"),
    ] {
        assert_refused(load("model.xml", good.replace(from, to)), cause);
    }
}

#[test]
fn an_unknown_image_name_is_harmless_without_texture_coordinates() {
    let list = list_of(document(&[surface("a", "NULL", "<image name='x'/>")]));
    assert!(material(&list, 0).texture.is_none());
}
