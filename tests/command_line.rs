//! The `cerium` command, end to end.

mod support;

use std::fs;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use support::{Sandbox, UNIVERSE};

/// The picture of the shipped model, on every machine. Change it only when the picture is meant to
/// change, and after looking at it.
const UNIVERSE_HASH: u64 = 0xd9ee_0191_4163_7f15;

const BACKGROUND: [u8; 3] = [0x20, 0x30, 0x40];

/// A red square from (0, 0) to (1, 1) that faces +Z. Camera 0 shows it in its top right quarter,
/// camera 1 in its bottom left, and camera 2 looks past it.
fn square() -> Value {
    let corners: [f32; 12] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.];
    let buffer = support::data_uri(corners.map(f32::to_le_bytes).as_flattened());
    let camera = |x: i32| json!({"camera": 0, "translation": [x, x, 5]});
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}, camera(0), camera(1), camera(9)],
        "cameras": [{"type": "orthographic", "orthographic": {"ymag": 1, "znear": 1, "zfar": 9}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"uri": buffer}],
    })
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("square.gltf", square().to_string());
    sandbox.write("universe.xml", fs::read(UNIVERSE).unwrap());
    sandbox
}

/// FNV-1a.
fn hash(pixels: &[[u8; 3]]) -> u64 {
    let stir = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    pixels.as_flattened().iter().fold(0xcbf2_9ce4_8422_2325, stir)
}

#[test]
fn the_shipped_model_has_the_same_picture_everywhere() {
    let sandbox = sandbox();
    for machine in ["--workers 1", "--workers 3 --simd portable", "--memory cell --tile-cache 1"] {
        sandbox.succeed(&format!("render universe.xml --size 320x180 -o u.png {machine}"));
        let found = hash(&sandbox.pixels("u.png"));
        assert_eq!(found, UNIVERSE_HASH, "{machine} gives {found:#x}");
    }
}

#[test]
fn a_camera_of_the_file_gives_the_known_pixels() {
    let sandbox = sandbox();
    let (red, blue) = ([255, 0, 0], [0, 0, 0xfe]);
    let look = "--size 2x2 --background #0000fe --shading lambert --aa off --shadows off";
    sandbox.succeed(&format!("render square.gltf {look} --camera 0 --output a.png"));
    assert_eq!(sandbox.pixels("a.png"), [blue, red, blue, blue]);
    let piped = sandbox.succeed(&format!("render square.gltf {look} --camera 1 --output -"));
    sandbox.write("b.png", piped);
    assert_eq!(sandbox.pixels("b.png"), [blue, blue, red, blue]);
}

#[test]
fn ambient_light_is_all_that_an_unreached_surface_gets() {
    let mut model = square();
    model["materials"] = json!([{}]);
    model["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point"}]}});
    let behind =
        json!({"translation": [0, 0, -1], "extensions": {"KHR_lights_punctual": {"light": 0}}});
    model["nodes"][3] = behind;
    let sandbox = Sandbox::new();
    sandbox.write("dim.gltf", model.to_string());
    sandbox.succeed("render dim.gltf --size 2x2 --camera 0 --ambient 0.36 -o a.png");
    // 255 times the root of 0.36.
    assert!(sandbox.pixels("a.png")[1].iter().all(|level| level.abs_diff(153) <= 1));
}

#[test]
fn the_last_tapestry_makes_each_globe_one_colour() {
    let sandbox = sandbox();
    sandbox.succeed("render universe.xml --size 64x64 --ambient 1 --tapestry 14 -o a.png");
    assert_eq!(std::collections::HashSet::<_>::from_iter(sandbox.pixels("a.png")).len(), 3);
}

