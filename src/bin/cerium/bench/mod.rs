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
use measure::Session;
use report::{Prediction, Report, Run};

#[derive(Args)]
pub struct Options {
    /// The model: .gltf, .glb or Cerium's .xml.
    #[arg(value_name = "FILE")]
    model: PathBuf,
    /// The file's camera of this index, or 'all' for the next one each frame [default: frame the
    /// model].
    #[arg(long, value_name = "K")]
    camera: Option<CameraChoice>,
    /// The numbers of threads to measure, a run each [default: one for each core].
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = options::worker_count)]
    workers: Vec<usize>,
    /// How many frames each run times.
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000_000))]
    frames: u32,
    /// Also replays the recorded tasks on these numbers of imaginary workers.
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = options::worker_count)]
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
    options::limit_loading_threads(counts.iter().copied().fold(1, usize::max))?;
    let stage = Stage::load(&options.model, options.camera, &options.look)?;

    // Tasks that had the machine to themselves are the best guide to another machine.
    let fewest = (0..counts.len()).min_by_key(|&index| counts[index]);
    let mut report = Report::new(options);
    for (index, &workers) in counts.iter().enumerate() {
        let measured = Session::start(&stage, options, workers).and_then(Session::measure);
        let measurement = measured.with_context(|| options.model.display().to_string())?;
        report.runs.push(Run::new(workers, &measurement, options.machine.memory));
        if Some(index) == fewest && !options.predict.is_empty() {
            report.prediction = Some(Prediction::new(&measurement, &options.predict));
        }
        if index + 1 == counts.len() {
            if let Some(file) = &screenshot {
                file.write(|writer| write_png(&measurement.last_frame, writer))?;
            }
            if let Some(file) = &trace {
                file.write(|writer| Ok(measurement.recording.write_trace(writer)?))?;
            }
        }
    }
    report.compare_with_one_worker();

    if let Some(file) = &plot {
        file.write(|writer| Ok(plot::write(&report, writer)?))?;
    }
    write_stdout(|writer| {
        if options.json {
            serde_json::to_writer_pretty(&mut *writer, &report)?;
            Ok(writeln!(writer)?)
        } else {
            Ok(table::write(&report, writer)?)
        }
    })
}
