//! A game's frame rate by worker count.

use std::fmt::Write;

use clap::Args;

use super::{DisplayKind, Game, GameOptions, play};
use crate::options::worker_count;
use crate::{Error, Result};

/// The options `--bench` and `--predict`, for a game to `#[command(flatten)]` into its own.
#[derive(Args, Clone, Debug, Default)]
#[command(about = None, long_about = None, next_help_heading = "Benchmark")]
pub struct Benchmark {
    /// Times the game, unpaced, on each of these numbers of workers. Needs --replay or --frames.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = worker_count)]
    pub bench: Vec<usize>,
    /// Also predicts the speed-up on these numbers of workers, from a recording on one.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = worker_count)]
    #[arg(requires = "bench")]
    pub predict: Vec<usize>,
}

impl Benchmark {
    /// Whether the command line asks for a benchmark.
    pub fn is_wanted(&self) -> bool {
        !self.bench.is_empty()
    }

    /// Plays a new game for each number of workers, and returns a table of the results. It uses no
    /// display unless `options` name one.
    pub fn run<G: Game>(
        &self,
        options: &GameOptions,
        mut new_game: impl FnMut() -> Result<G>,
    ) -> Result<String> {
        if options.frames.is_none() && options.replay.is_none() {
            return Err(Error::Option(
                "--bench needs --replay or --frames, to end each run".into(),
            ));
        }
        let display = match options.display {
            DisplayKind::Auto => DisplayKind::None,
            chosen => chosen,
        };
        let mut play_on = |workers, record_tasks| {
            let (workers, shared) = (Some(workers), options.clone());
            let options = GameOptions { display, workers, unpaced: true, record_tasks, ..shared };
            play(&mut new_game()?, &options)
        };

        let mut table = String::new();
        let mut row = |workers, figures: String| {
            writeln!(table, "workers {workers:>3}: {figures}").expect("a string takes every write");
        };
        let mut first_mean = None;
        for &workers in &self.bench {
            let times = play_on(workers, false)?.frame_times;
            let speed_up = first_mean.get_or_insert(times.mean()).div_duration_f64(times.mean());
            row(workers, format!("{times}, speed-up {speed_up:.2}"));
        }
        if !self.predict.is_empty() {
            let recording = play_on(1, true)?.recording.expect("it was asked for");
            for &workers in &self.predict {
                let speed_up = recording.predict(1).div_duration_f64(recording.predict(workers));
                row(workers, format!("predicted speed-up {speed_up:.2} over one worker"));
            }
        }
        Ok(table)
    }
}
