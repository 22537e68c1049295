//! `cerium ids`: the names in models, as Rust constants.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use cerium::scenegraph::{LoadOptions, ids_module};
use clap::Args;

use crate::ending::AtHand;
use crate::model::Source;
use crate::{output, signals, threads};

#[derive(Args)]
pub struct Options {
    /// The models.
    #[arg(value_name = "FILE", required = true)]
    models: Vec<PathBuf>,
    /// The module to write [default: standard output].
    #[arg(long, short, value_name = "X.rs")]
    output: Option<PathBuf>,
    #[command(flatten)]
    source: Source,
}

pub fn run(options: &Options) -> Result<()> {
    signals::watch()?;
    let file = options.output.as_deref().filter(|&name| name != "-");
    if let Some(file) = file {
        output::require_extension(file, "rs")?;
        output::check(file)?;
    }
    threads::limit_loading(threads::cores())?;
    let needs = LoadOptions { pbr_maps: false, animations: false, ..LoadOptions::default() };
    let libraries = options.models.iter().map(|model| {
        let _at_hand = AtHand::new(model);
        options.source.load(model, needs)
    });
    let module = ids_module(&libraries.collect::<Result<Vec<_>>>()?);
    match file {
        Some(file) => output::write_file(file, module.as_bytes()),
        None => output::print(|bytes| Ok(bytes.write_all(module.as_bytes())?)),
    }
}
