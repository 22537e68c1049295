//! `cerium bench`: how fast a model's frames are drawn, and where their time goes.

mod measure;
mod plot;
mod report;
mod table;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cerium::options::{Machine, Size, worker_count};
use cerium::output::encode_png;
use clap::{Args, value_parser};

use crate::ending::AtHand;
use crate::look::Quality;
use crate::stage::{self, Crew, Direction, Stage, StageOptions};
use crate::{output, signals, threads};
use measure::{Measurement, Session};
use report::{Prediction, Report, Run};

#[derive(Args)]
pub struct Options {
    /// The model.
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// The frame's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    size: Size,
    /// The numbers of threads to measure, a run each [default: one for each core].
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = worker_count)]
    workers: Vec<usize>,
    /// How many frames each run times.
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// Also replays the recorded tasks on these numbers of imaginary workers.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = worker_count)]
    predict: Vec<usize>,
    /// Prints JSON instead of a table.
    #[arg(long)]
    json: bool,
    /// Draws the results as a chart.
    #[arg(long, value_name = "X.svg")]
    plot: Option<PathBuf>,
    /// Writes the last run's timeline, for Perfetto.
    #[arg(long, value_name = "X.json")]
    trace: Option<PathBuf>,
    /// Saves the last timed frame.
    #[arg(long, value_name = "X.png")]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    stage: StageOptions,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(options: &Options) -> Result<()> {
    signals::watch()?;
    let _at_hand = AtHand::new(&options.model);
    let files = [(&options.plot, "svg"), (&options.trace, "json"), (&options.screenshot, "png")];
    for (path, extension) in files {
        if let Some(path) = path {
            output::require_extension(path, extension)?;
            output::check(path)?;
        }
    }
    let all_cores = [threads::cores()];
    let counts = if options.workers.is_empty() { &all_cores[..] } else { &options.workers };
    let most_workers = counts.iter().copied().fold(1, usize::max).min(threads::cores());
    threads::limit_loading(most_workers)?;
    let direction = Direction::new(&options.stage, options.size, Quality::Fast)?;
    let mut stage = rehearse(options, &direction, most_workers)?;
    let (report, last_run) = measure_runs(&mut stage, options, counts)?;

    let save = |path: &Option<PathBuf>, fill: &dyn Fn(&mut Vec<u8>) -> std::io::Result<()>| {
        path.as_deref().map_or(Ok(()), |path| {
            let mut bytes = Vec::new();
            fill(&mut bytes)?;
            output::write_file(path, &bytes)
        })
    };
    // The figures go first, and no output that fails costs the others.
    let outcomes = [
        output::print(|bytes| match options.json {
            true => output::write_json(&report, bytes),
            false => Ok(table::write(&report, bytes)?),
        }),
        save(&options.plot, &|bytes| plot::write(&report, bytes)),
        save(&options.trace, &|bytes| last_run.recording.write_trace(bytes)),
        save(&options.screenshot, &|bytes| bytes.write_all(&encode_png(&last_run.last_frame))),
    ];
    outcomes.into_iter().collect()
}

/// Loads the model and draws each frame of its sequence as `render` would, so that the same errors
/// and warnings come before any time is spent.
fn rehearse<'a>(
    options: &'a Options,
    direction: &'a Direction,
    workers: usize,
) -> Result<Stage<'a>> {
    let mut crew = Crew::start(&options.machine, workers)?;
    let mut stage = Stage::load(&options.model, direction, &crew)?;
    let (mut frames, mut blank) = ([options.size.frame()?], Vec::new());
    for number in 0..stage.frame_count() {
        stage.draw(&mut crew, number, &mut frames)?;
        blank.extend(stage::is_blank(&frames[0], &direction.look).then_some(number));
    }
    stage.warn_of_blank(&blank);
    Ok(stage)
}

/// Makes a run for each count of workers. Returns their report, and the last one in full.
fn measure_runs(
    stage: &mut Stage,
    options: &Options,
    counts: &[usize],
) -> Result<(Report, Measurement)> {
    // Tasks that had the machine to themselves are the best guide to another machine.
    let fewest = (0..counts.len()).min_by_key(|&index| counts[index]);
    let mut report = Report::new(options);
    let mut last_run = None;
    for (index, &workers) in counts.iter().enumerate() {
        let measured = Session::start(stage, options, workers)?.measure();
        let measurement = measured.with_context(|| options.model.display().to_string())?;
        report.runs.push(Run::new(workers, &measurement, options.machine.memory));
        if Some(index) == fewest && !options.predict.is_empty() {
            report.prediction = Some(Prediction::new(&measurement, &options.predict));
        }
        last_run = (index + 1 == counts.len()).then_some(measurement);
    }
    report.compare_with_one_worker();
    Ok((report, last_run.expect("there is at least one count")))
}
