//! The Earth turns and drifts, and the Moon, which is its child, follows it.
//!
//!     cargo run --release --example universe

use cerium::prelude::*;

fn main() -> cerium::Result<()> {
    let library = Library::load(concat!(env!("CARGO_MANIFEST_DIR"), "/models/universe.xml"))?;
    let mut scene = SceneGraph::new();
    scene.look.background = [4, 6, 20, 255];
    scene.add_light(Light::sun(Vec3::ONE, Vec3::new(2.0, -1.0, -2.0).normalize()));
    let camera = scene.add_camera(Projection::Perspective { y_fov: 0.7, near: 0.1, far: 100.0 });
    scene[camera].place(Vec3::new(0.0, 0.0, 9.0));

    let earth = scene.spawn(&library, "Earth")?;
    let moon = scene.spawn(&library, "Moon")?;
    scene.add_child(earth, moon)?;

    let mut velocity = Vec3::new(0.9, 0.4, 0.0);
    scene[earth].on_move(move |earth, tick| {
        let is_outside = earth.position().abs().cmpgt(Vec3::new(2.5, 1.2, 1.0));
        velocity = Vec3::select(is_outside, velocity.copysign(-earth.position()), velocity);
        earth.translate(velocity * tick.seconds);
        earth.rotate_y(0.8 * tick.seconds);
    });
    scene[moon].on_move(|moon, tick| moon.rotate_y(3.0 * tick.seconds));
    cerium::run(scene)
}
