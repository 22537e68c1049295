//! `cerium bench`: how fast a model's frames are drawn, and where their time goes.

mod measure;
mod plot;
mod report;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use crate::options::{self, Look, Machine};
use crate::output::{Output, write_png, write_stdout};
use crate::stage::{CameraChoice, Stage};
use measure::{Measurement, Session};
use report::{Prediction, Report, Run};

#[derive(Args)]
pub struct Options {
    /// The model: .gltf, .glb or Cerium's .xml.
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// The file's camera of this index, or 'all' for the next one each frame [default: frame the
    /// model].
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    camera: Option<CameraChoice>,
    /// The numbers of threads to measure, a run each [default: one for each core].
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = options::worker_count)]
    #[arg(allow_negative_numbers = true)]
    workers: Vec<usize>,
    /// How many frames each run times.
    #[arg(long, value_name = "N", default_value_t = 200, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// Also replays the recorded tasks on these numbers of imaginary workers.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = options::worker_count)]
    #[arg(allow_negative_numbers = true)]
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
    look: Look,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(options: &Options) -> Result<()> {
    let output = |path: &Option<PathBuf>, extension| {
        path.as_deref().map(|path| Output::new(path, extension)).transpose()
    };
    let plot = output(&options.plot, "svg")?;
    let trace = output(&options.trace, "json")?;
    let screenshot = output(&options.screenshot, "png")?;

    let all_cores = [options::cores()];
    let counts = if options.workers.is_empty() { &all_cores[..] } else { &options.workers };
    let stage = rehearse(options, counts.iter().copied().fold(1, usize::max))?;
    let (report, last_run) = measure_runs(&stage, options, counts)?;

    // The figures go first, and no output that fails costs the others.
    let mut outcomes = vec![write_stdout(|writer| {
        if options.json {
            serde_json::to_writer_pretty(&mut *writer, &report)?;
            Ok(writeln!(writer)?)
        } else {
            Ok(table::write(&report, writer)?)
        }
    })];
    if let Some(file) = plot {
        outcomes.push(file.write(|writer| Ok(plot::write(&report, writer)?)));
    }
    if let Some(file) = trace {
        outcomes.push(file.write(|writer| Ok(last_run.recording.write_trace(writer)?)));
    }
    if let Some(file) = screenshot {
        outcomes.push(file.write(|writer| write_png(&last_run.last_frame, writer)));
    }
    outcomes.into_iter().collect()
}

/// Loads the model and draws it from each camera as `render` would, so that the same errors and
/// warnings come before any time is spent.
fn rehearse(options: &Options, most_workers: usize) -> Result<Stage<'_>> {
    options::limit_loading_threads(most_workers)?;
    let (manager, mut renderer) = options.machine.start(most_workers.min(options::cores()))?;
    let stage = Stage::load(&options.model, options.camera, &options.look)?;
    for number in 0..stage.camera_count() {
        stage.draw(&manager, &mut renderer, number)?;
    }
    Ok(stage)
}

/// Makes a run for each count of workers. Returns their report, and the last one in full.
fn measure_runs(
    stage: &Stage,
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
