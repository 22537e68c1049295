//! OBJ's geometry, in its dialects.

use cerium_rendering::glam::Vec3;
use proptest::prelude::*;

use crate::support::*;

const VERTICES: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

fn obj(text: &str) -> cerium_rendering::DrawList {
    drawn(load("model.obj", text))
}

#[test]
fn every_dialect_gives_the_same_triangle() {
    for text in [
        &format!("{VERTICES}f 1 2 3"),
        &format!("f 1 2 3\n{VERTICES}"),
        &format!("{VERTICES}f -3 -2 -1\nv 9 9 9"),
        &format!("{VERTICES}f 1/1/1 2/2/2 3/3/3"),
        &format!("{VERTICES}vt 0\nvn 0 0 1\nf 1/0/1 2//1 3/1/1 # a face"),
        &format!("{VERTICES}vn -1.#IND00 nan -nan(ind)\nf 1//1 2//1 3//1"),
        &format!("{VERTICES}f 1 \\\r\n 2\\\n3\nf 1 2\nf"),
        &format!("# from C:\\models\\\n{VERTICES}g\nusemtl\nvp 1\nf 1 2 3\n\0\x1a"),
        "\u{feff}V\t+0.0 0e0 -0 1.0\r  v 1. .0 0\r\rv 0 1E+000 0\rF 1 2 3\r",
    ] {
        assert_eq!(world_corners(&obj(text)), TRIANGLE, "{text:?}");
    }
    let text = format!("{VERTICES}f 1 2 3");
    assert_eq!(world_corners(&drawn(load("model.OBJ", utf16(&text)))), TRIANGLE);
}

#[test]
fn each_fault_is_named_with_its_line() {
    for (text, cause) in [
        (&*format!("{VERTICES}f 1 2 4"), "line 4: there is no vertex 4: the file has 3"),
        (&format!("{VERTICES}f 0 1 2"), "there is no vertex 0"),
        (&format!("{VERTICES}f -4 1 2"), "there is no vertex -4"),
        (&format!("{VERTICES}vn 0 0 1\nf 1//2 2//1 3//1"), "line 5: there is no normal 2"),
        (&format!("{VERTICES}f a b c"), "\"a\" is not a corner"),
        ("\r\n\r\nv 0,5 0 0", "line 3: \"0,5\" is not a number such as -1.5"),
        ("v 0 0", "it has 2 of 3 numbers"),
        ("v 0 0 \x1b[2J", "\"\u{fffd}[2J\" is not a number"),
        ("<html>", "it holds no vertices"),
    ] {
        assert_refused(load("model.obj", text), cause);
    }
}

#[test]
fn relative_indices_and_line_numbers_hold_throughout_a_long_file() {
    let triangle = |at| format!("v {at} 0 0\nv {at} 1 0\nv {at} 0 1\nf -3 \\\n-2 -1\n");
    let text: String = (0..9000).map(triangle).collect();
    let expected =
        (0..9000).map(|at| at as f32).flat_map(|x| [[x, 0., 0.], [x, 1., 0.], [x, 0., 1.]]);
    assert!(world_corners(&obj(&text)).into_iter().eq(expected));
    assert_refused(load("model.obj", text + "v oops"), "line 45001:");
}

#[test]
fn objects_or_else_groups_become_named_nodes() {
    let counts = |text: &str, names: &[&str]| -> Vec<usize> {
        let library = load("model.obj", format!("{VERTICES}{text}")).unwrap();
        let triangles = |name: &&str| {
            let mut scene = cerium_scenegraph::SceneGraph::new();
            scene.spawn(&library, *name).unwrap();
            world_corners(&draw_list(&scene)).len() / 3
        };
        names.iter().map(triangles).collect()
    };
    let f = "f 1 2 3\n";
    assert_eq!(
        counts(&format!("{f}g a\n{f}g left arm\n{f}g a\n{f}"), &["model", "a", "left arm"]),
        [1, 2, 1]
    );
    assert_eq!(counts(&format!("o a\ng x\n{f}g y\n{f}o b\ng z\n{f}"), &["a", "b"]), [2, 1]);
}

