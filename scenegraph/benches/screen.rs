//! The cost of laying out text and sprites in a snapshot, beside that of then drawing them.

use std::rc::Rc;
use std::sync::Arc;

use cerium_rendering::glam::{Vec2, Vec3};
use cerium_rendering::{Encoding, Frame, Renderer, Sampler, Texture};
use cerium_scenegraph::{Input, SceneGraph, Sprite, Text, View};
use cerium_taskmanager::{Config, TaskManager};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

const LINE: &str = "Pack my box with five dozen liquor jugs, and way too many quartz javelins. ";

fn score(scene: &mut SceneGraph) {
    let score = scene.add_text(Text { shadow: Some([0, 0, 0, 255]), ..Text::new("") });
    scene[score].on_move(|score, tick| score.set_text(format!("SCORE {:07}", tick.scene.steps())));
}

/// 9,000 letters.
fn page(scene: &mut SceneGraph) {
    scene.add_text(Text { size: 10.0, ..Text::new(format!("{LINE}{LINE}\n").repeat(60)) });
}

/// It has a new size in every frame.
fn growing_title(scene: &mut SceneGraph) {
    let title = scene.add_text(Text { size: 80.0, ..Text::new("GAME OVER") });
    scene[title].on_move(|title, tick| title.set_scale(Vec3::splat(1.0 + tick.age % 10.0 / 10.0)));
}

/// 10,000 of them, each of which shows another of a sheet's 64 cells in every frame.
fn sprites(scene: &mut SceneGraph) {
    let texels = vec![200; 128 * 128 * 4];
    let sheet = Texture::new(128, 128, &texels, Encoding::Srgb, Sampler::default()).unwrap();
    let sprite = Sprite { size: Some(Vec2::splat(16.0)), ..Sprite::new(Arc::new(sheet)) };
    for _ in 0..10_000 {
        let place = Vec3::from([1280.0, 720.0, 1.0].map(|side| scene.random.range(0.0..side)));
        let node = scene.add_sprite(sprite.clone());
        scene[node].place(place).on_move(|node, tick| {
            let cell = Vec2::from([(); 2].map(|()| tick.random.below(8) as f32));
            node.sprite_mut().unwrap().region = [cell / 8.0, (cell + 1.0) / 8.0];
        });
    }
}

fn screen(criterion: &mut Criterion) {
    let manager = Rc::new(TaskManager::new(Config { workers: 2, ..Config::default() }).unwrap());
    let mut renderer = Renderer::new(Rc::clone(&manager), Default::default()).unwrap();
    let (view, mut frame) = (View::new(1920, 1080), Frame::new(1920, 1080).unwrap());
    let mut group = criterion.benchmark_group("screen");
    for (name, fill) in [
        ("score", score as fn(&mut SceneGraph)),
        ("page", page),
        ("growing_title", growing_title),
        ("sprites", sprites),
    ] {
        let mut scene = SceneGraph::new();
        fill(&mut scene);
        let mut in_flight = scene.snapshot(&manager, &view).unwrap();
        group.bench_function(BenchmarkId::new(name, "lay_out"), |bencher| {
            bencher.iter(|| {
                scene.step(&manager, Input::default()).unwrap();
                in_flight = scene.snapshot(&manager, &view).unwrap();
            });
        });
        group.bench_function(BenchmarkId::new(name, "draw"), |bencher| {
            bencher.iter(|| renderer.draw(&in_flight, &mut frame).unwrap());
        });
    }
}

criterion_group!(benches, screen);
criterion_main!(benches);
