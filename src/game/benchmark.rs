//! A game's frame rate by worker count.

use std::io::Write;
use std::time::Duration;

use clap::Args;

use super::{DisplayKind, FrameTimes, Game, GameOptions, play, play_observed};
use crate::options::worker_count;
use crate::output::Table;
use crate::taskmanager::Recording;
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

    /// Plays a new game for each number of workers, and writes the results to `out`. It uses no
    /// display unless `options` name one.
    pub fn run<G: Game>(
        &self,
        options: &GameOptions,
        mut new_game: impl FnMut() -> Result<G>,
        mut out: impl Write,
    ) -> Result<()> {
        if options.frames.is_none() && options.replay.is_none() {
            let message = "--bench needs --replay or --frames, to end each run";
            return Err(Error::Option(message.into()));
        }
        let display = match options.display {
            DisplayKind::Auto => DisplayKind::None,
            chosen => chosen,
        };
        let on = |workers| GameOptions {
            display,
            workers: Some(workers),
            unpaced: true,
            ..options.clone()
        };
        let mut print = |text: String| {
            let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
            written.map_err(|cause| Error::Write { path: "the results".into(), cause })
        };

        let time = |&workers| Ok(play(&mut new_game()?, &on(workers))?.frame_times);
        let times = self.bench.iter().map(time).collect::<Result<Vec<_>>>()?;
        print(self.measured(&times).to_string())?;
        if self.predict.is_empty() {
            return Ok(());
        }
        let (mut alone, mut together) = (Duration::ZERO, vec![Duration::ZERO; self.predict.len()]);
        let mut add = |stretch: &Recording| {
            alone += stretch.predict(1);
            together
                .iter_mut()
                .zip(&self.predict)
                .for_each(|(sum, &it)| *sum += stretch.predict(it));
        };
        play_observed(&mut new_game()?, &on(1), Some(&mut add))?;
        let table = by_workers(&self.predict).column("speed-up", speed_ups(alone, together));
        print(format!("\nPrediction from a 1-worker run:\n{table}"))
    }

    fn measured(&self, runs: &[FrameTimes]) -> Table {
        let percentile = |percent| {
            runs.iter()
                .map(move |run| format!("{:.3}", run.percentile(percent).as_secs_f64() * 1e3))
        };
        let first = runs.first().map(FrameTimes::mean).unwrap_or_default();
        by_workers(&self.bench)
            .column("fps", runs.iter().map(|run| format!("{:.1}", run.frames_per_second())))
            .column("median ms", percentile(50.0))
            .column("p99 ms", percentile(99.0))
            .column("speed-up", speed_ups(first, runs.iter().map(FrameTimes::mean)))
    }
}

fn by_workers(counts: &[usize]) -> Table {
    Table::default().column("workers", counts.iter().map(usize::to_string))
}

fn speed_ups(
    base: Duration,
    times: impl IntoIterator<Item = Duration>,
) -> impl Iterator<Item = String> {
    times.into_iter().map(move |time| format!("{:.2}x", base.div_duration_f64(time)))
}
