//! How the time and the memory of loading grow with ten times the file, for every format.

mod files;

use std::path::Path;
use std::time::Instant;

use cerium_scenegraph::Library;
use files::{Sheet, WRITERS};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Squares along the sides of the two sheets, which have 100,000 and 1,000,000 triangles.
const SIDES: [u32; 2] = [224, 708];
const RUNS: usize = 3;
const MOST_GROWTH: f64 = 13.0;

/// The least milliseconds of several runs, and the peak of the heap in megabytes.
fn cost(path: &Path) -> [f64; 2] {
    let before = HEAP.current_usage();
    HEAP.reset_peak_usage();
    let run = |_| {
        let start = Instant::now();
        let library = Library::load(path).unwrap();
        assert!(library.warnings().is_empty(), "{:?}", library.warnings());
        start.elapsed().as_secs_f64() * 1e3
    };
    let time = (0..RUNS).map(run).fold(f64::INFINITY, f64::min);
    [time, (HEAP.peak_usage() - before) as f64 / 1e6]
}

fn main() {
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