#[test]
fn a_blank_picture_comes_with_a_warning() {
    let sandbox = sandbox();
    for command in [
        "render square.gltf --camera 2 -o a.png",
        "bench square.gltf --camera 2 --frames 1 --workers 1,2",
        "bench square.gltf --camera all --frames 4",
    ] {
        let output = sandbox.run(&format!("{command} --size 2x2"));
        assert!(output.status.success());
        assert_eq!(
            String::from_utf8_lossy(&output.stderr),
            "cerium: warning: square.gltf: the picture is blank: no visible surface faces camera 2\n"
        );
    }
    assert_eq!(sandbox.pixels("a.png"), [BACKGROUND; 4]);
}

#[test]
fn a_model_far_from_the_origin_is_framed_as_one_at_it() {
    let sandbox = Sandbox::new();
    let picture = |translation: [f32; 3], scale: f32| {
        let mut model = square();
        let scale = [scale; 3];
        model["nodes"] =
            json!([{"children": [1]}, {"mesh": 0, "translation": translation, "scale": scale}]);
        sandbox.write("a.gltf", model.to_string());
        sandbox.succeed("render a.gltf --size 64x64 -o a.png");
        sandbox.pixels("a.png")
    };
    let near = picture([0.0; 3], 1.0);
    for (translation, scale) in
        [([6_378_137.0, 4e6, 1e6], 1.0), ([6_378_137.0, 4e6, 1e6], 0.2), ([5e5, 100.0, -54e5], 0.5)]
    {
        let far = picture(translation, scale);
        // Rounding may tip a pixel whose centre is on an edge.
        let changed = near.iter().zip(&far).filter(|(near, far)| near != far).count();
        assert!(changed <= 2, "{changed} pixels differ at {translation:?}");
    }
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = sandbox();
    let (link, target) = (sandbox.path("link.png"), sandbox.path("target.png"));
    symlink("target.png", &link).unwrap();
    sandbox.succeed("render square.gltf --size 2x2 -o link.png");
    assert_eq!(sandbox.pixels("target.png").len(), 4);

    fs::set_permissions(&target, PermissionsExt::from_mode(0o600)).unwrap();
    sandbox.succeed("render square.gltf --size 3x3 -o link.png");
    assert_eq!(sandbox.pixels("target.png").len(), 9);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(link.is_symlink());
    assert_eq!(sandbox.files(), ["link.png", "square.gltf", "target.png", "universe.xml"]);
}

#[test]
#[cfg(unix)]
fn bench_finds_an_unwritable_output_before_it_reads_the_model() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::new();
    symlink("nowhere/a.svg", sandbox.path("stray.svg")).unwrap();
    symlink("loop.json", sandbox.path("loop.json")).unwrap();
    fs::create_dir(sandbox.path("locked")).unwrap();
    fs::set_permissions(sandbox.path("locked"), PermissionsExt::from_mode(0o555)).unwrap();
    let mut outputs = vec![("plot", "stray.svg"), ("trace", "loop.json")];
    // No folder is locked to the superuser.
    if fs::write(sandbox.path("locked/probe"), "").is_err() {
        outputs.push(("screenshot", "locked/a.png"));
    }
    for (option, name) in outputs {
        let stderr = sandbox.run(&format!("bench missing.glb --{option} {name}")).stderr;
        let stderr = String::from_utf8(stderr).unwrap();
        assert!(stderr.starts_with(&format!("cerium: cannot write {name}: ")), "{stderr}");
    }
}

#[test]
fn bench_warms_up_however_few_frames_it_times() {
    let (sandbox, start) = (sandbox(), Instant::now());
    sandbox.succeed("bench square.gltf --size 2x2 --frames 1 --workers 1");
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn one_bad_model_does_not_stop_the_others() {
    let sandbox = sandbox();
    sandbox.write("bad.glb", "glTF");
    let output = sandbox.run("render square.gltf bad.glb universe.xml --size 8x8 -o {model}-1.png");
    assert_eq!(output.status.code(), Some(1));
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        stderr,
        "cerium: bad.glb: the GLB file is cut short\ncerium: 1 of 3 models failed\n"
    );
    let files = ["bad.glb", "square-1.png", "square.gltf", "universe-1.png", "universe.xml"];
    assert_eq!(sandbox.files(), files);
}

