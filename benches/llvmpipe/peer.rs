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
use cerium::prelude::{Config, TaskManager};
use cerium::rendering::SimdLevel;
use image::RgbaImage;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::common::options::Machine;
use crate::common::timing;
use crate::gl::Llvmpipe;
use crate::plan::Plan;
use crate::subject::Subject;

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
pub fn fastest(subject: &Subject, machine: Machine) -> Result<Run> {
    let usual = run(subject, machine.workers, None)?;
    if machine.level() != SimdLevel::Avx512 {
        return Ok(usual);
    }
    let wide = run(subject, machine.workers, Some("512"))?;
    Ok(if wide.report.milliseconds < usual.report.milliseconds { wide } else { usual })
}

fn run(subject: &Subject, threads: usize, vector_bits: Option<&str>) -> Result<Run> {
    let folder = tempfile::tempdir()?;
    let status = Command::new(env::current_exe()?)
        .args(["--bench", "--size", &subject.size.to_string(), "--peer"])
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
pub fn serve(subject: &Subject, folder: &Path) -> Result<()> {
    let scene = subject.load()?;
    let manager = TaskManager::new(Config { workers: 1, ..Config::default() })?;
    let views = scene.views.len();
    let lists = (0..views).map(|view| scene.draw_list(&manager, view));
    let lists = lists.collect::<Result<Vec<_>>>()?;
    let (parts, objects) = (&lists[0].parts, lists[0].objects());
    let triangles = objects.map(|object| parts.mesh(object.part()).triangle_count()).sum();

    let llvmpipe = Llvmpipe::new(Plan::new(&lists, subject.size), subject.size)?;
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
