//! The three stages, as data. To change the game, start here.

use crate::bosses::{self, Boss};
use crate::enemies::Enemy::*;
use crate::pickups::Gift::{Nova, Shield, Weapon};
use crate::scenery::{self, Scenery};
use crate::waves::Formation::*;
use crate::waves::Wave;
use crate::weapons::Weapon::*;

pub struct Stage {
    pub name: &'static str,
    pub scenery: Scenery,
    /// In the order of their times.
    pub waves: &'static [Wave],
    pub boss: Boss,
}

pub static STAGES: [Stage; 3] = [
    Stage {
        name: "The Cocktail Coast",
        scenery: scenery::COAST,
        boss: bosses::CRAB,
        waves: &[
            Wave(2.5, Dart, File(5), 3.0),
            Wave(5.0, Dart, File(5), -3.0),
            Wave(7.0, Courier(Weapon(Fan)), Alone, 0.0),
            Wave(9.5, Saucer, File(6), 3.5),
            Wave(13.0, Saucer, File(6), -3.5),
            Wave(17.0, Dart, Wedge(7), 0.0),
            Wave(19.0, Courier(Shield), Alone, 4.0),
            Wave(21.0, Gunship, Alone, -2.0),
            Wave(24.0, Dart, File(6), 5.5),
            Wave(28.0, Dart, Swarm(12), 0.0),
            Wave(30.0, Courier(Weapon(Twin)), Alone, -3.0),
            Wave(33.0, Saucer, File(7), 4.0),
            Wave(34.0, Saucer, File(7), -4.0),
            Wave(39.0, Gunship, Alone, 5.0),
            Wave(40.0, Gunship, Alone, -5.0),
            Wave(43.0, Dart, Wedge(9), 0.0),
            Wave(46.0, Courier(Nova), Alone, 0.0),
        ],
    },
    Stage {
        name: "Midnight Boulevard",
        scenery: scenery::CITY,
        boss: bosses::CAROUSEL,
        waves: &[
            Wave(2.5, Hornet, Wedge(3), 0.0),
            Wave(4.0, Courier(Weapon(Rockets)), Alone, 3.0),
            Wave(6.0, Hornet, Wall(5), 0.0),
            Wave(9.0, Mine, Wall(3), 0.0),
            Wave(12.0, Saucer, File(8), 4.5),
            Wave(14.0, Hornet, Swarm(9), 0.0),
            Wave(18.0, Mine, Swarm(8), 0.0),
            Wave(20.0, Courier(Shield), Alone, -4.0),
            Wave(23.0, Gunship, Alone, 0.0),
            Wave(25.0, Hornet, Wedge(3), 5.0),
            Wave(27.0, Hornet, Wedge(3), -5.0),
            Wave(28.0, Saucer, Wedge(7), 0.0),
            Wave(30.0, Courier(Weapon(Fan)), Alone, 0.0),
            Wave(32.0, Saucer, Wall(4), 0.0),
            Wave(33.0, Saucer, Wall(5), 0.0),
            Wave(34.0, Saucer, Wall(4), 0.0),
            Wave(36.0, Mine, Wall(5), 0.0),
            Wave(39.0, Hornet, Swarm(10), 0.0),
            Wave(43.0, Gunship, Wall(2), 0.0),
            Wave(47.0, Courier(Nova), Alone, -4.0),
            Wave(49.0, Courier(Weapon(Lance)), Alone, 3.0),
        ],
    },
    Stage {
        name: "The Baron's Moon",
        scenery: scenery::FORTRESS,
        boss: bosses::DRAGON,
        waves: &[
            Wave(2.5, Rock, Swarm(8), 0.0),
            Wave(5.0, Courier(Weapon(Lance)), Alone, 0.0),
            Wave(8.0, Dart, File(10), 4.0),
            Wave(9.5, Dart, File(10), -4.0),
            Wave(12.0, Rock, Wall(5), 0.0),
            Wave(14.0, Gunship, Alone, 4.0),
            Wave(16.0, Hornet, Wall(5), 0.0),
            Wave(19.0, Courier(Shield), Alone, -3.0),
            Wave(20.0, Rock, Swarm(14), 0.0),
            Wave(23.0, Saucer, File(9), 0.0),
            Wave(28.0, Courier(Weapon(Rockets)), Alone, 4.0),
            Wave(30.0, Mine, Wedge(5), 0.0),
            Wave(33.0, Dart, Swarm(18), 0.0),
            Wave(37.0, Gunship, Wall(3), 0.0),
            Wave(41.0, Hornet, Swarm(8), 0.0),
            Wave(44.0, Rock, Wedge(7), 0.0),
            Wave(47.0, Dart, Wedge(11), 0.0),
            Wave(50.0, Courier(Nova), Alone, 4.0),
            Wave(52.0, Courier(Weapon(Twin)), Alone, -3.0),
        ],
    },
];
