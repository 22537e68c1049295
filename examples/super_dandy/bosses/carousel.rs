//! The second boss: a big wheel, whose cars shield the hub until they are shot down.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use super::{Boss, routine};
use crate::field::sway;
use crate::foes::{Foe, Remains};
use crate::ids;
use crate::orbs::Pattern::{Aimed, Ring};

/// In radians a second.
const WHEEL_SPEED: f32 = 0.7;

pub const CAROUSEL: Boss = Boss {
    name: "MADAME CAROUSEL",
    health: 650,
    model: ids::CAROUSEL,
    radius: 2.2,
    path: |time| Vec2::new(8.5 + 1.5 * sway(time, 9.0), 1.8 * sway(time, 6.0)),
    rig,
    fury: || Aimed { count: 3, speed: 9.5 }.then_wait(1.4),
};

fn rig(scene: &mut SceneGraph, hub: NodeId) -> Result<()> {
    let spiral = Ring { count: 5, speed: 6.0 }.then_wait(0.2).repeat(18);
    let rings = Ring { count: 20, speed: 5.0 }.then_wait(0.8).repeat(3);
    scene[hub].run(routine(0.0, [spiral, Action::wait(1.2), rings, Action::wait(1.0)]));

    let (gear, wheel) =
        (scene.find(hub, ids::CAROUSEL_GEAR)?, scene.find(hub, ids::CAROUSEL_WHEEL)?);
    scene[gear].on_move(spin(-2.0 * WHEEL_SPEED));
    scene[wheel].on_move(spin(WHEEL_SPEED));
    for (number, car) in scene.children(wheel).enumerate().collect::<Vec<_>>() {
        Foe { health: 80, radius: 1.1, points: 1000, remains: Remains::Gems(3) }
            .embody(&mut scene[car])
            // Turning against its parent keeps it upright.
            .on_move(spin(-WHEEL_SPEED))
            .run(routine(0.7 * number as f32, [Aimed { count: 1, speed: 8.0 }.then_wait(4.2)]));
    }
    Ok(())
}

fn spin(speed: f32) -> impl FnMut(&mut Node, &mut Tick) {
    move |part, tick| part.rotate_z(speed * tick.seconds)
}
