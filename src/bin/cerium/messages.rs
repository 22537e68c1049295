//! Errors and warnings: one line each, on standard error.

use std::io::{Write, stderr};
use std::path::Path;

pub fn error(error: &anyhow::Error) {
    line(&format!("{error:#}"));
}

pub fn warning(model: &Path, warning: &str) {
    line(&format!("warning: {}: {warning}", model.display()));
}

/// `text` with its control characters spelled out. Names come from strangers' files, and must not
/// break a line or command the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

fn line(message: &str) {
    // If standard error is closed, there is nobody left to tell.
    let _ = writeln!(stderr(), "cerium: {}", printable(message));
}
