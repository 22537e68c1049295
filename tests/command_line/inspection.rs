//! `cerium info`, `cerium ids` and the files that a package installs.

use serde_json::{Value, json};

use crate::models::sliding_square;
use crate::sandbox::Sandbox;

fn sandbox() -> Sandbox {
    let mut model = sliding_square();
    model["nodes"][0]["children"] = json!([3]);
    model["nodes"][1]["name"] = json!("Eye");
    model["nodes"][3] = json!({"mesh": 0, "name": "Odd\n\u{1b}[2J", "translation": [2, 0, -3]});
    let sandbox = Sandbox::new();
    sandbox.write("a.gltf", model.to_string());
    sandbox
}

#[test]
fn info_describes_a_model_in_json() {
    let sandbox = sandbox();
    let info = |model| -> Value {
        serde_json::from_slice(&sandbox.succeed(&format!("info {model} --json"))).unwrap()
    };
    let found = info("a.gltf");
    assert_eq!(found["triangles"], 4);
    assert_eq!(found["bounds"], json!({"min": [0.0, 0.0, -3.0], "max": [3.0, 1.0, 0.0]}));
    assert_eq!(found["nodes"][1]["name"], "Odd\n\u{1b}[2J");
    assert_eq!(found["nodes"][1]["parent"], found["nodes"][0]["id"]);
    assert_eq!(found["cameras"][0], json!({"name": "Eye", "projection": "orthographic"}));
    assert_eq!(found["animations"][1], json!({"name": "Down", "seconds": 1.0}));
    assert_eq!(info("universe.xml")["textures"].as_array().unwrap().len(), 2);
}

#[test]
fn info_shows_the_tree_with_names_as_text() {
    let text = String::from_utf8(sandbox().succeed("info a.gltf")).unwrap();
    assert!(
        text.contains("\n  Square: 2 triangles\n    Odd\\n\\u{1b}[2J: 2 triangles\n"),
        "{text}"
    );
}

#[test]
fn ids_writes_a_constant_for_each_name() {
    let sandbox = sandbox();
    let module = sandbox.succeed("ids universe.xml a.gltf");
    sandbox.succeed("ids universe.xml a.gltf -o names.rs");
    assert_eq!(sandbox.read("names.rs"), module);
    let module = String::from_utf8(module).unwrap();
    assert!(["EARTH", "MOON", "SQUARE"].iter().all(|it| module.contains(&format!("const {it}:"))));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Sandbox::empty().succeed(&format!("completions {shell}"));
        assert!(String::from_utf8(script).unwrap().contains("skip-existing"), "{shell}");
    }
}

#[test]
fn the_thumbnailer_files_command_works() {
    let entry = include_str!("../../packaging/cerium.thumbnailer");
    let command = entry.lines().find_map(|line| line.strip_prefix("Exec=cerium ")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.succeed(&command.replace("%s", "16").replace("%i", "square.gltf").replace("%o", "t"));
    assert_eq!(sandbox.pixels("t").len(), 16 * 16);
}