#[test]
fn a_bad_file_or_option_gets_one_line_and_writes_nothing() {
    let sandbox = sandbox();
    sandbox.write("empty.xml", "<OBJECT-3D/>");
    sandbox.write("hostile.gltf", r#"{"asset": {"version": "1\n\u001b[2J"}}"#);
    sandbox.write("a.png", "precious");
    let files = sandbox.files();
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, cause) in [
        ("render missing.glb -o a.png", "missing.glb: "),
        ("render a.png -o a.png", "a.png: unknown format"),
        ("render empty.xml -o a.png", "empty.xml: nothing to draw"),
        ("render hostile.gltf -o a.png", r"it is glTF 1\n\u{1b}[2J"),
        ("render universe.xml -o a.png --camera 0", "universe.xml: it has no cameras"),
        ("render square.gltf -o a.png --camera 3", "its cameras are 0 to 2"),
        ("render square.gltf", "--output"),
        ("render square.gltf -o a.jpg", "a.jpg: the name must end in .png"),
        ("render square.gltf -o nowhere/a.png", "its folder does not exist"),
        ("render square.gltf universe.xml -o a.png", "put {model} in --output"),
        ("render square.gltf b/Square.glb -o {model}.png", "would both be written"),
        ("render square.gltf -o a.png --size 0x9", "from 1 to 16384"),
        ("render square.gltf -o a.png --size 16385x9", "from 1 to 16384"),
        ("render square.gltf -o a.png --workers 0", "--workers"),
        ("render square.gltf -o a.png --ambient -1", "from 0 to 1"),
        ("render square.gltf -o a.png --ambient nan", "from 0 to 1"),
        ("render square.gltf -o a.png --background red", "hexadecimal"),
        ("render square.gltf -o a.png --aa 4x", "possible values: off"),
        ("render square.gltf -o a.png --shadows on", "possible values: off"),
        ("render square.gltf -o a.png --simd mmx", "portable"),
        ("render square.gltf -o a.png --tile-cache 1", "needs --memory cell"),
        ("render square.gltf -o a.png --sise 1x1", "--size"),
        ("render square.gltf -o a.png --workers -1", "expected a count from 1 to 1024"),
        ("render square.gltf -o a.png --camera -1", "expected an index from 0"),
        ("render square.gltf -o a.png --camera all", "'all' is for bench"),
        ("render missing.glb -o a.png --tile-cache 4", "cerium: --tile-cache needs"),
        ("bench missing.glb --tile-cache 4", "cerium: --tile-cache needs"),
        (&format!("render missing.glb -o a.png --simd {foreign}"), "cerium: this processor"),
        (&format!("bench missing.glb --simd {foreign}"), "cerium: this processor"),
        ("bench square.gltf --workers -1", "expected a count from 1 to 1024"),
        ("bench square.gltf --frames 0", "--frames"),
        ("bench square.gltf --workers 1,,2", "--workers"),
        ("bench square.gltf --screenshot a.png --plot b.png", "must end in .svg"),
    ] {
        let output = sandbox.run(arguments);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {stderr}");
        assert!(stderr.lines().count() == 1 && stderr.contains(cause), "{arguments}: {stderr}");
        assert!(output.stdout.is_empty(), "{arguments}");
    }
    assert_eq!((sandbox.files(), sandbox.read("a.png")), (files, b"precious".to_vec()));
}

#[test]
fn the_last_timed_frame_is_renders_picture() {
    let mut model = square();
    // Camera 2 now shows the square too, in the middle.
    model["nodes"][3]["translation"] = json!([0.5, 0.5, 5]);
    let sandbox = Sandbox::new();
    sandbox.write("square.gltf", model.to_string());
    for (frames, camera) in [(1, 0), (2, 1), (3, 2), (4, 0), (5, 1)] {
        let model = "square.gltf --size 300x20";
        sandbox.succeed(&format!("render {model} --camera {camera} -o a.png"));
        sandbox
            .succeed(&format!("bench {model} --camera all --frames {frames} --screenshot b.png"));
        assert!(sandbox.read("a.png") == sandbox.read("b.png"), "{frames} frames");
    }
}

