//! The two specials, of which the ship carries a few.

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, FOES, ORBS, SHOTS};
use crate::foes::{self, Foe};
use crate::models::MODELS;
use crate::{effects, ids, orbs};

pub const SHIELD_SECONDS: f32 = 5.0;
const NOVA_DAMAGE: u32 = 40;

/// Clears the screen of enemy fire, and hurts every foe on it.
pub fn nova(scene: &mut SceneGraph, position: Vec3) -> Result<()> {
    effects::shockwave(scene, position, 16.0)?;
    effects::flash(scene, position, 6.0);
    effects::shake(scene, 0.5);
    let is_seen = |foe| scene.world_position(foe).is_ok_and(|at| field::is_within(at, 1.0));
    let seen: Vec<_> =
        scene.with_data::<Foe>().map(|(foe, _)| foe).filter(|&it| is_seen(it)).collect();
    seen.into_iter().try_for_each(|foe| foes::hurt(scene, foe, NOVA_DAMAGE))?;
    orbs::sweep(scene)
}

/// A bubble that swallows enemy fire, and wears away the foes that it touches.
pub fn shield(scene: &mut SceneGraph, ship: NodeId) -> Result<()> {
    let bubble = scene.spawn_in(ship, &MODELS, ids::BUBBLE)?;
    let blink = Action::fade_to(0.2, 0.1).then(Action::fade_to(1.0, 0.1));
    scene[bubble].faces_camera = true;
    scene[bubble]
        .set_collider(field::body(1.0, SHOTS, FOES | ORBS))
        .on_collision(|_, hit, tick| match hit.other {
            orb if hit.is_in(ORBS) => tick.remove(orb),
            foe => tick.later(move |scene| foes::hurt(scene, foe, 1)),
        })
        .run(Action::scale_to(Vec3::splat(2.2), 0.3).ease(Easing::Back))
        .run(Action::wait(SHIELD_SECONDS - 1.0).then(blink.repeat(5)).then(Action::remove()));
    Ok(())
}
