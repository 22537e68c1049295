//! What the ship gathers.

use std::f32::consts::TAU;

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, CORNER, GIFTS, SHIP, heading, sway};
use crate::status::Status;
use crate::weapons::Weapon;
use crate::{effects, ids, models, ship};

/// Gems fly to a ship that is this near.
const MAGNET_RANGE: f32 = 5.5;
const DRIFT: Vec3 = Vec3::new(-4.5, 0.0, 0.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gift {
    Gem,
    Weapon(Weapon),
    Nova,
    Shield,
}

pub fn scatter_gems(scene: &mut SceneGraph, position: Vec3, count: u32) -> Result<()> {
    (0..count).try_for_each(|_| {
        let toss = heading(scene.random.range(0.0..TAU)) * scene.random.range(2.0..8.0);
        release(scene, Gift::Gem, position, toss)
    })
}

pub fn release(
    scene: &mut SceneGraph,
    gift: Gift,
    position: Vec3,
    mut velocity: Vec3,
) -> Result<()> {
    let model = match gift {
        Gift::Gem => ids::GEM,
        Gift::Weapon(Weapon::Twin) => ids::TWIN_PICKUP,
        Gift::Weapon(Weapon::Fan) => ids::FAN_PICKUP,
        Gift::Weapon(Weapon::Lance) => ids::LANCE_PICKUP,
        Gift::Weapon(Weapon::Rockets) => ids::ROCKETS_PICKUP,
        Gift::Nova => ids::NOVA_PICKUP,
        Gift::Shield => ids::SHIELD_PICKUP,
    };
    models::spawn(scene, model, position.with_z(0.0))?
        .set_data(gift)
        .set_collider(field::body(1.3, GIFTS, SHIP))
        .on_move(move |node, tick| {
            let to_ship = ship::position(tick.scene) - node.position();
            let is_drawn = gift == Gift::Gem && to_ship.length() < MAGNET_RANGE;
            let wanted = if is_drawn { to_ship.normalize_or_zero() * 30.0 } else { DRIFT };
            velocity = velocity.lerp(wanted, 4.0 * tick.seconds);
            node.translate(velocity * tick.seconds);
            node.set_rotation(Quat::from_rotation_y(0.5 * sway(tick.age, 1.2)));
            if node.position().x < -CORNER.x - 2.0 {
                tick.remove_self();
            }
        })
        .on_collision(move |node, _, tick| {
            let position = node.position();
            tick.update(move |status: &mut Status| status.receive(gift));
            tick.later(move |scene| match gift {
                Gift::Gem => effects::spark(scene, position, 0.7),
                _ => effects::shockwave(scene, position, 3.0),
            });
            tick.remove_self();
        });
    Ok(())
}
