//! Standard error: errors and warnings of one line each, above a progress bar.

use std::fmt;
use std::io::{IsTerminal, Write, stderr};
use std::mem::ManuallyDrop;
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
    let line = format!("cerium: {}\n", printable(message));
    // If standard error is closed, there is nobody left to tell.
    let _ = BARS.suspend(|| stderr().write_all(line.as_bytes()));
}

/// A note in the place of the progress bar, for a process that is about to end. It takes no memory,
/// so `message` must be printable already. Nothing is printed after it.
pub fn last(message: fmt::Arguments) {
    const CLEAR_LINE: &str = "\r\x1b[K";
    let mut stderr = ManuallyDrop::new(stderr().lock());
    let clear = if stderr.is_terminal() { CLEAR_LINE } else { "" };
    let _ = writeln!(stderr, "{clear}cerium: {message}");
}

/// A bar that counts `things`. It shows only on a terminal, and goes when it is dropped.
pub fn progress(length: usize, things: &str) -> ProgressBar {
    let template = format!("{{prefix}}{{wide_bar}} {{pos}}/{{len}} {things}, {{eta}}");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    BARS.add(
        ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear),
    )
}