#[test]
fn faces_are_smoothed_by_their_groups_or_else_by_their_angle() {
    // Two faces that meet along Y. The normal is the first one's, at their common corner.
    let normal = |height: f32, first: &str, second: &str| {
        let vertices = format!("v 0 0 0\nv 0 1 0\nv 1 0 {height}\nv -1 0 {height}\n");
        let geometry = geometry(&obj(&format!("{vertices}{first}\nf 1 3 2\n{second}\nf 1 2 4")), 0);
        let [a, b, c] = [0, 1, 2].map(|at| Vec3::from(corners(&geometry, &geometry.positions)[at]));
        let given = geometry.normals.as_ref().map(|normals| corners(&geometry, normals)[0]);
        given
            .and_then(|it| Vec3::from(it).try_normalize())
            .unwrap_or((b - a).cross(c - a).normalize())
    };
    let (smooth, flat) = ([0.0, 0.0, 1.0], Vec3::new(-1.0, 0.0, 1.0).normalize().into());
    assert_near(normal(0.2, "", ""), smooth);
    assert_near(normal(0.2, "", "usemtl other"), smooth);
    assert_near(normal(1.0, "", ""), flat);
    assert_near(normal(1.0, "s 1", ""), smooth);
    assert_near(normal(1.0, "s 1", "s 2"), flat);
    assert_near(normal(0.2, "s off", ""), Vec3::new(-0.2, 0.0, 1.0).normalize().into());
}

#[test]
fn a_face_is_turned_to_agree_with_its_normals() {
    let list = obj(&format!("{VERTICES}vn 0 0 1\nf 1//1 3//1 2//1"));
    assert_eq!(world_corners(&list), TRIANGLE);
}

#[test]
fn vertex_colours_are_srgb_in_either_range() {
    for rgb in ["1 0.7372 0", "255 188 0"] {
        let list = obj(&format!("v 0 0 0 {rgb}\nv 1 0 0 {rgb}\nv 0 1 0 {rgb}\nf 1 2 3"));
        let [red, green, blue, _] = geometry(&list, 0).colors.unwrap()[0];
        assert_near([red, green, blue], [1.0, 0.502_886, 0.0]);
        assert_eq!(material(&list, 0).color, [1.0; 4]);
    }
}

#[test]
fn a_vertex_without_a_colour_is_white_in_either_range() {
    for full in [1, 255] {
        let found = geometry(&obj(&format!("v 0 0 0\nv 1 0 0 {full} 0 0\nv 0 1 0\nf 1 2 3")), 0);
        let colors = corners(&found, found.colors.as_ref().unwrap());
        assert_eq!(colors, [[1.0; 4], [1.0, 0.0, 0.0, 1.0], [1.0; 4]]);
    }
}

#[test]
fn a_line_that_is_no_statement_gets_a_warning() {
    let with = |line| load("model.obj", format!("{VERTICES}f 1 2 3\n{line}\nf 1 2 3\n{line}"));
    for line in ["f\u{a0}3\u{a0}2\u{a0}1", "\u{feff}v 1 1 1", "\0\0\0 2 1", "3 2 1", "v1.5 0 0"] {
        assert_warned(with(line), "line 5 is not OBJ");
    }
    for line in ["#é", "vp 1", "shadow_obj a.obj", "curv2 1 2"] {
        assert!(with(line).unwrap().warnings().is_empty(), "{line}");
    }
}

#[test]
fn lines_points_and_bare_vertices_are_kept() {
    let list = obj(&format!("{VERTICES}l 1 2 3\np 3 1"));
    assert_eq!(line_ends(&geometry(&list, 0)), [0, 1, 1, 2].map(|at| TRIANGLE[at]));
    assert_eq!(point_places(&geometry(&list, 1)), [2, 0].map(|at| TRIANGLE[at]));
    assert_eq!(point_places(&geometry(&obj(VERTICES), 0)), TRIANGLE);
}

