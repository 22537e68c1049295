//! The player's progress, and the rules of scoring. It is the scene's state, so that every
//! behaviour can read it.

use crate::pickups::Gift;
use crate::weapons::{MAX_POWER, Weapon};

const GEMS_PER_MULTIPLIER: u32 = 15;
const MAX_MULTIPLIER: u32 = 5;
const MAX_SPECIALS: u32 = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    pub score: u32,
    /// The present one counts.
    pub lives: u32,
    pub weapon: Weapon,
    pub power: u32,
    pub novas: u32,
    pub shields: u32,
    /// Whether the ship fires with no button held. A terminal cannot report two held keys.
    pub auto_fire: bool,
    /// Those gathered since the last life was lost.
    gems: u32,
}

impl Default for Status {
    fn default() -> Self {
        Self {
            score: 0,
            lives: 4,
            weapon: Weapon::Twin,
            power: 1,
            novas: 1,
            shields: 1,
            auto_fire: false,
            gems: 0,
        }
    }
}

impl Status {
    pub fn multiplier(&self) -> u32 {
        (1 + self.gems / GEMS_PER_MULTIPLIER).min(MAX_MULTIPLIER)
    }

    pub fn earn(&mut self, points: u32) {
        self.score += points * self.multiplier();
    }

    pub fn receive(&mut self, gift: Gift) {
        self.earn(if gift == Gift::Gem { 50 } else { 500 });
        match gift {
            Gift::Gem => self.gems += 1,
            Gift::Nova => self.novas = (self.novas + 1).min(MAX_SPECIALS),
            Gift::Shield => self.shields = (self.shields + 1).min(MAX_SPECIALS),
            Gift::Weapon(weapon) => {
                self.weapon = weapon;
                self.power = (self.power + 1).min(MAX_POWER);
            }
        }
    }

    /// The next life starts with a nova, so that one mistake does not lead to the next.
    pub fn lose_life(&mut self) {
        self.lives -= 1;
        self.power = (self.power - 1).max(1);
        self.novas = self.novas.max(1);
        self.gems = 0;
    }
}
