//! The player's ship: a behaviour with a move, a collision hook, and state of its own.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, CORNER, FOES, ORBS, SHIP};
use crate::models::MODELS;
use crate::status::Status;
use crate::{effects, foes, ids, orbs, specials};

pub const SPEED: f32 = 14.0;
pub const START: Vec3 = Vec3::new(-11.0, 0.0, 0.0);
/// How far from the middle it may fly.
pub const REACH: Vec3 = Vec3::new(CORNER.x - 1.8, CORNER.y - 1.3, 0.0);
/// Far smaller than it looks, so that near misses are misses.
pub const RADIUS: f32 = 0.28;
/// How long a new life cannot be hurt.
const GRACE_SECONDS: f32 = 2.5;

/// Adds the ship, not yet under the player's control.
pub fn spawn(scene: &mut SceneGraph, position: Vec3) -> Result<NodeId> {
    let ship = scene.spawn(&MODELS, ids::SHIP)?;
    scene[ship].place(position).set_rotation(attitude(0.0));
    let flame = scene.find(ship, ids::FLAME)?;
    scene[flame].on_move(|flame, tick| {
        flame.set_scale(Vec3::new(tick.random.range(0.8..1.25), 1.0, 1.0));
    });
    Ok(ship)
}

/// Adds the ship for the player to fly.
pub fn launch(scene: &mut SceneGraph) -> Result<NodeId> {
    let ship = spawn(scene, START)?;
    scene[ship].set_collider(field::body(RADIUS, SHIP, FOES | ORBS)).add_behavior(Ship::default());
    Ok(ship)
}

/// Where the player's ship is, or was last to start from.
pub fn position(scene: &SceneGraph) -> Vec3 {
    scene.in_groups(SHIP).next().map_or(START, |ship| scene[ship].position())
}

/// `climb` runs from -1 to 1. Level flight shows a little of the wings' tops.
pub fn attitude(climb: f32) -> Quat {
    Quat::from_rotation_z(0.2 * climb) * Quat::from_rotation_x(0.3 - 0.75 * climb)
}

/// The timers count seconds down to zero.
#[derive(Default)]
struct Ship {
    climb: f32,
    reload: f32,
    grace: f32,
    shield: f32,
}

impl Behavior for Ship {
    fn on_move(&mut self, ship: &mut Node, tick: &mut Tick) {
        for timer in [&mut self.reload, &mut self.grace, &mut self.shield] {
            *timer = (*timer - tick.seconds).max(0.0);
        }
        ship.visible = self.grace % 0.16 < 0.1;
        self.steer(ship, tick);
        self.attack(ship.position(), tick);
    }

    fn on_collision(&mut self, ship: &mut Node, &Hit { other, .. }: &Hit, tick: &mut Tick) {
        if self.grace > 0.0 || self.shield > 0.0 {
            return;
        }
        let position = ship.position();
        tick.update(Status::lose_life);
        tick.later(move |scene| {
            effects::explode(scene, position, 2.5)?;
            foes::hurt(scene, other, 5)?;
            orbs::sweep(scene)
        });
        self.grace = GRACE_SECONDS;
        ship.place(START);
        if tick.state::<Status>().lives == 1 {
            tick.remove_self();
        }
    }
}

impl Ship {
    fn steer(&mut self, ship: &mut Node, tick: &Tick) {
        let direction = tick.input.direction();
        let moved = ship.position() + direction.extend(0.0) * SPEED * tick.seconds;
        ship.set_position(moved.clamp(-REACH, REACH));
        // The ship answers at once, and only its banking lags.
        self.climb += (direction.y - self.climb) * 10.0 * tick.seconds;
        ship.set_rotation(attitude(self.climb));
    }

    fn attack(&mut self, position: Vec3, tick: &mut Tick) {
        let (ship, input) = (tick.id, tick.input);
        let &Status { weapon, power, novas, shields, auto_fire, .. } = tick.state();
        if input.pushed(Button::Triangle) {
            tick.update(|status: &mut Status| status.auto_fire ^= true);
        }
        if (input.held(Button::Circle) || auto_fire) && self.reload == 0.0 {
            self.reload = weapon.reload_seconds();
            tick.later(move |scene| weapon.fire(scene, position + Vec3::X, power));
        }
        if input.pushed(Button::Cross) && novas > 0 {
            tick.update(|status: &mut Status| status.novas -= 1);
            tick.later(move |scene| specials::nova(scene, position));
        }
        if input.pushed(Button::Square) && shields > 0 && self.shield == 0.0 {
            self.shield = specials::SHIELD_SECONDS;
            tick.update(|status: &mut Status| status.shields -= 1);
            tick.later(move |scene| specials::shield(scene, ship));
        }
    }
}
