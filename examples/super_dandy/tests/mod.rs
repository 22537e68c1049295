//! `cargo test --example super_dandy`. No test opens the user's high scores.

mod rules;
mod scores;
mod whole_game;

use std::rc::Rc;

use cerium::prelude::*;

use crate::SuperDandy;
use crate::director::Phase;
use crate::scores::HighScores;
use crate::status::Status;

/// A game that is stepped by hand.
struct Rig {
    game: SuperDandy,
    manager: Rc<TaskManager>,
}

impl Rig {
    fn new(autoplay: bool, config: Config) -> Self {
        let game = SuperDandy::new(HighScores::default(), autoplay).unwrap();
        Self { game, manager: Rc::new(TaskManager::new(config).unwrap()) }
    }

    fn step(&mut self, held: &[Button]) {
        let mut wanted = Input::default();
        held.iter().for_each(|&button| wanted.held.set(button, true));
        self.game.steer(&mut wanted);
        let mut input = self.game.scene.input;
        input.hold(wanted.held);
        self.game.step(&self.manager, input).unwrap();
    }

    fn hold(&mut self, held: &[Button], steps: u32) {
        (0..steps).for_each(|_| self.step(held));
    }

    fn tap(&mut self, button: Button) {
        self.step(&[button]);
        self.step(&[]);
    }

    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.game.scene
    }

    fn status(&mut self) -> &mut Status {
        self.game.scene.state_mut()
    }

    fn phase(&self) -> Phase {
        *self.game.scene.state()
    }

    fn count(&self, groups: u32) -> usize {
        self.game.scene.in_groups(groups).count()
    }
}

fn one_worker() -> Config {
    Config { workers: 1, ..Config::default() }
}
