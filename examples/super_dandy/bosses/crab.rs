//! The first boss. Its claws snipe, and can be shot off.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use super::{Boss, routine, swing};
use crate::field::sway;
use crate::foes::{Foe, Remains};
use crate::ids;
use crate::orbs::Pattern::{Aimed, Ring};

pub const CRAB: Boss = Boss {
    name: "ADMIRAL PINCH",
    health: 450,
    model: ids::CRAB,
    radius: 2.5,
    path: |time| Vec2::new(10.0 + 1.5 * sway(time, 4.0), 3.0 * sway(time, 7.0)),
    rig,
    fury: || Ring { count: 14, speed: 5.5 }.then_wait(1.7),
};

fn rig(scene: &mut SceneGraph, body: NodeId) -> Result<()> {
    let fans = [
        Aimed { count: 5, speed: 7.0 }.then_wait(0.7),
        Aimed { count: 4, speed: 7.0 }.then_wait(2.3),
    ];
    scene[body].on_move(swing(0.08, 3.5, 0.0)).run(routine(0.0, fans));

    let upper =
        [ids::CRAB_UPPER_LEGS, ids::CRAB_UPPER_ARM, ids::CRAB_UPPER_CLAW, ids::CRAB_UPPER_PINCER];
    let lower =
        [ids::CRAB_LOWER_LEGS, ids::CRAB_LOWER_ARM, ids::CRAB_LOWER_CLAW, ids::CRAB_LOWER_PINCER];
    for (side, limbs) in [(1.0, upper), (-1.0, lower)] {
        let [legs, arm, claw, pincer] = limbs.map(|limb| scene.find(body, limb));
        scene[legs?].on_move(swing(0.25, 0.9, 0.2 * side));
        scene[arm?].on_move(swing(0.35 * side, 3.0, 0.0));
        scene[pincer?].on_move(swing(0.3 * side, 0.75, 0.0));
        let burst = Aimed { count: 1, speed: 10.0 }.then_wait(0.15).repeat(3);
        Foe { health: 150, radius: 1.4, points: 2000, remains: Remains::Gems(6) }
            .embody(&mut scene[claw?])
            .on_move(swing(-0.35 * side, 3.0, 0.3))
            .run(routine(1.8 + side * 0.7, [burst, Action::wait(2.5)]));
    }
    Ok(())
}
