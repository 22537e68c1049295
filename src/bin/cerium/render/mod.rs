//! `cerium render`: pictures, depth, ids and normals of each model.
//!
//! Everything that can be checked without reading a model is checked first, into an [`Order`]. A
//! [`Job`] then fills the order for one model, and a [`batch`] runs many jobs.

mod batch;
mod job;
mod ledger;
mod products;
mod sheet;
mod template;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use cerium::options::{Machine, Size, worker_count};
use cerium::rendering::Shading;
use cerium::scenegraph::EXTENSIONS;
use clap::Args;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::look::Quality;
use crate::output::has_extension;
use crate::stage::{Crew, Direction, StageOptions};
use crate::{heap, messages, signals, threads};
use job::Job;
use ledger::Ledger;
use products::{OutputOptions, Products};

#[derive(Args)]
pub struct Options {
    /// Models (.gltf, .glb, .obj, .stl, .ply or Cerium's .xml), or folders to search for them.
    #[arg(value_name = "FILE", required = true)]
    models: Vec<PathBuf>,
    /// The picture's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1024x1024", alias = "resolution")]
    size: Size,
    /// Draws a sheet of four views: from the top, in perspective, from the front and from the right.
    #[arg(long, conflicts_with_all = ["camera", "camera_position", "pose", "turntable"])]
    views: bool,
    /// How many threads compute [default: one for each core].
    #[arg(long, value_name = "N", value_parser = worker_count)]
    workers: Option<usize>,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    stage: StageOptions,
    #[command(flatten)]
    machine: Machine,
}

/// What is to be done with every model.
struct Order<'a> {
    options: &'a Options,
    direction: Direction<'a>,
    products: Products,
    ledger: Ledger,
    is_single: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let models = find_models(&options.models)?;
    if models.len() == 1 {
        heap::suit_one_model();
    }
    signals::watch()?;
    let workers = options.workers.unwrap_or_else(threads::cores);
    threads::limit_loading(workers)?;
    let mut crew = Crew::start(&options.machine, workers)?;

    let order = Order::new(options, &models)?;
    let [model] = &models[..] else { return batch::run(&order, &models, &mut crew) };

    if order.direction.look.shading == Shading::Pbr {
        // It is built while the model's file is read.
        let environment = order.direction.look.environment.clone();
        rayon::spawn(move || environment.prepare());
    }
    if Job::new(&order, model).run(&mut crew)? && order.products.has_default_name {
        for file in order.products.first_files(model) {
            messages::note(&format!("wrote {}", file.display()));
        }
    }
    Ok(())
}

impl<'a> Order<'a> {
    fn new(options: &'a Options, models: &[PathBuf]) -> Result<Self> {
        let mut direction = Direction::new(&options.stage, options.size, Quality::Still)?;
        if options.views {
            direction.ask_for_sheet()?;
        }
        let is_opaque = direction.look.background[3] == u8::MAX;
        let products = Products::new(&options.output, options.stage.is_sequence(), is_opaque)?;
        products.check_names(models)?;
        let ledger = Ledger::default();
        for input in models.iter().chain(&options.stage.look.environment) {
            ledger.protect(input);
        }
        // No model has been loaded yet, and none will load what its picture does not use.
        if products.may_replace_files(models) {
            let named =
                models.par_iter().flat_map_iter(|it| options.stage.model.files_named_by(it));
            named.for_each(|input| ledger.protect(&input));
        }
        Ok(Self { options, direction, products, ledger, is_single: models.len() == 1 })
    }

    fn pixel_count(&self) -> usize {
        self.options.size.width as usize * self.options.size.height as usize
    }
}

/// Replaces each folder by the models in and below it, in the order of their names.
fn find_models(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    // Most XML files are not models.
    let is_model =
        |path: &Path| EXTENSIONS.iter().any(|&it| it != "xml" && has_extension(path, it));
    // Such as .git, and the "._chair.obj" that macOS leaves beside "chair.obj".
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut models = Vec::new();
    for path in paths {
        if !path.is_dir() {
            models.push(path.clone());
            continue;
        }
        let (before, walk) = (models.len(), WalkDir::new(path).min_depth(1).sort_by_file_name());
        for entry in walk.into_iter().filter_entry(|entry| !is_hidden(entry)) {
            match entry.map(walkdir::DirEntry::into_path) {
                Ok(found) if is_model(&found) && !found.is_dir() => models.push(found),
                Ok(_) => {}
                Err(error) => messages::warning(path, &error.to_string()),
            }
        }
        ensure!(models.len() > before, "{}: the folder holds no models", path.display());
    }
    Ok(models)
}
