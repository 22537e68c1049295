//! `cerium render`: one picture for each model.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use crate::messages;
use crate::options::{self, Look, Machine};
use crate::output::{Output, write_png, write_stdout};
use crate::stage::{CameraChoice, Stage};

const MODEL_NAME: &str = "{model}";

#[derive(Args)]
pub struct Options {
    /// Models: .gltf, .glb or Cerium's .xml.
    #[arg(value_name = "FILE", required = true)]
    models: Vec<PathBuf>,
    /// The PNG file to write, or - for standard output. {model} stands for each model's name.
    #[arg(long, short, value_name = "X.png")]
    output: PathBuf,
    /// Looks through the file's camera of this index, instead of framing the model.
    #[arg(long, value_name = "K", value_parser = camera_index, allow_negative_numbers = true)]
    camera: Option<usize>,
    /// How many threads compute [default: one for each core].
    #[arg(long, value_name = "N", value_parser = options::worker_count)]
    #[arg(allow_negative_numbers = true)]
    workers: Option<usize>,
    #[command(flatten)]
    look: Look,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(options: &Options) -> Result<()> {
    let outputs = outputs(&options.models, &options.output)?;
    let workers = options.workers.unwrap_or_else(options::cores);
    options::limit_loading_threads(workers)?;
    let (manager, mut renderer) = options.machine.start(workers)?;

    let mut render = |model: &Path, output: &Option<Output>| {
        let stage = Stage::load(model, options.camera.map(CameraChoice::One), &options.look)?;
        let frame = stage.draw(&manager, &mut renderer, 0)?;
        match output {
            Some(file) => file.write(|writer| write_png(&frame, writer)),
            None => write_stdout(|writer| write_png(&frame, writer)),
        }
    };
    if let ([model], [output]) = (&options.models[..], &outputs[..]) {
        return render(model, output);
    }
    // One bad model does not cost the others their pictures.
    let outcomes = options.models.iter().zip(&outputs).map(|(model, output)| render(model, output));
    let failures = outcomes.filter_map(Result::err).inspect(messages::error).count();
    ensure!(failures == 0, "{failures} of {} models failed", outputs.len());
    Ok(())
}

fn camera_index(text: &str) -> Result<usize> {
    ensure!(text != "all", "render draws one picture, so it takes one index; 'all' is for bench");
    text.parse().ok().context("expected an index from 0")
}

/// Each model's output file, or `None` for standard output.
fn outputs(models: &[PathBuf], pattern: &Path) -> Result<Vec<Option<Output>>> {
    let template = pattern.to_str().filter(|pattern| pattern.contains(MODEL_NAME));
    ensure!(
        template.is_some() || models.len() == 1,
        "each model gets its own picture: put {MODEL_NAME} in --output, as in '{MODEL_NAME}.png'"
    );
    if pattern == Path::new("-") {
        ensure!(!stdout().is_terminal(), "--output - would print a PNG file on the terminal");
        return Ok(vec![None]);
    }
    // Letter case is ignored, as it is by the file systems of macOS and Windows.
    let mut taken = HashMap::new();
    let output = |model: &PathBuf| {
        let path = template.map_or_else(|| pattern.to_owned(), |template| fill(template, model));
        if let Some(rival) = taken.insert(path.as_os_str().to_ascii_lowercase(), model.clone()) {
            let (rival, model, path) = (rival.display(), model.display(), path.display());
            bail!("{rival} and {model} would both be written to {path}");
        }
        Output::new(&path, "png").map(Some)
    };
    models.iter().map(output).collect()
}

/// Puts the model's file name, less its extension, into `template`.
fn fill(template: &str, model: &Path) -> PathBuf {
    // A model called "...glb" must not turn "{model}/x.png" into "../x.png".
    let stem = model.file_stem().filter(|&stem| stem != "." && stem != "..");
    let pieces: Vec<OsString> = template.split(MODEL_NAME).map(OsString::from).collect();
    pieces.join(stem.unwrap_or("_".as_ref())).into()
}
