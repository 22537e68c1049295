//! How the time and the memory of loading grow with ten times the file, for every format.
//!
//! Each load has a process of its own, as a command's does. Within one process, the allocator would
//! hand a small model pages that it had kept, and fetch a large one's from the system every time.

#![expect(clippy::disallowed_methods, reason = "no picture here is pinned")]

mod files;

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use cerium_scenegraph::Library;
use files::{Sheet, WRITERS};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Squares along the sides of the two sheets, which have 100,000 and 1,000,000 triangles.
const SIDES: [u32; 2] = [224, 708];
/// Tells a child process which file to load.
const MODEL: &str = "CERIUM_BENCH_MODEL";
const RUNS: usize = 3;
const MOST_GROWTH: f64 = 13.0;

/// Loads a file, and prints the milliseconds that it took and the heap's peak in megabytes.
fn measure(path: &str) {
    let start = Instant::now();
    let library = Library::load(path).unwrap();
    let time = start.elapsed().as_secs_f64() * 1e3;
    assert!(library.warnings().is_empty(), "{:?}", library.warnings());
    println!("{}", serde_json::json!([time, HEAP.peak_usage() as f64 / 1e6]));
}

/// The cost of the fastest of several runs.
fn cost(path: &Path) -> [f64; 2] {
    let run = |_| -> [f64; 2] {
        let mut child = Command::new(env::current_exe().unwrap());
        let output = child.env(MODEL, path).stderr(Stdio::inherit()).output().unwrap();
        serde_json::from_slice(&output.stdout).unwrap()
    };
    (0..RUNS).map(run).min_by(|a, b| a[0].total_cmp(&b[0])).unwrap()
}

fn main() {
    if let Ok(path) = env::var(MODEL) {
        return measure(&path);
    }
    let folder = tempfile::tempdir().unwrap();
    let sheets = SIDES.map(Sheet::new);
    println!(
        "| format | file, MB | time, ms | growth | heap, MB | growth | at most {MOST_GROWTH} |"
    );
    println!("|---|--:|--:|--:|--:|--:|---|");
    for (name, extension, write) in WRITERS {
        let path = folder.path().join("model").with_extension(extension);
        let [(_, small), (bytes, large)] = sheets.each_ref().map(|sheet| {
            std::fs::write(&path, write(sheet)).unwrap();
            (path.metadata().unwrap().len() as f64 / 1e6, cost(&path))
        });
        let ([time, heap], [slower, larger]) = (large, [0, 1].map(|at| large[at] / small[at]));
        let result = if slower.max(larger) <= MOST_GROWTH { "met" } else { "missed" };
        println!(
            "| {name} | {bytes:.0} | {time:.0} | {slower:.1} | {heap:.0} | {larger:.1} | {result} |"
        );
    }
}