#[test]
fn what_cannot_be_drawn_gets_a_warning() {
    assert_warned(load("model.obj", format!("{VERTICES}surf 0 1 0 1 1 2 3")), "free-form");
    assert_warned(load("model.obj", format!("{VERTICES}v 1e300 0 0\nf 1 2 4")), "not finite");
}

#[test]
fn a_remote_model_keeps_its_detail() {
    let text = "v 0 0 0\nv 512345.001 5412345.002 300\nv 512345.003 5412345.002 300\n\
                v 512345.001 5412345.004 300\nf 2 3 4";
    assert_millimetre_triangle(load("model.obj", text));
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Every star is a simple polygon, and most are not convex.
    #[test]
    fn triangles_cover_a_polygon_exactly(
        radii in prop::collection::vec(1f32..9.0, 4..14),
        axis in 0..3usize,
        is_clockwise: bool,
    ) {
        let step = std::f32::consts::TAU / radii.len() as f32 * if is_clockwise { -1.0 } else { 1.0 };
        let point = |(at, radius): (usize, &f32)| {
            let (sin, cos) = (at as f32 * step).sin_cos();
            Vec3::AXES[(axis + 1) % 3] * *radius * cos + Vec3::AXES[(axis + 2) % 3] * *radius * sin
        };
        let points: Vec<Vec3> = radii.iter().enumerate().map(point).collect();
        let vertices: String = points.iter().map(|it| format!("v {} {} {}\n", it.x, it.y, it.z)).collect();
        let face: String = (1..=points.len()).map(|index| format!(" {index}")).collect();
        let sides = points.iter().zip(points.iter().cycle().skip(1));
        let area: f32 = sides.map(|(a, b)| a.cross(*b)[axis]).sum();

        let corners = world_corners(&obj(&format!("{vertices}f{face}")));
        let areas = corners.as_chunks().0.iter().map(|triangle| {
            let [a, b, c] = triangle.map(Vec3::from);
            (b - a).cross(c - a)[axis] / area
        });
        let areas: Vec<f32> = areas.collect();
        prop_assert!(areas.iter().all(|&share| share > -1e-5), "{areas:?}");
        prop_assert!((areas.iter().sum::<f32>() - 1.0).abs() < 1e-4, "{areas:?}");
    }
}

#[test]
fn a_long_outline_is_drawn_unless_it_crosses_itself_all_over() {
    // A comb, whose teeth are all joined at the bottom; and its corners in another order.
    let corners = 1001;
    let tooth = |at: usize| format!("v {at} {} 0\n", 1 + at % 2 * 9);
    let vertices = String::from_iter((0..corners - 2).map(tooth)) + "v 998 0 0\nv 0 0 0\n";
    let file = |step: usize| {
        let indices = (0..corners).map(|at| format!(" {}", 1 + at * step % corners));
        format!("{vertices}f{}", String::from_iter(indices))
    };
    assert_eq!(geometry(&drawn(load("model.obj", file(1))), 0).triangles.len(), corners - 2);
    assert_refused(load("model.obj", file(379)), "1001 corners crosses itself all over");
}

#[test]
fn lines_stay_unlit_beside_faces_that_are_given_normals() {
    let list = drawn(load("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n"));
    assert!(geometry(&list, 1).normals.is_none());
}

#[test]
fn lines_and_points_that_no_light_shades_are_darker_than_faces() {
    let list = obj(&format!("{VERTICES}f 1 2 3\nl 1 2\np 1"));
    assert_eq!([0, 1, 2].map(|at| material(&list, at).color[0]), [0.38, 0.08, 0.08]);
    assert_eq!(material(&obj(&format!("{VERTICES}vn 0 0 1\np 1//1")), 0).color[0], 0.38);
}
