//! Checks that Cerium's cost grows no faster than its work, and prints each figure by its goal.
//!
//! ```text
//! cargo bench --bench scaling
//! cargo bench --bench scaling -- occlusion nodes --workers 2
//! cargo bench --bench scaling -- lights msaa --scene model.glb
//! ```

#[path = "../common/mod.rs"]
mod common;
mod features;
mod growth;
mod occlusion;
mod overdraw;
mod report;
mod shaders;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use peak_alloc::PeakAlloc;

use common::model::Model;
use common::options::{self, Machine, Size};
use common::player::Player;
use common::scene::Scene;
use common::subject::Source;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Checks that Cerium's cost grows no faster than its work.
#[derive(Parser)]
#[command(bin_name = "cargo bench --bench scaling --")]
struct Options {
    /// What to measure [default: everything].
    #[arg(value_name = "CASE")]
    cases: Vec<Case>,
    /// A model file or a generated scene, for the cases lights, msaa and shader. It may be repeated.
    #[arg(long)]
    scene: Vec<PathBuf>,
    /// Looks through a file's own cameras, instead of orbiting it.
    #[arg(long)]
    cameras: bool,
    /// The frame's size. The goals are meant for the default.
    #[arg(long, value_name = "WxH", default_value_t = Size::FULL_HD)]
    size: Size,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Clone, Copy, ValueEnum)]
enum Case {
    /// Ten cities behind a wall, frame after frame.
    Occlusion,
    /// The same, in the first frame after a camera cut.
    Cut,
    /// 20 million triangles against 2 million. Needs about 5 GB of memory.
    Triangles,
    /// 100,000 moving nodes against 10,000.
    Nodes,
    /// Two workers against one, on each full-size generated scene.
    Workers,
    /// Working memory under 20,000 blended triangles that each fill the frame.
    Blended,
    /// The same with opaque triangles, from far to near.
    Opaque,
    /// 256 small lights against one.
    Lights,
    /// 4x multisampling against none.
    Msaa,
    /// A user's shader against the built-in shading that does the same work.
    Shader,
}

impl Options {
    fn player(&self) -> Result<Player> {
        Player::new(self.machine, self.size)
    }
}

fn main() -> ExitCode {
    options::start(run)
}

fn run(options: Options) -> Result<()> {
    // Finds a bad option before any scene is built.
    options.player()?;
    options.scene.iter().try_for_each(|scene| Source::find(scene).map(drop))?;
    println!("Cerium {} --size {}\n\n{}", options.machine, options.size, report::HEADING);
    let cases = if options.cases.is_empty() { Case::value_variants() } else { &options.cases };
    cases.iter().try_for_each(|case| match case {
        Case::Occlusion => occlusion::steady(&options),
        Case::Cut => occlusion::after_cut(&options),
        Case::Triangles => growth::triangles(&options),
        Case::Nodes => growth::nodes(&options),
        Case::Workers => growth::workers(&options),
        Case::Blended => overdraw::blended(&options),
        Case::Opaque => overdraw::opaque(&options),
        Case::Lights => features::lights(&options),
        Case::Msaa => features::multisampling(&options),
        Case::Shader => features::shader(&options),
    })
}

fn load(model: Model) -> Result<Scene> {
    Scene::load(&model.save()?.path())
}

/// What `work` returns, and the most megabytes of heap that it held beyond those held before.
fn with_peak_megabytes<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let result = work()?;
    Ok((result, HEAP.peak_usage().saturating_sub(before) as f64 / 1e6))
}
