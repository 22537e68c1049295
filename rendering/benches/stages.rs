//! The time of each of the three tasks, and of building meshes and textures.
//!
//! A task's time is taken from a recording of whole frames on one worker, so it has the inputs and
//! the caches that it has in earnest.

#![expect(clippy::disallowed_methods, reason = "no picture here is pinned")]

use std::time::Duration;

use cerium_rendering::{glam::*, *};
use cerium_taskmanager::MemoryModel;
use criterion::{Criterion, criterion_group, criterion_main};

#[allow(dead_code)]
#[path = "../tests/pipeline/scenes.rs"]
mod scenes;
#[allow(dead_code)]
#[path = "../tests/pipeline/support.rs"]
mod support;

use support::Random;

fn tasks(criterion: &mut Criterion) {
    let camera =
        Camera { pose: Affine3A::from_translation(Vec3::Z * 2.2), projection: scenes::PERSPECTIVE };
    let dense =
        support::list_of(camera, [(scenes::ball(500, false, &mut Random(1)), Material::default())]);
    for (scene, list) in
        [("medley", scenes::medley(1, scenes::PERSPECTIVE, false)), ("dense", dense)]
    {
        for memory in [MemoryModel::Direct, MemoryModel::Cell] {
            let mut renderer = support::renderer(1, memory, RendererOptions::default());
            let mut frame = Frame::new(1280, 720).unwrap();
            for task in ["SceneGraph2PolygonPack", "PolygonPack2SpanPack", "DrawSpan"] {
                let mut time_in_task = |_| -> Duration {
                    renderer.manager().start_recording();
                    renderer.draw(&list, &mut frame).unwrap();
                    let recording = renderer.manager().stop_recording();
                    recording
                        .runs()
                        .iter()
                        .filter(|run| run.name == task)
                        .map(|run| run.end - run.start)
                        .sum()
                };
                criterion.bench_function(&format!("{task}/{scene}/{memory}"), |bencher| {
                    bencher.iter_custom(|frames| (0..frames).map(&mut time_in_task).sum());
                });
            }
        }
    }
}

fn loading(criterion: &mut Criterion) {
    let geometry = scenes::ball(200, false, &mut Random(1));
    criterion.bench_function("Mesh/80000 triangles", |bencher| {
        bencher.iter(|| Mesh::new(geometry.clone()))
    });
    let texels = Random(1).texels([1024; 2]);
    criterion.bench_function("Texture/1024x1024", |bencher| {
        bencher.iter(|| {
            Texture::new(1024, 1024, texels.as_flattened(), Encoding::Srgb, Sampler::default())
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    targets = tasks, loading
}
criterion_main!(benches);
