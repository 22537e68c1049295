//! The cost of one step of a game, and of a snapshot while nodes come and go.

use std::collections::VecDeque;

use cerium_rendering::Material;
use cerium_rendering::glam::{Vec2, Vec3};
use cerium_scenegraph::{Action, Collider, Input, Library, Random, SceneGraph, Shape, Text, View};
use cerium_taskmanager::{Config, TaskManager};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

/// The room that each node has. About one in ten is touching another at any time.
const VOLUME: f32 = 40.0;
/// About what a scene holds for each node.
const NODE_BYTES: usize = 144;

/// Boxes and spheres about a unit across that fly about a cube, and push each other apart.
fn swarm(count: usize) -> SceneGraph {
    let (mut scene, mut random) = (SceneGraph::new(), Random::new(1));
    let reach = libm::cbrtf(count as f32 * VOLUME) / 2.0;
    for index in 0..count {
        let position = Vec3::from([(); 3].map(|()| random.range(-reach..reach)));
        let mut velocity = random.direction() * 5.0;
        let size = random.range(0.7..0.95);
        let collider = if index % 2 == 0 {
            Collider::sphere(size / 2.0)
        } else {
            Collider::cuboid(Vec3::splat(size))
        };
        let node = scene.add_empty();
        scene[node]
            .place(position)
            .set_collider(collider)
            .on_move(move |node, tick| {
                let is_leaving = (node.position() * velocity.signum()).cmpgt(Vec3::splat(reach));
                velocity = Vec3::select(is_leaving, -velocity, velocity);
                node.translate(velocity * tick.seconds);
            })
            .on_collision(|node, hit, _| node.translate(hit.normal * hit.depth * 0.05));
    }
    scene
}

fn manager(workers: usize) -> TaskManager {
    TaskManager::new(Config { workers, ..Config::default() }).unwrap()
}

fn colliding(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("colliding");
    for count in [10_000, 100_000] {
        let mut scene = swarm(count);
        group.throughput(Throughput::Elements(count as u64));
        for workers in [1, 2] {
            let manager = manager(workers);
            group.bench_function(BenchmarkId::new(count.to_string(), workers), |bencher| {
                bencher.iter(|| scene.step(&manager, Input::default()).unwrap());
            });
        }
    }
}

/// Snapshots of 40,000 nodes under one root and a score, with some nodes replaced before each.
fn churn(criterion: &mut Criterion) {
    let (manager, shape) = (manager(2), Shape::rectangle(Vec2::ONE, Material::default()));
    let mut scene = SceneGraph::new();
    let (root, score) = (scene.add_empty(), scene.add_text(Text::new("")));
    let add = |scene: &mut SceneGraph| {
        let node = scene.add_shape(&shape);
        scene.add_child(root, node).unwrap();
        node
    };
    let mut nodes: VecDeque<_> = (0..40_000).map(|_| add(&mut scene)).collect();
    let mut group = criterion.benchmark_group("churn");
    for replaced in [0, 100] {
        let (mut in_flight, mut frame) = (None, 0);
        group.bench_function(BenchmarkId::from_parameter(replaced), |bencher| {
            bencher.iter(|| {
                for _ in 0..replaced {
                    scene.remove(nodes.pop_front().unwrap());
                    nodes.push_back(add(&mut scene));
                }
                frame += 1;
                scene[score].set_text(format!("SCORE {frame}"));
                in_flight.replace(scene.snapshot(&manager, &View::new(1920, 1080)).unwrap())
            });
        });
    }
}

/// A step in which 1,000 bullets are spawned, and remove themselves.
fn spawning(criterion: &mut Criterion) {
    let (manager, library) = (manager(2), Library::load("../models/universe.xml").unwrap());
    let mut scene = SceneGraph::new();
    scene.on_step(move |scene| {
        for _ in 0..1000 {
            let bullet = scene.spawn(&library, "Moon")?;
            scene[bullet].set_collider(Collider::sphere(0.1)).run(Action::remove());
        }
        Ok(())
    });
    criterion.bench_function("spawning", |bencher| {
        bencher.iter(|| scene.step(&manager, Input::default()).unwrap());
    });
}

/// A large tree needs pages from the system where a small one reuses the heap's, so each is set
/// beside filling as much new memory.
fn building(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("building");
    for count in [100_000, 1_000_000] {
        group.sample_size(10).bench_function(BenchmarkId::new("fill", count), |bencher| {
            bencher.iter(|| vec![1_u8; count * NODE_BYTES]);
        });
        group.bench_function(BenchmarkId::new("tree", count), |bencher| {
            bencher.iter(|| {
                let mut scene = SceneGraph::new();
                let nodes: Vec<_> = (0..count).map(|_| scene.add_empty()).collect();
                (1..count).for_each(|it| scene.add_child(nodes[(it - 1) / 8], nodes[it]).unwrap());
                scene
            });
        });
    }
}

criterion_group!(benches, colliding, churn, spawning, building);
criterion_main!(benches);
