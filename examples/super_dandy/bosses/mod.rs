//! The bosses. Each is a tree of parts, and each part has behaviours of its own.

mod carousel;
mod crab;
mod dragon;

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{heading, sway};
use crate::foes::{Foe, Remains};
use crate::models::MODELS;
use crate::{effects, orbs, pickups};
pub use carousel::CAROUSEL;
pub use crab::CRAB;
pub use dragon::DRAGON;

const ENTRANCE_SECONDS: f32 = 3.0;

pub struct Boss {
    pub name: &'static str,
    pub health: u32,
    model: Id<'static>,
    radius: f32,
    /// Where its body is, so many seconds into the fight.
    path: fn(f32) -> Vec2,
    /// Gives the body and its parts their movements and attacks.
    rig: fn(&mut SceneGraph, NodeId) -> Result<()>,
    /// The attack that it adds once half its health is gone.
    fury: fn() -> Action,
}

impl Boss {
    pub fn summon(&'static self, scene: &mut SceneGraph) -> Result<NodeId> {
        let Self { health, radius, .. } = *self;
        let body = scene.spawn(&MODELS, self.model)?;
        Foe { health, radius, points: 10_000, remains: Remains::Wreck }
            .embody(scene[body].place(self.position(0.0)))
            .on_move(|body, tick| body.set_position(self.position(tick.age)))
            .on_move(move |body, tick| {
                if body.data::<Foe>().is_some_and(|foe| foe.health <= health / 2) {
                    body.run((self.fury)().forever());
                    tick.finish();
                }
            });
        (self.rig)(scene, body)?;
        Ok(body)
    }

    /// Its path, but coming in from the right at first.
    fn position(&self, time: f32) -> Vec3 {
        let arrived = Easing::Out.at((time / ENTRANCE_SECONDS).min(1.0));
        (self.path)(time).extend(0.0) + Vec3::X * 17.0 * (1.0 - arrived)
    }
}

/// Has a beaten boss sink in flames, and then vanish.
pub fn wreck(scene: &mut SceneGraph, body: NodeId) -> Result<()> {
    for part in scene.subtree(body).collect::<Vec<_>>() {
        scene[part].clear_behaviors().set_collider(None);
    }
    let burn = Action::call(|body, tick| {
        let offset = heading(tick.random.range(0.0..TAU)) * tick.random.range(1.0..4.0);
        let position = body.position() + offset + Vec3::Z;
        tick.later(move |scene| effects::explode(scene, position, 1.6));
    });
    let burst = Action::call(|body, tick| {
        let position = body.position();
        tick.later(move |scene| {
            effects::explode(scene, position, 4.5)?;
            pickups::scatter_gems(scene, position, 20)
        });
    });
    scene[body]
        .run(Action::move_by(Vec3::new(-4.0, -2.0, 0.0), 2.5))
        .run(Action::rotate_by(Vec3::Z, 0.5, 2.5))
        .run(burn.then(Action::wait(0.2)).repeat(12).then(burst).then(Action::remove()));
    orbs::sweep(scene)
}

/// Repeats these for ever, once the boss has arrived and `delay` more has passed.
fn routine(delay: f32, attacks: impl IntoIterator<Item = Action>) -> Action {
    Action::wait(ENTRANCE_SECONDS + delay).then(Action::sequence(attacks).forever())
}

/// A move that swings a joint `angle` each way. `lag` puts it behind the others.
fn swing(angle: f32, period: f32, lag: f32) -> impl FnMut(&mut Node, &mut Tick) {
    move |joint, tick| {
        joint.set_rotation(Quat::from_rotation_z(angle * sway(tick.age - lag, period)))
    }
}
