//! A player for `--autoplay`, the tests and the benchmark. It has only the pad, as a person has.
//!
//! Each step it imagines flying each of nine ways, and takes the one that best trades keeping clear
//! of danger against getting where it wants to be.

use std::collections::HashMap;

use cerium::prelude::*;

use crate::director::Phase;
use crate::field::{self, FOES, ORBS};
use crate::foes::{self, Foe};
use crate::pickups::Gift;
use crate::status::Status;
use crate::{orbs, ship};

/// The moments that it looks ahead to, in seconds.
const FORESIGHT: [f32; 7] = [0.03, 0.07, 0.12, 0.18, 0.26, 0.36, 0.5];
/// How long it imagines holding a direction.
const DASH_SECONDS: f32 = 0.18;
/// The room that it likes to keep around the ship.
const COMFORT: f32 = 0.9;
/// The danger at which it reaches for a special.
const PANIC: f32 = 1.5;
/// How long it looks at the last screen.
const ADMIRING_STEPS: u32 = 600;

#[derive(Default)]
pub struct Autopilot {
    last_seen: HashMap<NodeId, Vec3>,
    idle_steps: u32,
}

struct Threat {
    position: Vec3,
    velocity: Vec3,
    radius: f32,
}

impl Autopilot {
    /// The buttons to hold in the next step.
    pub fn buttons(&mut self, scene: &SceneGraph) -> Buttons {
        let mut buttons = Buttons::default();
        match scene.state() {
            Phase::Title => buttons.set(Button::Start, !scene.input.held(Button::Start)),
            Phase::GameOver | Phase::Ending => {
                self.idle_steps += 1;
                buttons.set(Button::Start, self.idle_steps.is_multiple_of(ADMIRING_STEPS));
            }
            _ => self.fly(scene, &mut buttons),
        }
        buttons
    }

    fn fly(&mut self, scene: &SceneGraph, buttons: &mut Buttons) {
        let (threats, position) = (self.watch(scene), ship::position(scene));
        let goal = goal(scene, position);
        let ways = [0.0, -1.0, 1.0]
            .into_iter()
            .flat_map(|x| [0.0, -1.0, 1.0].map(|y| Vec3::new(x, y, 0.0)));
        let judged = ways.map(|way| {
            let after = |seconds: f32| {
                let dash = way.normalize_or_zero() * ship::SPEED * seconds.min(DASH_SECONDS);
                (position + dash).clamp(-ship::REACH, ship::REACH)
            };
            let danger: f32 = FORESIGHT.iter().map(|&it| danger(&threats, after(it), it)).sum();
            (way, danger, danger + 0.1 * after(0.06).distance(goal))
        });
        let (way, danger, _) = judged.min_by(|a, b| a.2.total_cmp(&b.2)).unwrap_or_default();

        buttons.set(Button::Left, way.x < 0.0);
        buttons.set(Button::Right, way.x > 0.0);
        buttons.set(Button::Down, way.y < 0.0);
        buttons.set(Button::Up, way.y > 0.0);
        buttons.set(Button::Circle, true);
        let has_nova = scene.state::<Status>().novas > 0;
        buttons.set(if has_nova { Button::Cross } else { Button::Square }, danger > PANIC);
    }

    /// It judges speeds by how far things have moved since the last step.
    fn watch(&mut self, scene: &SceneGraph) -> Vec<Threat> {
        let before = std::mem::take(&mut self.last_seen);
        let threat = |node| {
            let position = scene.world_position(node).ok()?;
            self.last_seen.insert(node, position);
            let velocity = (position - *before.get(&node)?) / STEP_SECONDS;
            let radius = match scene[node].data::<Foe>() {
                Some(foe) => foe.radius,
                None if scene.parent(node).is_some() => 1.0,
                None => orbs::RADIUS,
            };
            Some(Threat { position, velocity, radius })
        };
        scene.in_groups(FOES | ORBS).filter_map(threat).collect()
    }
}

/// A pick-up if there is one, or else a place in line with the nearest foe.
fn goal(scene: &SceneGraph, position: Vec3) -> Vec3 {
    let gifts = scene.with_data::<Gift>().filter(|(_, gift)| **gift != Gift::Gem);
    let mut places = gifts.map(|(node, _)| scene[node].position());
    places.find(|place| field::is_within(*place, 0.0) && place.x < 4.0).unwrap_or_else(|| {
        let ahead = position + Vec3::X * 12.0;
        Vec3::new(-9.0, foes::nearest(scene, ahead).map_or(0.0, |foe| foe.y), 0.0)
    })
}

/// How bad it would be to be at `position` in so many `seconds`. The near future counts most.
fn danger(threats: &[Threat], position: Vec3, seconds: f32) -> f32 {
    let intrusion = |threat: &Threat| {
        let distance = position.distance(threat.position + threat.velocity * seconds);
        (1.0 - (distance - threat.radius - ship::RADIUS) / COMFORT).max(0.0)
    };
    threats.iter().map(intrusion).map(|it| it * it).sum::<f32>() * (1.0 - seconds)
}
