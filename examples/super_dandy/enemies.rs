//! The small enemies, and how each kind moves.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, CORNER, angle_of, sway};
use crate::foes::{Foe, Remains};
use crate::orbs::Pattern;
use crate::pickups::Gift;
use crate::{ids, models, ship};

/// Where an enemy reaches the field.
const ARRIVAL_X: f32 = 10.0;

#[derive(Clone, Copy)]
pub enum Enemy {
    /// Fast, and leans towards the ship.
    Dart,
    /// Weaves, and takes a shot now and then.
    Saucer,
    /// Hovers, takes aim, and charges.
    Hornet,
    /// Bursts into a ring of orbs.
    Mine,
    /// Big, and in the way.
    Rock,
    /// Stands and fights.
    Gunship,
    /// Carries a pick-up.
    Courier(Gift),
}

impl Enemy {
    /// `position` is usually off the right of the screen.
    pub fn spawn(self, scene: &mut SceneGraph, position: Vec3) -> Result<()> {
        let (model, health, radius, points, remains) = match self {
            Self::Dart => (ids::DART, 2, 0.7, 100, Remains::Gems(1)),
            Self::Saucer => (ids::SAUCER, 3, 0.85, 150, Remains::Gems(1)),
            Self::Hornet => (ids::HORNET, 9, 0.8, 250, Remains::Gems(1)),
            Self::Mine => (ids::MINE, 8, 0.9, 200, Remains::Shrapnel),
            Self::Rock => (ids::ROCK, 18, 1.3, 300, Remains::Gems(2)),
            Self::Gunship => (ids::GUNSHIP, 60, 1.5, 1500, Remains::Gems(5)),
            Self::Courier(gift) => (ids::COURIER, 1, 1.0, 100, Remains::Gift(gift)),
        };
        let delay = Action::wait(scene.random.range(0.5..3.0));
        let axis = scene.random.direction();
        let node = models::spawn(scene, model, position)?;
        Foe { health, radius, points, remains }.embody(node);
        match self {
            Self::Dart => node.on_move(swoop),
            Self::Saucer => node
                .on_move(weave(position.y))
                .run(delay.then(Pattern::Aimed { count: 1, speed: 7.5 }.then_wait(3.0).forever())),
            Self::Hornet => node.run(hover_and_charge(position)),
            Self::Mine => node.on_move(tumble(4.0, Vec3::Z)),
            Self::Rock => node.on_move(tumble(6.5, axis)),
            Self::Gunship => node.run(stand_and_fight(position)),
            Self::Courier(_) => node.on_move(tumble(4.5, Vec3::Y)),
        };
        node.on_move(come_and_go);
        Ok(())
    }
}

/// An enemy comes in from behind the field, so that it is seen before it can be shot. It is removed
/// once it has left by any other side.
fn come_and_go(enemy: &mut Node, tick: &mut Tick) {
    let position = enemy.position();
    enemy.set_position(position.with_z(-0.8 * (position.x - ARRIVAL_X).max(0.0)));
    if !field::is_within(position.with_x(position.x.min(0.0)), 4.0) {
        tick.remove_self();
    }
}

fn swoop(dart: &mut Node, tick: &mut Tick) {
    let to_ship = ship::position(tick.scene) - dart.position();
    let is_closing = to_ship.x < 0.0 && dart.position().x < CORNER.x / 2.0;
    let climb = if is_closing { to_ship.y.clamp(-2.0, 2.0) } else { 0.0 };
    dart.translate(Vec3::new(-11.0, climb, 0.0) * tick.seconds);
    dart.set_rotation(Quat::from_rotation_x(0.6 * sway(tick.age, 1.2)));
}

/// The path depends on x and not on time, so a line of saucers follows its leader.
fn weave(middle: f32) -> impl FnMut(&mut Node, &mut Tick) {
    move |saucer, tick| {
        let x = saucer.position().x - 6.0 * tick.seconds;
        saucer.set_position(Vec3::new(x, middle + 2.2 * sway(x, 15.0), 0.0));
        saucer.set_rotation(
            Quat::from_rotation_z(0.3 * sway(x + 4.0, 15.0)) * Quat::from_rotation_x(0.3),
        );
    }
}

fn tumble(speed: f32, axis: Vec3) -> impl FnMut(&mut Node, &mut Tick) {
    move |node, tick| {
        node.translate(Vec3::NEG_X * speed * tick.seconds);
        node.rotate(Quat::from_axis_angle(axis, 1.5 * tick.seconds));
    }
}

fn hover_and_charge(start: Vec3) -> Action {
    let charge = Action::call(|hornet, tick| {
        let to_ship = ship::position(tick.scene) - hornet.position();
        let way = Vec3::new(to_ship.x.min(-4.0), to_ship.y, 0.0).normalize();
        // It turns and draws back first, which is the player's warning.
        hornet.run(Action::sequence([
            Action::rotate_to(Quat::from_rotation_z(angle_of(-way)), 0.2),
            Action::move_by(-way, 0.4).ease(Easing::Out),
            Action::move_by(way * 60.0, 3.2),
        ]));
    });
    // Those that start further back charge later.
    let seconds = (start.x - CORNER.x) * 0.15;
    Action::move_to(start.with_x(ARRIVAL_X), seconds).ease(Easing::Out).then(charge)
}

fn stand_and_fight(start: Vec3) -> Action {
    let bursts = Pattern::Aimed { count: 3, speed: 8.5 }.then_wait(0.2).repeat(2);
    let drift = Action::move_by(Vec3::new(-3.0, 0.3 * start.y, 0.0), 7.0).ease(Easing::InOut);
    Action::sequence([
        Action::move_to(start.with_x(ARRIVAL_X), 1.8).ease(Easing::Out),
        Action::together([drift, bursts.then(Action::wait(1.3)).repeat(4)]),
        Action::move_by(Vec3::NEG_X * 36.0, 5.0).ease(Easing::In),
    ])
}
