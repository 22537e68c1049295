//! llvmpipe's side, which runs in a child process.
//!
//! Mesa reads its settings from the environment once, so each setting needs a process of its own.
//! The child is this program again, and leaves a report and its pictures in a temporary folder.
//!
//! llvmpipe gets as many rasteriser threads as Cerium has workers. It transforms vertices on the
//! calling thread, so where there are cores to spare it has one thread more than Cerium.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use cerium::rendering::SimdLevel;
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::common::options::Machine;
use crate::common::style::Style;
use crate::common::subject::Subject;
use crate::common::timing;
use crate::gl::Llvmpipe;
use crate::plan::{Pass, Plan};

const REPORT: &str = "report.json";

#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The versions of Mesa and LLVM.
    pub driver: String,
    /// In the scene, before culling.
    pub triangles: usize,
    /// For a frame.
    pub milliseconds: f64,
}

/// What one child left behind.
pub struct Run {
    pub report: Report,
    folder: TempDir,
}

impl Run {
    pub fn picture(&self, view: usize) -> Result<RgbaImage> {
        Ok(image::open(picture_path(self.folder.path(), view))?.into_rgba8())
    }
}

/// llvmpipe at its best. It keeps to 256-bit vectors unless told otherwise, and 512 bits are
/// faster only on some scenes, so both are tried whenever Cerium has them.
///
/// At 512 bits Mesa sometimes crashes as it compiles a depth test, and that run is then left out.
pub fn fastest(subject: &Subject, style: Style, machine: Machine) -> Result<Run> {
    let usual = run(subject, style, machine.workers, None)?;
    if machine.level() == SimdLevel::Avx512 {
        match run(subject, style, machine.workers, Some("512")) {
            Ok(wide) if wide.report.milliseconds < usual.report.milliseconds => return Ok(wide),
            Ok(_) => {}
            Err(error) => eprintln!("note: with 512-bit vectors, {error}"),
        }
    }
    Ok(usual)
}

fn run(subject: &Subject, style: Style, threads: usize, vector_bits: Option<&str>) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    let status = Command::new(env::current_exe()?)
        .args(["--bench", "--size", &subject.size.to_string(), "--look", &style.to_string()])
        .arg("--peer")
        .arg(folder.path())
        .args(subject.own_cameras.then_some("--cameras"))
        .arg("--")
        .arg(&subject.path)
        .envs([("LIBGL_ALWAYS_SOFTWARE", "1"), ("GALLIUM_DRIVER", "llvmpipe")])
        .env("LP_NUM_THREADS", threads.to_string())
        .envs(vector_bits.map(|bits| ("LP_NATIVE_VECTOR_WIDTH", bits)))
        .status()
        .context("cannot start llvmpipe's process")?;
    ensure!(status.success(), "llvmpipe did not draw {} ({status})", subject.name);
    let report = serde_json::from_slice(&fs::read(folder.path().join(REPORT))?)?;
    Ok(Run { report, folder })
}

/// The child's work.
pub fn serve(subject: &Subject, style: Style, folder: &Path) -> Result<()> {
    let lists = subject.load(style)?.draw_lists()?;
    let views = lists.len();
    let (parts, objects) = (&lists[0].parts, lists[0].objects());
    let triangles = objects.map(|object| parts.mesh(object.part()).triangle_count()).sum();

    let plan = Plan::new(&lists, subject.size);
    let may_pre_pass = plan.passes().contains(&Pass::Depth);
    let mut llvmpipe = Llvmpipe::new(plan)?;
    if may_pre_pass {
        let mut trial = |pre_pass| {
            llvmpipe.pre_pass = pre_pass;
            // The first frames wait for LLVM.
            llvmpipe.play(views)?;
            timing::milliseconds(|| llvmpipe.play(views))
        };
        llvmpipe.pre_pass = trial(true)? < trial(false)?;
    }
    let milliseconds = timing::per_frame(views, |frames| llvmpipe.play(frames))?;
    for view in 0..views {
        llvmpipe.picture(view)?.save(picture_path(folder, view))?;
    }
    let report = Report { driver: llvmpipe.driver(), triangles, milliseconds };
    Ok(fs::write(folder.join(REPORT), serde_json::to_vec(&report)?)?)
}

fn picture_path(folder: &Path, view: usize) -> PathBuf {
    folder.join(format!("{view}.png"))
}
