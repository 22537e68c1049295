//! SuperDandy3D, a shooter in three stages. `docs/super-dandy.md` says how to play.
//!
//! `cargo run --release --example super_dandy`
//!
//! To learn the framework from it, read [`ship`] and [`weapons`] for behaviours, [`effects`] for
//! actions, [`bosses`] for trees of moving parts, and [`director`] for what ties them together.

mod autopilot;
mod bosses;
mod director;
mod effects;
mod enemies;
mod field;
mod foes;
mod hud;
mod ids;
mod models;
mod orbs;
mod pickups;
mod scenery;
mod scores;
mod screens;
mod ship;
mod specials;
mod stages;
mod status;
#[cfg(test)]
mod tests;
mod waves;
mod weapons;

use std::io;
use std::path::PathBuf;

use cerium::game::Benchmark;
use cerium::prelude::*;
use clap::Parser;

use autopilot::Autopilot;
use scores::HighScores;

/// SuperDandy3D. Arrows fly, Z fires, X and C use the specials, Enter pauses, and Esc quits.
#[derive(Parser)]
struct Args {
    /// Plays by itself, skipping the title.
    #[arg(long)]
    autoplay: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    benchmark: Benchmark,
}

impl Args {
    /// Only a person's own play counts for the high scores.
    fn scores_file(&self) -> Option<PathBuf> {
        let is_person = !self.autoplay && self.game.replay.is_none() && !self.benchmark.is_wanted();
        Some(dirs::data_dir().filter(|_| is_person)?.join("super-dandy").join("scores.json"))
    }
}

struct SuperDandy {
    scene: SceneGraph,
    autopilot: Option<Autopilot>,
}

impl SuperDandy {
    fn new(scores: HighScores, autoplay: bool) -> cerium::Result<Self> {
        Ok(Self {
            scene: director::new_game(scores)?,
            autopilot: autoplay.then(Autopilot::default),
        })
    }
}

impl Game for SuperDandy {
    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.scene
    }

    fn steer(&mut self, input: &mut Input) {
        if let Some(autopilot) = &mut self.autopilot {
            *input = Input { held: autopilot.buttons(&self.scene), ..Input::default() };
        }
    }

    fn saved_data(&self) -> Vec<u8> {
        self.scene.state::<HighScores>().to_json()
    }

    fn use_saved_data(&mut self, data: &[u8]) -> io::Result<()> {
        self.scene.set_state(HighScores::from_json(data)?);
        Ok(())
    }

    fn title(&self) -> String {
        "SuperDandy3D".into()
    }
}

fn main() -> cerium::Result<()> {
    let args = Args::parse();
    let scores = || args.scores_file().map(HighScores::open).unwrap_or_default();
    let new_game = || SuperDandy::new(scores(), args.autoplay);
    if args.benchmark.is_wanted() {
        args.benchmark.run(&args.game, new_game, io::stdout())
    } else {
        cerium::play(&mut new_game()?, &args.game).map(drop)
    }
}
