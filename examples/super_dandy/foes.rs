//! What all that can be shot has in common: health, and what happens when it runs out.

use std::iter::successors;

use cerium::prelude::*;
use cerium::scenegraph::Result;

use crate::field::{self, FOES};
use crate::orbs::Pattern;
use crate::pickups::{self, Gift};
use crate::status::Status;
use crate::{bosses, effects};

/// The data of a node that can be destroyed.
#[derive(Clone, Copy, Debug)]
pub struct Foe {
    pub health: u32,
    pub radius: f32,
    pub points: u32,
    pub remains: Remains,
}

/// What a foe leaves behind.
#[derive(Clone, Copy, Debug)]
pub enum Remains {
    Gems(u32),
    Gift(Gift),
    Shrapnel,
    /// A boss, which takes its time to blow up.
    Wreck,
}

impl Foe {
    /// Makes `node` this foe.
    pub fn embody(self, node: &mut Node) -> &mut Node {
        node.set_data(self).set_collider(field::body(self.radius, FOES, 0))
    }
}

/// Hurts the foe that `part` is or belongs to, unless it is gone already.
pub fn hurt(scene: &mut SceneGraph, part: NodeId, damage: u32) -> Result<()> {
    let mut owners = successors(Some(part), |&node| scene.parent(node));
    let found = owners.find_map(|node| Some((node, *scene.get(node).ok()?.data::<Foe>()?)));
    let Some((node, foe)) = found.filter(|(_, foe)| foe.health > 0) else { return Ok(()) };
    let health = foe.health.saturating_sub(damage);
    scene[node].set_data(Foe { health, ..foe });
    if health == 0 { destroy(scene, node, foe) } else { Ok(()) }
}

/// The place of the foe on the screen that is nearest to `position`.
pub fn nearest(scene: &SceneGraph, position: Vec3) -> Option<Vec3> {
    let alive = scene.with_data::<Foe>().filter(|(_, foe)| foe.health > 0);
    let places = alive.filter_map(|(node, _)| scene.world_position(node).ok());
    let seen = places.filter(|&place| field::is_within(place, -1.0));
    seen.min_by(|a, b| a.distance(position).total_cmp(&b.distance(position)))
}

fn destroy(scene: &mut SceneGraph, node: NodeId, foe: Foe) -> Result<()> {
    let position = scene.world_position(node)?;
    scene.state_mut::<Status>().earn(foe.points);
    effects::explode(scene, position, foe.radius * 1.3)?;
    match foe.remains {
        Remains::Gems(count) => pickups::scatter_gems(scene, position, count)?,
        Remains::Gift(gift) => pickups::release(scene, gift, position, Vec3::ZERO)?,
        Remains::Shrapnel => Pattern::Ring { count: 8, speed: 5.0 }.fire(scene, position, 0.0)?,
        Remains::Wreck => return bosses::wreck(scene, node),
    }
    scene.remove(node);
    Ok(())
}
