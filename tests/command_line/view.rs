//! `cerium view`, driven by replays with no display.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::sandbox::Sandbox;

const OPTIONS: &str = "--display none --size 160x120 --background black";
const BLACK: [u8; 3] = [0; 3];

/// A triangle that slides right for two seconds.
const SLIDING: &str = r#"{
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0]}],
    "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "animations": [{
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        "samplers": [{"input": 1, "output": 2}]
    }],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [2]},
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "VEC3"}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 44}],
    "buffers": [{"uri": "numbers.bin", "byteLength": 44}]
}"#;

/// The picture after these lines of a replay.
fn after(sandbox: &Sandbox, model: &str, steps: &str) -> Vec<[u8; 3]> {
    sandbox.write("steps", format!("cerium replay 1\n{steps}\nend\n"));
    sandbox.succeed(&format!("view {model} {OPTIONS} --replay steps --screenshot last.png"));
    sandbox.pixels("last.png")
}

/// How many pixels the model covers, and their mean column.
fn measure(picture: &[[u8; 3]]) -> (f32, f32) {
    let covered = picture.iter().enumerate().filter(|(_, pixel)| **pixel != BLACK);
    let columns: Vec<f32> = covered.map(|(index, _)| (index % 160) as f32).collect();
    (columns.len() as f32, columns.iter().sum::<f32>() / columns.len() as f32)
}

#[test]
fn it_orbits_zooms_pans_and_resets() {
    let sandbox = Sandbox::new();
    let after = |steps| after(&sandbox, "universe.xml", steps);
    let start = after("1");
    let (area, middle) = measure(&start);

    assert_ne!(after("10 left"), start);
    // Twice as far away, it has a quarter of the area.
    let (far_area, _) = measure(&after("1 wheel=-8.333"));
    assert!((far_area / area - 0.25).abs() < 0.02, "{far_area} of {area}");
    // It follows a drag of a quarter of the frame's height.
    let (_, dragged) = measure(&after("1 mouseright motion=0.25,0"));
    assert!((dragged - middle - 30.0).abs() < 3.0, "from {middle} to {dragged}");
    assert_eq!(after("5 up r1 right-stick=1,0\n1 cross"), start);
}

#[test]
fn it_plays_pauses_and_shows_a_wireframe() {
    let sandbox = Sandbox::empty();
    let numbers = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 2.0].map(f32::to_le_bytes);
    sandbox.write("numbers.bin", numbers.as_flattened());
    sandbox.write("sliding.gltf", SLIDING);
    let after = |steps| after(&sandbox, "sliding.gltf", steps);
    let (area, middle) = measure(&after("1"));

    assert!(measure(&after("30")).1 > middle + 10.0);
    assert_eq!(after("1\n30 circle"), after("1"));
    assert!((1.0..area / 3.0).contains(&measure(&after("1 square")).0));
}

#[test]
fn it_reloads_a_file_that_changes_and_outlives_a_broken_one() {
    let sandbox = Sandbox::empty();
    // Each loading warns of its missing material library, which tells which file was read.
    let triangle = |name| format!("mtllib {name}.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    sandbox.write("model.obj", triangle("first"));
    // The limit ends a viewer that never reloads.
    let mut command = sandbox.command(&[], &format!("view model.obj {OPTIONS} --frames 100000"));
    let mut viewer = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut messages = BufReader::new(viewer.stderr.take().unwrap()).lines().map(Result::unwrap);

    assert!(messages.next().unwrap().contains("first.mtl"));
    sandbox.write("model.obj", "f 1 2 3\n");
    assert!(messages.next().unwrap().contains("model.obj"));
    sandbox.write("model.obj", triangle("second"));
    assert!(messages.next().unwrap().contains("second.mtl"));
    viewer.kill().and_then(|()| viewer.wait()).unwrap();
}
