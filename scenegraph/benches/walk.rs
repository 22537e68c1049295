//! The cost of walking a scene into a DrawList, for trees of several shapes.

use cerium_rendering::glam::Affine3A;
use cerium_rendering::{Camera, Projection};
use cerium_scenegraph::{Library, SceneGraph};
use cerium_taskmanager::{Config, TaskManager};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const CAMERA: Camera = Camera {
    pose: Affine3A::IDENTITY,
    projection: Projection::Perspective { y_fov: 1.0, near: 0.1, far: 100.0 },
};

/// `count` nodes, of which each has `fan_out` children until they run out. With 0, all are roots.
fn tree(library: &Library, count: usize, fan_out: usize) -> SceneGraph {
    let mut scene = SceneGraph::new();
    let nodes: Vec<_> = (0..count).map(|_| scene.spawn(library, "Moon").unwrap()).collect();
    for (index, &child) in nodes[1..].iter().enumerate() {
        if let Some(parent) = index.checked_div(fan_out) {
            scene.add_child(nodes[parent], child).unwrap();
        }
    }
    scene
}

fn walk(criterion: &mut Criterion) {
    let library = Library::load("../models/universe.xml").unwrap();
    let shapes = [
        ("single", 1, 0),
        ("robot", 20, 3),
        ("flat", 40_000, 0),
        ("bushy", 40_000, 8),
        ("chain", 40_000, 1),
    ];
    let mut group = criterion.benchmark_group("walk");
    for (name, count, fan_out) in shapes {
        let scene = tree(&library, count, fan_out);
        group.throughput(Throughput::Elements(count as u64));
        for workers in [1, 2] {
            let manager = TaskManager::new(Config { workers, ..Config::default() }).unwrap();
            group.bench_function(BenchmarkId::new(name, workers), |bencher| {
                // Each list outlives the next one's walk, as it does with two frames in flight.
                let mut in_flight = None;
                bencher.iter(|| in_flight.replace(scene.draw_list(&manager, CAMERA).unwrap()));
            });
        }
    }
}

criterion_group!(benches, walk);
criterion_main!(benches);
