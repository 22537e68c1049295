//! Standard error: errors and warnings of one line each, above a progress bar.

use std::io::{Write, stderr};
use std::path::Path;
use std::sync::LazyLock;

use cerium::output::printable;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn error(error: &anyhow::Error) {
    note(&format!("{error:#}"));
}

pub fn warning(model: &Path, warning: &str) {
    note(&format!("warning: {}: {warning}", model.display()));
}

pub fn note(message: &str) {
    BARS.suspend(|| line(message));
}

/// A note that takes the place of the progress bars, for a process that is about to be killed.
#[cfg(unix)]
pub fn last(message: &str) {
    let _ = BARS.clear();
    BARS.set_draw_target(indicatif::ProgressDrawTarget::hidden());
    line(message);
}

/// A bar that counts `things`. It shows only on a terminal, and goes when it is dropped.
pub fn progress(length: usize, things: &str) -> ProgressBar {
    let template = format!("{{prefix}}{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    BARS.add(
        ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear),
    )
}

fn line(message: &str) {
    // If standard error is closed, there is nobody left to tell.
    let _ = stderr().write_all(format!("cerium: {}\n", printable(message)).as_bytes());
}
