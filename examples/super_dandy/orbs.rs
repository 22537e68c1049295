//! Enemy fire.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, ORBS, angle_of, fly, heading, spread};
use crate::{effects, ids, models, ship};

pub const RADIUS: f32 = 0.22;
/// Nothing fires from nearer to the ship than this, which would leave no time to dodge.
const POINT_BLANK: f32 = 4.0;

#[derive(Clone, Copy)]
pub enum Pattern {
    /// A fan about the line to the ship.
    Aimed { count: u32, speed: f32 },
    /// Evenly all round. Fired again and again as it turns, it makes a spiral.
    Ring { count: u32, speed: f32 },
}

impl Pattern {
    /// An action that fires from its node, and then waits.
    pub fn then_wait(self, seconds: f32) -> Action {
        let fire = Action::call(move |_, tick| {
            let (node, turn) = (tick.id, tick.age);
            tick.later(move |scene| self.fire(scene, scene.world_position(node)?, turn));
        });
        fire.then(Action::wait(seconds))
    }

    /// `turn` is the angle of a ring's first orb.
    pub fn fire(self, scene: &mut SceneGraph, from: Vec3, turn: f32) -> Result<()> {
        let is_on_field = field::is_within(from, 0.0) && from.z > -2.0;
        let (from, to_ship) = (from.with_z(0.0), ship::position(scene) - from);
        if !is_on_field || to_ship.length() < POINT_BLANK {
            return Ok(());
        }
        let (count, speed, middle, step) = match self {
            Self::Aimed { count, speed } => (count, speed, angle_of(to_ship), 0.22),
            Self::Ring { count, speed } => (count, speed, turn, TAU / count as f32),
        };
        spread(count)
            .try_for_each(|side| launch(scene, from, heading(middle + side * step) * speed))
    }
}

pub fn launch(scene: &mut SceneGraph, from: Vec3, velocity: Vec3) -> Result<()> {
    models::spawn(scene, ids::ORB, from)?
        .set_collider(field::body(RADIUS, ORBS, 0))
        .on_move(fly(velocity));
    Ok(())
}

/// Turns all enemy fire into harmless sparks.
pub fn sweep(scene: &mut SceneGraph) -> Result<()> {
    for orb in scene.in_groups(ORBS).collect::<Vec<_>>() {
        effects::spark(scene, scene[orb].position(), 0.8)?;
        scene.remove(orb);
    }
    Ok(())
}