#[test]
fn the_json_report_agrees_with_itself() {
    let arguments = "bench universe.xml --size 256x256 --frames 5 --workers 2,1 \
                     --memory cell --predict 1,6 --json";
    let report: Value = serde_json::from_slice(&sandbox().succeed(arguments)).unwrap();
    let number = |pointer: &str| report.pointer(pointer).and_then(Value::as_f64).expect(pointer);
    let assert_near = |a: f64, b: f64| assert!((a / b - 1.0).abs() < 1e-6, "{a} is not {b}");

    let (two, one) = (number("/runs/0/ms_per_frame"), number("/runs/1/ms_per_frame"));
    assert_eq!(number("/runs/0/workers"), 2.0);
    assert_near(number("/runs/0/fps"), 1000.0 / two);
    assert_near(number("/runs/0/speedup"), one / two);
    assert_near(number("/runs/0/efficiency"), one / two / 2.0);
    assert!(number("/runs/0/median_ms") <= number("/runs/0/p99_ms"));
    assert_near(number("/prediction/runs/0/ms_per_frame"), one);

    let tasks = report["runs"][1]["shares"]["tasks"].as_object().unwrap();
    let rest =
        ["main_thread", "scheduling", "idle"].map(|name| number(&format!("/runs/1/shares/{name}")));
    assert_near(tasks.values().filter_map(Value::as_f64).chain(rest).sum(), 1.0);
    assert!(number("/runs/1/shares/tasks/DrawSpan") > 0.0);

    assert!(number("/runs/1/cell/dma_bytes_out") >= 256.0 * 256.0 * 4.0);
    assert!((0.1..1.0).contains(&number("/runs/1/cell/tile_hit_rate")));
    assert!((1.0..=256.0 * 1024.0).contains(&number("/runs/1/cell/peak_local_store_bytes")));
}

#[test]
fn a_smaller_tile_cache_hits_less() {
    let sandbox = sandbox();
    let [one, all] = [1, 128].map(|tiles| {
        let arguments =
            "bench universe.xml --size 64x64 --frames 1 --workers 1 --memory cell --json";
        let json = sandbox.succeed(&format!("{arguments} --tile-cache {tiles}"));
        serde_json::from_slice::<Value>(&json).unwrap()["runs"][0]["cell"]["tile_hit_rate"].as_f64()
    });
    assert!(one.unwrap() < all.unwrap());
}

#[test]
fn the_table_the_chart_and_the_trace_are_written() {
    let sandbox = Sandbox::new();
    sandbox.write("a&b.gltf", square().to_string());
    let too_many = std::thread::available_parallelism().unwrap().get() + 1;
    let outputs = "--predict 6 --plot p.svg --trace t.json";
    let table = sandbox
        .succeed(&format!("bench a&b.gltf --size 9x9 --frames 3 --workers 1,{too_many} {outputs}"));
    let table = String::from_utf8(table).unwrap();
    for part in
        ["median ms", "DrawSpan", "idle", &format!(" {too_many}* "), "Prediction", "bandwidth"]
    {
        assert!(table.contains(part), "{table} lacks {part:?}");
    }
    assert!(!table.contains(" 1* "), "{table}");

    let chart = String::from_utf8(sandbox.read("p.svg")).unwrap();
    assert!(chart.contains(">a&amp;b.gltf: ") && chart.contains("predicted"), "{chart}");
    let trace: Value = serde_json::from_slice(&sandbox.read("t.json")).unwrap();
    assert!(
        trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "DrawSpan")
    );
}
