//! Many models in one run.

use crate::models::square;
use crate::sandbox::Sandbox;

#[test]
fn one_bad_model_does_not_stop_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.glb", "glTF");
    let (status, messages) =
        sandbox.run("render square.gltf bad.glb universe.xml --size 8x8 -o {model}-1.png");
    let lines: Vec<_> = messages.lines().collect();
    assert!(status == 1 && lines[0].starts_with("cerium: bad.glb: "), "{messages}");
    assert_eq!(lines[1..], ["cerium: 2 of 3 models drawn, 1 failed"]);
    let files = ["bad.glb", "square-1.png", "square.gltf", "universe-1.png", "universe.xml"];
    assert_eq!(sandbox.files(), files);
}

#[test]
fn a_model_has_the_same_picture_in_a_batch_as_alone() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("render universe.xml square.gltf --size 33x20").0, 0);
    for model in ["universe.xml", "square.gltf"] {
        let alone = sandbox.render(&format!("{model} --size 33x20"));
        assert!(sandbox.pixels(&format!("{model}.png")) == alone, "{model}");
    }
}

#[test]
fn a_folder_is_searched_and_its_namesakes_are_told_apart() {
    let sandbox = Sandbox::empty();
    let inputs = ["in/.git/scene.gltf", "in/a/scene.gltf", "in/b/Scene.GLTF", "in/notes.xml"];
    for name in inputs {
        sandbox.write(name, square().to_string());
    }
    let (status, message) = sandbox.run("render in --size 8x8 -o out/{model}.png");
    assert!(status == 1 && message.contains("would both be written"), "{message}");
    assert_eq!(sandbox.files(), inputs);

    let outcome = sandbox.run("render in --size 8x8 -o out/{folder}.png");
    assert_eq!(outcome, (0, "cerium: 2 of 2 models drawn\n".into()));
    assert_eq!(sandbox.files()[inputs.len()..], ["out/a.png", "out/b.png"]);
}

#[test]
fn names_that_clash_only_in_later_frames_are_caught() {
    let sandbox = Sandbox::new();
    sandbox.write("square1.gltf", square().to_string());
    let options = "--size 2x2 --turntable 11 -o {model}{frame}.png";
    let (status, message) = sandbox.run(&format!("render square.gltf square1.gltf {options}"));
    assert!(status == 1 && message.contains("both be written to square10.png"), "{message}");
}

#[test]
fn skip_existing_makes_only_what_is_missing() {
    let sandbox = Sandbox::new();
    sandbox.write("unread.glb", "");
    for name in ["unread.png", "turn-1.png"] {
        sandbox.write(name, "kept");
    }
    let outcome =
        sandbox.run("render unread.glb square.gltf --size 8x8 -o {model}.png --skip-existing");
    assert_eq!(outcome, (0, "cerium: 1 of 2 models drawn, 1 skipped\n".into()));

    let turntable = "render universe.xml --size 8x8 --turntable 3";
    sandbox.succeed(&format!("{turntable} -o turn-{{frame}}.png --skip-existing"));
    sandbox.succeed(&format!("{turntable} -o whole-{{frame}}.png"));
    assert_eq!([sandbox.read("unread.png"), sandbox.read("turn-1.png")], [b"kept"; 2]);
    assert!(sandbox.read("turn-2.png") == sandbox.read("whole-2.png"));
}

#[test]
fn no_output_replaces_a_file_that_any_model_names() {
    let sandbox = Sandbox::new();
    let mut owner = square();
    owner["images"] = serde_json::json!([{"uri": "square.png"}, {"uri": "../square-1.png"}]);
    sandbox.write("later.gltf", owner.to_string());
    sandbox.write("in/later.gltf", owner.to_string());
    for (arguments, file) in [
        ("square.gltf later.gltf -o {model}.png", "square.png"),
        ("square.gltf in/later.gltf --turntable 2 -o {model}-{frame}.png", "square-1.png"),
        ("later.gltf -o square.png", "square.png"),
    ] {
        sandbox.write(file, "precious");
        let (status, message) = sandbox.run(&format!("render {arguments} --size 2x2 --workers 1"));
        assert!(status == 1 && message.contains(&format!("{file} is an input")), "{message}");
        assert_eq!(sandbox.read(file), b"precious");
    }
}
