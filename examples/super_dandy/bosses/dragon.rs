//! The last boss. Each bone of its spine is the child of the one before, so a small swing at every
//! joint adds up to a wave.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use super::{Boss, routine, swing};
use crate::field::{self, FOES, sway};
use crate::ids;
use crate::orbs::Pattern::{Aimed, Ring};

const WAVE_SECONDS: f32 = 3.0;

pub const DRAGON: Boss = Boss {
    name: "BARON VON WYRM",
    health: 950,
    model: ids::DRAGON,
    radius: 1.9,
    path: |time| Vec2::new(5.5 + 4.0 * sway(time, 11.0), 4.0 * sway(time, 2.0 * WAVE_SECONDS)),
    rig,
    fury: || Ring { count: 3, speed: 5.0 }.then_wait(0.3),
};

fn rig(scene: &mut SceneGraph, head: NodeId) -> Result<()> {
    let breath = Aimed { count: 1, speed: 12.0 }.then_wait(0.1).repeat(12);
    let roar = Aimed { count: 7, speed: 7.5 }.then_wait(0.6).repeat(3);
    scene[head]
        .on_move(swing(-0.25, WAVE_SECONDS, 0.0))
        .run(routine(0.6, [breath, Action::wait(1.8), roar, Action::wait(1.2)]));

    // The jaw keeps time with the attacks, and drops just before each.
    let turn_to = |angle, seconds| Action::rotate_to(Quat::from_rotation_z(angle), seconds);
    let gape = [turn_to(0.55, 0.4), Action::wait(1.6), turn_to(0.0, 0.3), Action::wait(0.7)];
    let jaw = scene.find(head, ids::DRAGON_JAW)?;
    scene[jaw].run(routine(0.0, gape));

    let neck = scene.find(head, ids::DRAGON_SPINE0)?;
    for (number, bone) in scene.subtree(neck).enumerate().collect::<Vec<_>>() {
        // A bone has no health of its own, so its wounds are the head's.
        let bone = scene[bone].set_collider(field::body(0.9, FOES, 0));
        bone.on_move(swing(0.42, WAVE_SECONDS, 0.4 * number as f32 - 0.3));
        if number % 3 == 1 {
            bone.run(routine(number as f32, [Ring { count: 10, speed: 4.5 }.then_wait(9.0)]));
        }
    }
    Ok(())
}
