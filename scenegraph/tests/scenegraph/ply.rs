//! PLY, text and binary.

use crate::support::*;

const VERTICES: &str = "element vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
const FACE: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const ROWS: &str = "0 0 0\n1 0 0\n0 1 0\n";
const COLORS: &str = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

fn text(declarations: &str, rows: &str) -> String {
    format!("ply\nformat ascii 1.0\n{declarations}end_header\n{rows}")
}

pub fn triangle() -> String {
    text(&format!("{VERTICES}{FACE}"), &format!("{ROWS}3 0 1 2\n"))
}

/// With doubles, and a first byte that looks like the end of a line.
pub fn binary(order: &str, line_end: &str) -> Vec<u8> {
    let header = format!(
        "ply\nformat binary_{order}_endian 1.0\nelement material 1\nproperty uchar id\n{}{FACE}end_header\n",
        VERTICES.replace("float", "double"),
    );
    let is_big = order == "big";
    let double =
        |&it: &f32| if is_big { f64::from(it).to_be_bytes() } else { f64::from(it).to_le_bytes() };
    let int = |it: i32| if is_big { it.to_be_bytes() } else { it.to_le_bytes() };
    let mut file = header.replace('\n', line_end).into_bytes();
    file.push(b'\n');
    file.extend(TRIANGLE.as_flattened().iter().flat_map(double));
    file.push(3);
    file.extend((0..3).flat_map(int));
    file
}

#[test]
fn every_dialect_gives_the_same_triangle() {
    let strips = "element tristrips 1\nproperty list int int vertex_indices\n";
    for (at, file) in [
        triangle().into(),
        triangle()
            .replace('\n', " \r\n")
            .replace("indices", "index")
            .replace("float", "float32")
            .into(),
        triangle().replace("1.0\n", "1.0\ncomment no end_header yet\nMade by hand\n").into(),
        utf16(&triangle()),
        text(&format!("{FACE}{VERTICES}"), &format!("3 0 1 2\n{ROWS}")).into(),
        text(&format!("{VERTICES}{strips}"), &format!("{ROWS}6 0 1 2 -1 0 1")).into(),
        text(&format!("element void {}\n{VERTICES}{FACE}", u64::MAX), &format!("{ROWS}3 0 1 2"))
            .into(),
        binary("little", "\n"),
        binary("big", "\r\n"),
        binary("little", "\r"),
    ]
    .iter()
    .enumerate()
    {
        assert_eq!(world_corners(&drawn(load("model.ply", file))), TRIANGLE, "dialect {at}");
    }
}

#[test]
fn a_file_without_faces_is_lines_or_a_cloud_of_points() {
    let no_faces = FACE.replace('1', "0");
    let cloud = text(&format!("{VERTICES}{COLORS}{no_faces}"), &ROWS.replace('\n', " 255 188 0\n"));
    let found = geometry(&drawn(load("model.ply", cloud)), 0);
    assert_eq!(point_places(&found), TRIANGLE);
    assert_near(*found.colors.unwrap()[0].first_chunk().unwrap(), [1.0, 0.502_886, 0.0]);

    let edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let lines = text(&format!("{VERTICES}{edges}"), &format!("{ROWS}2 1"));
    assert_eq!(
        line_ends(&geometry(&drawn(load("model.ply", lines)), 0)),
        [TRIANGLE[2], TRIANGLE[1]]
    );
}

#[test]
fn faces_may_bring_colours_or_a_texture() {
    let colored = text(&format!("{VERTICES}{FACE}{COLORS}"), &format!("{ROWS}3 0 1 2 0 255 0"));
    let colors = geometry(&drawn(load("model.ply", colored)), 0).colors;
    assert_eq!(colors.unwrap(), [[0.0, 1.0, 0.0, 1.0]; 3]);

    let declarations = format!(
        "comment TextureFile unused.png\ncomment TextureFile My Scan.png\n{VERTICES}{FACE}\
         property list uchar float texcoord\nproperty int texnumber\n"
    );
    let textured = text(&declarations, &format!("{ROWS}3 0 1 2 6 0 0 1 0 0.5 0.75 1"));
    let list =
        drawn(load_first(&[("model.ply", textured.as_bytes()), ("My Scan.png", &png(4, 2))]));
    let geometry = geometry(&list, 0);
    assert_eq!(
        corners(&geometry, geometry.uvs.as_ref().unwrap()),
        [[0.0, 1.0], [1.0, 1.0], [0.5, 0.25]]
    );
    assert_eq!(material(&list, 0).texture.as_ref().unwrap().size(), [4, 2]);
    assert_warned(load("model.ply", textured), "\"My Scan.png\": the file is not there");
}

