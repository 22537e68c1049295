//! Many models in one run.
//!
//! A small model has too little work in it to share among threads, so small ones go side by side,
//! one to a *lane*. Large ones follow one at a time, with all the threads, so that memory is
//! bounded by the largest model and not by the number of cores.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::Order;
use super::job::Job;
use crate::stage::Crew;
use crate::{ending, messages, output};

/// A model is large from this many bytes, counting its file and one frame.
const LARGE: u64 = 16 << 20;

#[derive(Default)]
struct Tally {
    total: usize,
    drawn: AtomicUsize,
    skipped: AtomicUsize,
    failed: AtomicUsize,
    is_disk_full: AtomicBool,
}

struct Batch<'a> {
    order: &'a Order<'a>,
    tally: Arc<Tally>,
    progress: ProgressBar,
}

/// Goes on past a bad model, and fails at the end if there was one.
pub fn run(order: &Order, models: &[PathBuf], crew: &mut Crew) -> Result<()> {
    let total = models.len();
    let tally = Arc::new(Tally { total, ..Tally::default() });
    let batch =
        Batch { order, tally: tally.clone(), progress: messages::progress(total, "models") };
    ending::report_progress(tally.clone());

    let frame_bytes = order.pixel_count() as u64 * 4;
    let is_small =
        |model: &&PathBuf| model.metadata().map_or(0, |it| it.len()) + frame_bytes < LARGE;
    let (small, large): (Vec<_>, Vec<_>) = models.iter().partition(is_small);
    batch.in_lanes(&small)?;
    for model in large {
        batch.draw(model, crew);
    }
    drop(batch);

    let summary = tally.to_string();
    ensure!(
        !tally.is_disk_full.load(Relaxed),
        "the disk is full: {summary}; --skip-existing resumes"
    );
    ensure!(tally.failed.load(Relaxed) == 0, summary);
    messages::note(&summary);
    Ok(())
}

impl Batch<'_> {
    /// The lanes are the loading threads themselves, so a thread with no model left to take helps
    /// the others to load and to encode.
    fn in_lanes(&self, models: &[&PathBuf]) -> Result<()> {
        let next = AtomicUsize::new(0);
        let lane = |context: rayon::BroadcastContext| {
            if context.index() < models.len() {
                let workers = (context.num_threads() / models.len()).max(1);
                let mut crew = Crew::start(&self.order.options.machine, workers)?;
                while let Some(model) = models.get(next.fetch_add(1, Relaxed)) {
                    self.draw(model, &mut crew);
                }
            }
            Ok(())
        };
        rayon::broadcast(lane).into_iter().collect()
    }

    fn draw(&self, model: &Path, crew: &mut Crew) {
        let tally = &self.tally;
        if tally.is_disk_full.load(Relaxed) {
            return;
        }
        let count = match Job::new(self.order, model).run(crew) {
            Ok(true) => &tally.drawn,
            Ok(false) => &tally.skipped,
            Err(error) => {
                messages::error(&error);
                tally.is_disk_full.fetch_or(output::is_disk_full(&error), Relaxed);
                &tally.failed
            }
        };
        count.fetch_add(1, Relaxed);
        self.progress.inc(1);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} models drawn", self.drawn.load(Relaxed), self.total)?;
        for (count, outcome) in [(&self.skipped, "skipped"), (&self.failed, "failed")] {
            if let count @ 1.. = count.load(Relaxed) {
                write!(f, ", {count} {outcome}")?;
            }
        }
        Ok(())
    }
}
