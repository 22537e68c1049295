//! From frames to bytes, and from bytes to where the user wants them.
//!
//! A picture is encoded in memory and then written whole or not at all. Standard output is written as
//! the bytes come, so that a pipe takes a film of any length.

mod buffers;
mod format;
mod gif;
mod npy;
mod reel;

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use cerium::output::OutputFile;
use serde::Serialize;

use crate::ending;
pub use buffers::Buffer;
pub use format::Format;
pub use reel::{Reel, ReelOptions};

/// Finds out whether `path` can be written, before any work is spent on its contents.
pub fn check(path: &Path) -> Result<()> {
    // Missing folders are made only once there is something to put in them.
    if missing_folder(path).is_none() {
        ending::uninterrupted(|| OutputFile::new(path))?;
    }
    Ok(())
}

/// Writes a file whole or not at all, making its folder if need be.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    write_file_with(path, |file| file.write_all(contents))
}

/// As [`write_file`], with what `fill` writes. It must be quick, and must take no memory.
pub fn write_file_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    if let Some(folder) = missing_folder(path) {
        fs::create_dir_all(folder).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ending::uninterrupted(|| OutputFile::new(path)?.write_with(fill))?)
}

/// Prints what `fill` writes, in one piece.
pub fn print(fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    fill(&mut bytes)?;
    Stdout.write_all(&bytes)?;
    Ok(Stdout.flush()?)
}

/// Writes indented JSON, as a whole line.
pub fn write_json(value: &impl Serialize, bytes: &mut Vec<u8>) -> Result<()> {
    serde_json::to_writer_pretty(&mut *bytes, value)?;
    bytes.push(b'\n');
    Ok(())
}

/// Whether the name ends in `.extension`, in any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Fails unless the name ends in `.extension`.
pub fn require_extension(path: &Path, extension: &str) -> Result<()> {
    let name = path.display();
    ensure!(
        has_extension(path, extension),
        "cannot write {name}: the name must end in .{extension}"
    );
    Ok(())
}

/// Whether the error comes of a disk that has no more room.
pub fn is_disk_full(error: &anyhow::Error) -> bool {
    use io::ErrorKind::{QuotaExceeded, StorageFull};
    let cause = match error.downcast_ref() {
        Some(cerium::Error::Write { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| matches!(cause.kind(), StorageFull | QuotaExceeded))
}

/// Standard output, which may be a closed pipe or a full disk, with errors that say so.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).map_err(blame_stdout)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().map_err(blame_stdout)
    }
}

fn blame_stdout(cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write to standard output: {cause}"))
}

fn missing_folder(path: &Path) -> Option<&Path> {
    path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists())
}