#[test]
fn each_fault_is_named() {
    for (from, to, cause) in [
        ("ply", "off", "not a PLY file"),
        ("end_header", "", "it has no \"end_header\""),
        ("ascii", "ebcdic", "line 2: \"format ebcdic 1.0\" is not understood"),
        ("float z", "complex z", "\"complex\" is not a type"),
        ("float z", "float w", "its vertices lack x, y or z"),
        ("3 0 1 2", "3 0 1 3", "element \"face\" 0: there is no vertex 3"),
        ("3 0 1 2", "-3 0 1 2", "a list has a length of -3"),
        ("3 0 1 2", "4000000000 0 1 2", "cut short"),
        ("3 0 1 2", "3 0 1 2 7", "more numbers than its header declares"),
        ("vertex 3", "vertex 999999999999", "vertices; the limit is"),
        ("face 1", "face 999999999", "triangles in its meshes; the limit is"),
    ] {
        assert_refused(load("model.ply", triangle().replace(from, to)), cause);
    }
    let file = binary("little", "\n");
    for length in 3..file.len() {
        assert_refused(load("model.ply", &file[..length]), "cut short");
    }
}

#[test]
fn rows_that_a_binary_header_does_not_declare_get_a_warning() {
    let file = binary("little", "\n");
    let with = |tail: &[u8]| load("model.ply", [&file, tail].concat());
    assert_warned(with(&file[file.len() - 13..]), "13 more bytes than its header declares");
    assert!(with(b"\r\n\0").unwrap().warnings().is_empty());
}

#[test]
fn a_cloud_without_colours_or_normals_is_dark() {
    assert_eq!(material(&drawn(load("model.ply", text(VERTICES, ROWS))), 0).color[0], 0.08);
}

#[test]
fn a_remote_model_keeps_its_detail() {
    let rows =
        "512345.001 5412345.002 300\n512345.003 5412345.002 300\n512345.001 5412345.004 300\n";
    assert_millimetre_triangle(load("model.ply", triangle().replace(ROWS, rows)));
}

#[test]
fn each_face_of_a_long_file_keeps_its_own_colour_and_texture_coordinates() {
    const COUNT: usize = 40_000;
    let faces = FACE.replace('1', &COUNT.to_string());
    let row = |at: usize| format!("3 0 1 2\n6 {at} 0 0 0 0 0 {} 0 0\n", at % 3 / 2 * 255);
    let rows = String::from_iter((0..COUNT).map(row));
    let file = text(
        &format!(
            "comment TextureFile a.png\n{VERTICES}{faces}property list uchar float texcoord\n{COLORS}"
        ),
        &format!("{ROWS}{rows}"),
    );
    let plain = geometry(&drawn(load("model.ply", &file)), 0);
    let reds = corners(&plain, plain.colors.as_ref().unwrap()).into_iter().step_by(3);
    assert!(reds.map(|[red, ..]| red).eq((0..COUNT).map(|at| (at % 3 / 2) as f32)));

    let textured = load_first(&[("model.ply", file.as_bytes()), ("a.png", &png(1, 1))]);
    let textured = geometry(&drawn(textured), 0);
    let uvs = corners(&textured, textured.uvs.as_ref().unwrap()).into_iter().step_by(3);
    assert!(uvs.map(|[u, _]| u).eq((0..COUNT).map(|at| at as f32)));
    assert_refused(load("model.ply", file.replace(" 39000 ", " x ")), "element \"face\" 39000");
}
