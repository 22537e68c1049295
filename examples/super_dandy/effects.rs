//! Explosions and their like. Each is a node with an action that ends by removing it.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{heading, sway};
use crate::{ids, models};

/// Effects are drawn this far in front of the field, clear of the models on it.
const IN_FRONT: Vec3 = Vec3::new(0.0, 0.0, 1.0);

pub fn explode(scene: &mut SceneGraph, position: Vec3, size: f32) -> Result<()> {
    flash(scene, position, size);
    spark(scene, position, 2.2 * size)?;
    for _ in 0..4 {
        let (angle, seconds) = (scene.random.range(0.0..TAU), scene.random.range(0.3..0.6));
        let fireball = models::spawn(scene, ids::FIREBALL, position + IN_FRONT)?;
        fireball.rotate_z(angle);
        fireball.run(Action::move_by(heading(angle) * 0.7 * size, seconds).ease(Easing::Out));
        swell(fireball, 1.1 * size, seconds);
    }
    for _ in 0..8 {
        let (angle, reach) = (scene.random.range(0.0..TAU), scene.random.range(2.0..4.5));
        let shard = models::spawn(scene, ids::SHARD, position)?;
        shard.rotate_z(angle);
        shard.run(Action::move_by(heading(angle) * reach * size, 0.5).ease(Easing::Out));
        shard.run(Action::scale_to(Vec3::splat(0.1), 0.5).ease(Easing::In).then(Action::remove()));
    }
    if size > 1.8 {
        shake(scene, 0.12 * size);
        shockwave(scene, position, 2.5 * size)?;
    }
    Ok(())
}

pub fn spark(scene: &mut SceneGraph, position: Vec3, size: f32) -> Result<()> {
    swell(models::spawn(scene, ids::SPARK, position + 2.0 * IN_FRONT)?, size, 0.18);
    Ok(())
}

pub fn shockwave(scene: &mut SceneGraph, position: Vec3, size: f32) -> Result<()> {
    swell(models::spawn(scene, ids::SHOCKWAVE, position + IN_FRONT)?, size, 0.45);
    Ok(())
}

/// Lights the surroundings. A light costs time only in the regions that its range reaches.
pub fn flash(scene: &mut SceneGraph, position: Vec3, size: f32) {
    let color = Vec3::new(150.0, 75.0, 20.0) * size;
    let light = scene.add_light(Light::point(color, 15.0 + 3.0 * size));
    scene[light].place(position + IN_FRONT).run(Action::fade_to(0.0, 0.4).then(Action::remove()));
}

pub fn shake(scene: &mut SceneGraph, strength: f32) {
    let Some(camera) = scene.active_camera() else { return };
    let mut offset = Vec3::ZERO;
    scene[camera].run(Action::tween(0.5, move |camera, progress| {
        let wobble = Vec3::new(sway(progress, 0.17), sway(progress, 0.23), 0.0);
        let before = std::mem::replace(&mut offset, wobble * strength * (1.0 - progress));
        camera.translate(offset - before);
    }));
}

/// Has a node grow to `size` as it fades away.
fn swell(node: &mut Node, size: f32, seconds: f32) {
    node.set_scale(Vec3::splat(0.3 * size));
    node.run(Action::scale_to(Vec3::splat(size), seconds).ease(Easing::Out));
    node.run(Action::fade_to(0.0, seconds).ease(Easing::In).then(Action::remove()));
}
