//! The four weapons. A shot is a node with a move and a collision behaviour.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, FOES, SHOTS, fly, heading, spread};
use crate::{effects, foes, ids, models};

pub const MAX_POWER: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weapon {
    /// Quick, parallel bolts.
    Twin,
    /// A wide spread.
    Fan,
    /// One heavy beam that passes through what it hits.
    Lance,
    /// They seek the nearest foe.
    Rockets,
}

impl Weapon {
    pub fn reload_seconds(self) -> f32 {
        match self {
            Self::Twin => 0.13,
            Self::Fan => 0.18,
            Self::Lance => 0.25,
            Self::Rockets => 0.36,
        }
    }

    pub fn fire(self, scene: &mut SceneGraph, muzzle: Vec3, power: u32) -> Result<()> {
        match self {
            Self::Twin => spread(power + 1).try_for_each(|side| {
                shot(scene, ids::BOLT, muzzle + Vec3::Y * side * 0.5, 0.3)?
                    .on_move(fly(Vec3::X * 42.0))
                    .on_collision(strike(1));
                Ok(())
            }),
            Self::Fan => spread(2 * power + 1).try_for_each(|side| {
                shot(scene, ids::PETAL, muzzle, 0.35)?
                    .on_move(fly(heading(side * 0.12) * 32.0))
                    .on_collision(strike(1))
                    .rotate_z(side * 0.12);
                Ok(())
            }),
            Self::Lance => {
                shot(scene, ids::LANCE, muzzle + Vec3::X, 0.55)?
                    .on_move(fly(Vec3::X * 50.0))
                    .on_collision(pierce(2 + 2 * power))
                    .set_scale(Vec3::new(1.0, 0.6 + 0.4 * power as f32, 1.0));
                Ok(())
            }
            Self::Rockets => spread(power + 1).try_for_each(|side| {
                shot(scene, ids::ROCKET, muzzle, 0.35)?
                    .on_move(seek(side * 0.45))
                    .on_collision(strike(2))
                    .rotate_z(side * 0.45);
                Ok(())
            }),
        }
    }
}

fn shot<'a>(scene: &'a mut SceneGraph, model: Id, at: Vec3, radius: f32) -> Result<&'a mut Node> {
    Ok(models::spawn(scene, model, at)?.set_collider(field::body(radius, SHOTS, FOES)))
}

fn seek(mut angle: f32) -> impl FnMut(&mut Node, &mut Tick) {
    const TURN_RATE: f32 = 4.0;
    move |rocket, tick| {
        let is_seeking = (0.1..1.5).contains(&tick.age);
        if is_seeking && let Some(target) = foes::nearest(tick.scene, rocket.position()) {
            let error = heading(angle).truncate().angle_to((target - rocket.position()).truncate());
            angle += error.clamp(-TURN_RATE * tick.seconds, TURN_RATE * tick.seconds);
        }
        rocket.set_rotation(Quat::from_rotation_z(angle));
        fly(heading(angle) * 24.0)(rocket, tick);
    }
}

fn strike(damage: u32) -> impl FnMut(&mut Node, &Hit, &mut Tick) {
    move |shot, hit, tick| {
        wound(shot.position(), hit.other, damage, tick);
        tick.remove_self();
    }
}

/// An overlap lasts for several steps, so the shot remembers whom it has hurt.
fn pierce(damage: u32) -> impl FnMut(&mut Node, &Hit, &mut Tick) {
    let mut pierced = Vec::new();
    move |shot, hit, tick| {
        if !pierced.contains(&hit.other) {
            pierced.push(hit.other);
            wound(shot.position(), hit.other, damage, tick);
        }
    }
}

/// A behaviour may change only its own node, so the rest is left for `later`.
fn wound(position: Vec3, foe: NodeId, damage: u32, tick: &mut Tick) {
    tick.later(move |scene| {
        effects::spark(scene, position, 1.1)?;
        foes::hurt(scene, foe, damage)
    });
}
