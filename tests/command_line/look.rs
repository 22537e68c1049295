//! The options that light and shade a model.

use std::collections::HashSet;

use image::codecs::hdr::HdrEncoder;
use serde_json::{Value, json};

use crate::models::{BLUE, FLAT, RED, lit_square};
use crate::sandbox::Sandbox;

/// The colour of the square's middle.
fn shade(sandbox: &Sandbox, model: &Value, options: &str) -> [u8; 3] {
    sandbox.write("lit.gltf", model.to_string());
    sandbox.render(&format!("lit.gltf --size 2x2 --camera 0 {options}"))[1]
}

#[test]
fn ambient_light_is_all_that_an_unreached_surface_gets() {
    let mut model = lit_square(json!({"type": "point"}));
    model["nodes"][3]["translation"] = json!([0, 0, -1]);
    let color = shade(&Sandbox::empty(), &model, "--shading lambert --ambient 0.72");
    // 255 times the root of 0.5 times 0.72.
    assert!(color.iter().all(|level| level.abs_diff(153) <= 1), "{color:?}");
}

#[test]
fn lights_in_physical_units_are_dimmed_unless_the_user_wants_them() {
    let sandbox = Sandbox::empty();
    for kind in ["directional", "point"] {
        let [lamp, sun] =
            [683, 100_000].map(|it| lit_square(json!({"type": kind, "intensity": it})));
        let [dimmed, ..] = shade(&sandbox, &lamp, "--exposure 1");
        assert!((150..245).contains(&dimmed), "{kind}: {dimmed}");
        assert!(shade(&sandbox, &sun, "--lights auto")[0].abs_diff(dimmed) <= 1, "{kind}");
        assert!(shade(&sandbox, &lamp, "--lights file")[0] >= 250, "{kind}");
    }
    let weak = lit_square(json!({"type": "directional", "intensity": 0.25}));
    let [auto, file, none] = ["auto", "file", "none"]
        .map(|lights| shade(&sandbox, &weak, &format!("--shading lambert --lights {lights}"))[0]);
    // 255 times the roots of 0.5 times 0.5, and of 0.5 times 0.25.
    assert!(auto == file && file.abs_diff(128) <= 1 && none.abs_diff(90) <= 1, "{auto}, {none}");
}

#[test]
fn an_environment_lights_the_model_and_exposure_scales_it() {
    let sandbox = Sandbox::empty();
    let model = lit_square(json!({"type": "directional"}));
    let [bright, dim] = [(0.5, 1), (0.125, 4)].map(|(green, exposure)| {
        let mut file = Vec::new();
        HdrEncoder::new(&mut file).encode(&[image::Rgb([0.0, green, 0.0]); 32], 8, 4).unwrap();
        sandbox.write("a.hdr", file);
        shade(&sandbox, &model, &format!("--lights none --environment a.hdr --exposure {exposure}"))
    });
    // Half of a half, in sRGB, is 137.
    assert!(bright[0] == 0 && bright[2] == 0 && bright[1].abs_diff(137) <= 8, "{bright:?}");
    assert!(bright[1].abs_diff(dim[1]) <= 1, "{bright:?} and {dim:?}");
}

#[test]
fn fog_fades_the_model_into_the_background() {
    let sandbox = Sandbox::new();
    // The square is 5 from the camera.
    let [clear, misty] = ["6,7", "4,6"].map(|fog| {
        sandbox.render(&format!("square.gltf --size 2x2 --camera 0 {FLAT} --fog {fog}"))[1]
    });
    assert_eq!(clear, RED);
    assert!(misty[0] > 100 && misty[1] == 0 && misty[0].abs_diff(misty[2]) <= 2, "{misty:?}");
}

#[test]
fn a_wireframe_is_hollow() {
    let options = format!("square.gltf --size 64x64 --azimuth 0 --elevation 0 {FLAT} --wireframe");
    let pixels = Sandbox::new().render(&options);
    let drawn = pixels.iter().filter(|&&pixel| pixel != BLUE).count();
    // Four sides and a diagonal, of 58 pixels each.
    assert!((4 * 58..12 * 58).contains(&drawn), "{drawn} pixels");
}

#[test]
fn stills_are_anti_aliased_unless_the_user_says_not() {
    let sandbox = Sandbox::new();
    let [off, default, most] = ["--aa off", "--shadows on", "--aa ssaa16"].map(|options| {
        HashSet::<_>::from_iter(sandbox.render(&format!("square.gltf --size 64x64 {options}")))
            .len()
    });
    assert_eq!([off, default], [2, 5]);
    assert!(most > 10, "{most} colours");
}

#[test]
fn the_last_tapestry_makes_each_globe_one_colour() {
    let options = "universe.xml --size 64x64 --shading lambert --aa off --ambient 1 --tapestry 14";
    assert_eq!(HashSet::<_>::from_iter(Sandbox::new().render(options)).len(), 3);
}
