//! STL, binary and text.

use crate::support::*;

pub const TEXT: &str = "solid part\nfacet normal 0 0 1\nouter loop\n\
    vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid part\n";

/// One triangle for each of `extras`.
pub fn binary(header: &[u8], count: u32, extras: &[u16]) -> Vec<u8> {
    let mut file = header.to_vec();
    file.resize(80, b' ');
    file.extend(count.to_le_bytes());
    for extra in extras {
        file.extend([0; 12]);
        file.extend(TRIANGLE.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        file.extend(extra.to_le_bytes());
    }
    file
}

#[test]
fn every_dialect_gives_the_same_two_sided_triangle() {
    for (at, file) in [
        binary(b"", 1, &[0]),
        binary(b"solid, as SolidWorks begins its binary files", 1, &[0x2020]),
        binary(b"COLOR=\xff\xff\xff\xff", 0, &[0]),
        [binary(b"", 1, &[0]), b"\r\n".into()].concat(),
        TEXT.into(),
        TEXT.to_uppercase().replace('\n', "\r\n\t").into(),
        TEXT.replace('\n', "\r").replace("0 0 1", "-1.#IND nan 0").into(),
        TEXT.replace("loop\n", "loop ").into(),
        TEXT.replace("part", &format!("{:\0<80}", "part")).into(),
        format!("{TEXT}\x1a").replace("vertex", "        vertex").into(),
        utf16(TEXT),
    ]
    .iter()
    .enumerate()
    {
        let library = load("model.STL", file).unwrap();
        assert!(library.is_z_up() && library.warnings().is_empty(), "dialect {at}");
        let list = draw_list(&scene(&library));
        assert_eq!(world_corners(&list), TRIANGLE, "dialect {at}");
        assert!(material(&list, 0).two_sided && geometry(&list, 0).colors.is_none());
    }
}

#[test]
fn long_files_keep_every_triangle_and_every_solid() {
    assert_eq!(
        world_corners(&drawn(load("model.stl", binary(b"", 5000, &[0; 5000])))).len(),
        15_000
    );
    let (start, end) = (TEXT.find("facet").unwrap(), TEXT.find("endsolid").unwrap());
    let solid = format!("solid a\n{}endsolid\n", TEXT[start..end].repeat(2500));
    let list = drawn(load("model.stl", solid.repeat(2)));
    assert_eq!([0, 1].map(|at| geometry(&list, at).triangles.len()), [2500; 2]);
}

#[test]
fn colours_follow_either_convention() {
    let color = |header: &[u8], extras: &[u16]| {
        let geometry = geometry(&drawn(load("model.stl", binary(header, 0, extras))), 0);
        corners(&geometry, geometry.colors.as_ref().unwrap())[0]
    };
    assert_eq!(color(b"", &[0x801f]), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!(color(b"COLOR=\x00\xff\x00\xff", &[0x001f]), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(color(b"COLOR=\x00\xff\x00\xff", &[0x8000]), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn each_fault_is_named() {
    for (file, cause) in [
        (binary(b"", u32::MAX, &[0]), "its header says 4294967295 triangles, and it holds 1"),
        (binary(b"solid", 2, &[0; 2])[..150].into(), "cut short"),
        (vec![0; 40], "cut short"),
        (binary(b"", 0, &[]), "it holds no triangles"),
        ("version https://git-lfs".into(), "it holds no triangles"),
        (TEXT.replace("1 0 0", "1,5 0 0").into(), "line 5: \"1,5\" is not a number"),
        (TEXT.replace("vertex 0 0 0\n", "").into(), "a facet has 2 vertices"),
        (TEXT[..TEXT.find("endloop").unwrap()].into(), "cut short"),
    ] {
        assert_refused(load("model.stl", file), cause);
    }
    assert_warned(load("model.stl", &TEXT[..TEXT.find("endsolid").unwrap()]), "cut short");
    assert_warned(load("model.stl", binary(b"", 1, &[0; 2])), "says 1 triangles, and it holds 2");
    let lost = TEXT.replace("1 0 0", "nan 0 0").repeat(2);
    assert_warned(load("model.stl", lost), "not finite is not drawn (vertices affected: 2)");
}

#[test]
fn a_remote_model_keeps_its_detail() {
    let text = TEXT
        .replace("x 0 0 0", "x 512345.001 5412345.002 300")
        .replace("x 1 0 0", "x 512345.003 5412345.002 300")
        .replace("x 0 1 0", "x 512345.001 5412345.004 300");
    assert_millimetre_triangle(load("model.stl", text));
}
