//! The only way from a loader to the disk.
//!
//! Servers render strangers' models, so a model may name only ordinary files in or below its own
//! folder, once links are followed.

use std::fs;
use std::path::{Component, Path};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::limits;

/// The folder that a model file lies in.
pub(super) struct Folder<'a> {
    model: &'a Path,
    bytes_read: AtomicU64,
}

impl<'a> Folder<'a> {
    pub fn of(model: &'a Path) -> Self {
        Self { model, bytes_read: AtomicU64::new(0) }
    }

    pub fn read_model(&self) -> Result<Vec<u8>> {
        self.read(self.model)
    }

    /// Reads a file that the model names.
    pub fn read_relative(&self, name: &str) -> Result<Vec<u8>> {
        const OUTSIDE: &str = "a model may read only files in or below its own folder";
        // Exporters on Windows write backslashes.
        let name = name.replace('\\', "/");
        // Checked before the disk is asked, so that the message tells nothing of what lies outside.
        ensure!(stays_below(Path::new(&name)), OUTSIDE);
        let folder = std::path::absolute(self.model)?.with_file_name("").canonicalize()?;
        let path = folder.join(name).canonicalize()?;
        ensure!(path.starts_with(&folder), OUTSIDE);
        self.read(&path)
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let metadata = fs::metadata(path)?;
        // A pipe or a device might never end.
        ensure!(metadata.is_file(), "not an ordinary file");
        let earlier = self.bytes_read.fetch_add(metadata.len(), Ordering::Relaxed);
        limits::BYTES.check([earlier, metadata.len()])?;
        Ok(fs::read(path)?)
    }
}

/// Whether `path` is relative, and never climbs above where it starts.
fn stays_below(path: &Path) -> bool {
    let descend = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    path.components().try_fold(0, descend).is_some()
}
