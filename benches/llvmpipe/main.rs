//! Times Cerium beside the system's llvmpipe, and checks that both draw the same pictures.
//!
//! ```text
//! cargo bench --bench llvmpipe
//! cargo bench --bench llvmpipe -- bridge model.glb --size 1280x720 --pictures out
//! cargo bench --bench llvmpipe -- courtyard model.glb --look pbr,sun
//! ```
//!
//! Cerium's time covers all that a moving scene costs: the walk of the scene graph, culling,
//! sorting and drawing. llvmpipe's covers only clearing and drawing: see [`plan`] for what is done
//! for it beforehand, and [`peer`] for how it is run.

#![expect(clippy::disallowed_methods, reason = "no picture here is pinned")]

mod chart;
#[path = "../common/mod.rs"]
mod common;
mod draws;
mod gl;
mod likeness;
mod peer;
mod plan;
mod shader;
mod sky_maps;
mod table;
mod vertices;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cerium::output::OutputFile;
use clap::Parser;
use image::RgbaImage;

use common::options::{self, Machine, Size};
use common::player::Player;
use common::scenes::{COURTYARD, RECIPES};
use common::style::Style;
use common::subject::{Source, Subject};
use likeness::Likeness;
use table::{Row, Table};

/// Times Cerium beside the system's llvmpipe, and checks that both draw the same pictures.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench llvmpipe --")]
struct Options {
    /// Model files, or the names of generated scenes [default: every generated scene].
    #[arg(value_name = "SCENE")]
    scenes: Vec<PathBuf>,
    /// How they are lit and shaded [default: lambert, but all the others for courtyard].
    #[arg(long, value_name = "LOOK,...", value_delimiter = ',')]
    look: Vec<Style>,
    /// Looks through a file's own cameras, instead of orbiting it.
    #[arg(long)]
    cameras: bool,
    /// The frame's size [default: 1920x1080, but 64x64 for tabletop].
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    machine: Machine,
    /// Saves both pictures of each scene's least alike view in this folder.
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    /// Draws the ratios as a chart.
    #[arg(long, value_name = "X.svg")]
    chart: Option<PathBuf>,
    /// Times only Cerium, as for a profiler. It needs no Mesa.
    #[arg(long, conflicts_with_all = ["pictures", "chart"])]
    alone: bool,
    /// Makes this process llvmpipe's side of one scene, with its results left in this folder.
    #[arg(long, hide = true)]
    peer: Option<PathBuf>,
}

fn main() -> ExitCode {
    options::start(run)
}

fn run(mut options: Options) -> Result<()> {
    if options.scenes.is_empty() {
        options.scenes = RECIPES.iter().map(|recipe| recipe.name.into()).collect();
    }
    let sources = options.scenes.iter().map(|scene| Source::find(scene));
    let sources = sources.collect::<Result<Vec<_>>>()?;
    if let Some(folder) = &options.pictures {
        fs::create_dir_all(folder).with_context(|| format!("cannot create {folder:?}"))?;
    }

    let chart = options.chart.as_ref().map(OutputFile::new).transpose()?;

    let mut table = Table::new(options.machine);
    for source in sources {
        let is_courtyard = matches!(source, Source::Generated(recipe) if recipe.name == COURTYARD);
        let subject = Subject::new(source, options.size, options.cameras)?;
        let styles: &[Style] = match &*options.look {
            [] if is_courtyard => &[Style::Pbr, Style::Sun, Style::Lights, Style::Msaa],
            [] => &[Style::Lambert],
            chosen => chosen,
        };
        for &style in styles {
            if let Some(folder) = &options.peer {
                return peer::serve(&subject, style, folder);
            } else if options.alone {
                let mut player = Player::new(options.machine, subject.size)?;
                println!("{} {style}: {:.3} ms", subject.name, player.time(&subject.load(style)?)?);
            } else {
                table.print(compare(&subject, style, &options)?);
            }
        }
    }
    table.print_summary();
    let differing = table.differing();
    ensure!(differing.is_empty(), "the pictures differ: {}", differing.join(", "));
    if let Some(file) = chart {
        file.write(chart::svg(&table.rows, options.machine).as_bytes())?;
    }
    Ok(())
}

fn compare(subject: &Subject, style: Style, options: &Options) -> Result<Row> {
    let (scene, Size(width, height)) = (subject.load(style)?, subject.size);
    let mut player = Player::new(options.machine, subject.size)?;
    let peer = peer::fastest(subject, style, options.machine)?;
    let milliseconds = player.time(&scene)?;

    let mut views = Vec::new();
    for view in 0..scene.views.len() {
        views.push(Likeness::of(player.picture(&scene, view)?, &peer.picture(view)?));
    }
    if let Some(folder) = &options.pictures {
        let view = (0..views.len()).min_by(|&a, &b| views[a].psnr.total_cmp(&views[b].psnr));
        let view = view.expect("a subject has views");
        let ours = RgbaImage::from_raw(width, height, player.picture(&scene, view)?.to_vec());
        let ours = ours.expect("a frame is tightly packed");
        for (renderer, picture) in [("cerium", ours), ("llvmpipe", peer.picture(view)?)] {
            let path = folder.join(format!("{}-{style}-{renderer}.png", subject.name));
            // Alpha is no part of the comparison, and the two blend it differently.
            let opaque = image::DynamicImage::from(picture).into_rgb8();
            opaque.save(&path).with_context(|| format!("cannot write {path:?}"))?;
        }
    }
    Ok(Row {
        name: subject.name.clone(),
        style,
        size: subject.size,
        milliseconds,
        peer: peer.report,
        likeness: views.into_iter().fold(Likeness::PERFECT, Likeness::worse),
    })
}
