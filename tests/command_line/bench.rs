//! `cerium bench`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::models::square;
use crate::sandbox::Sandbox;

#[test]
#[cfg(unix)]
fn bench_finds_an_unwritable_output_before_it_reads_the_model() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = Sandbox::empty();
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
        let (_, stderr) = sandbox.run(&format!("bench missing.glb --{option} {name}"));
        assert!(stderr.starts_with(&format!("cerium: cannot write {name}: ")), "{stderr}");
    }
}

#[test]
fn bench_warms_up_however_few_frames_it_times() {
    let (sandbox, start) = (Sandbox::new(), Instant::now());
    sandbox.succeed("bench square.gltf --size 2x2 --frames 1 --workers 1");
    assert!(start.elapsed() >= Duration::from_millis(300));
}

#[test]
fn the_last_timed_frame_is_renders_picture() {
    let mut model = square();
    // Camera 2 now shows the square too, in the middle.
    model["nodes"][3]["translation"] = json!([0.5, 0.5, 5]);
    let sandbox = Sandbox::empty();
    sandbox.write("square.gltf", model.to_string());
    for (frames, camera) in [(1, 0), (2, 1), (3, 2), (4, 0), (5, 1)] {
        let model = "square.gltf --size 300x20 --shading pbr --aa msaa4 --shadows on";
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
    let report: Value = serde_json::from_slice(&Sandbox::new().succeed(arguments)).unwrap();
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
    let sandbox = Sandbox::new();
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
    let sandbox = Sandbox::empty();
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
    let trace: Value = sandbox.json("t.json");
    assert!(
        trace["traceEvents"].as_array().unwrap().iter().any(|event| event["name"] == "DrawSpan")
    );
}
