//! The cost of a frame of animated models, beside that of copying their vertices.

#[path = "../tests/play/gltf.rs"]
mod gltf;

use std::hint::black_box;

use cerium_scenegraph::{Input, Playback, SceneGraph, View};
use cerium_taskmanager::{Config, TaskManager};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

/// A position, a normal, four joints and their weights.
const SKINNED_VERTEX_BYTES: usize = 48;
/// A position and a normal.
const MORPHED_VERTEX_BYTES: usize = 24;

fn animation(criterion: &mut Criterion) {
    let manager = TaskManager::new(Config { workers: 2, ..Config::default() }).unwrap();
    for (name, copies, side, joints, targets) in [
        ("small_skin", 1, 32, 24, 0),
        ("large_skin", 1, 512, 64, 0),
        ("crowd", 200, 32, 24, 0),
        ("morphs", 1, 256, 0, 8),
        ("joints", 500, 2, 64, 0),
    ] {
        let (library, mut scene) = (gltf::rigged_sheet(side, joints, targets), SceneGraph::new());
        for _ in 0..copies {
            let model = scene.spawn_model(&library);
            scene.play(model, "0", Playback::Loop).unwrap();
        }
        let mut group = criterion.benchmark_group("animation");
        group.bench_function(BenchmarkId::new(name, "frame"), |bencher| {
            let mut in_flight = None;
            bencher.iter(|| {
                scene.step(&manager, Input::default()).unwrap();
                in_flight.replace(scene.snapshot(&manager, &View::new(1920, 1080)).unwrap())
            });
        });

        let vertex_bytes = SKINNED_VERTEX_BYTES + targets * MORPHED_VERTEX_BYTES;
        let bytes = copies * (side * side * vertex_bytes + joints * size_of::<[f32; 16]>());
        let (from, mut to) = (vec![1_u8; bytes], vec![2; bytes]);
        group.bench_function(BenchmarkId::new(name, "copy"), |bencher| {
            bencher.iter(|| black_box(&mut to).copy_from_slice(&from));
        });
    }
}

criterion_group!(benches, animation);
criterion_main!(benches);
