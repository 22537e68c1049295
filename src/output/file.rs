//! Files that are never left half written.

use std::fs::File;
use std::io::{self, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// More symbolic links in a row than an operating system follows.
const MAX_LINKS: usize = 64;

/// A file that is written whole or not at all, even if the disk fills or the program is killed.
#[derive(Clone, Debug)]
pub struct OutputFile {
    /// As the user wrote it.
    name: PathBuf,
    /// Where its symbolic links lead, whether or not a file is there yet.
    target: PathBuf,
}

impl OutputFile {
    /// Checks that `path` can be written, before any work is spent on its contents.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().to_owned();
        let follow = |link: &PathBuf| Some(folder(link).join(link.read_link().ok()?));
        let target = successors(Some(name.clone()), follow).take(MAX_LINKS).last();
        let file = Self { name, target: target.unwrap_or_default() };
        file.check().map_err(|cause| file.error(cause))?;
        Ok(file)
    }

    /// Fills a temporary file beside this one, and only then gives it this one's name.
    pub fn write(&self, contents: &[u8]) -> Result<()> {
        self.replace(|file| file.write_all(contents))
    }

    /// Like [`write`](Self::write), with contents that `fill` writes a piece at a time.
    pub fn write_with(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.replace(|file| fill(file))
    }

    /// Like [`write`](Self::write), but waits for the disk, so that even a power cut leaves either
    /// the old contents or the new. For saved games.
    pub fn write_durably(&self, contents: &[u8]) -> Result<()> {
        self.replace(|file| file.write_all(contents).and_then(|()| file.sync_all()))
    }

    fn replace(&self, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
        let replace = || {
            let mut file = self.temporary()?;
            if let Ok(replaced) = self.target.metadata() {
                file.as_file().set_permissions(replaced.permissions())?;
            }
            fill(file.as_file_mut())?;
            file.persist(&self.target).map(drop).map_err(|failure| failure.error)
        };
        replace().map_err(|cause| self.error(cause))
    }

    fn check(&self) -> io::Result<()> {
        if !folder(&self.target).is_dir() {
            return Err(io::Error::other("its folder does not exist"));
        }
        match self.target.metadata() {
            Ok(existing) if existing.is_file() => {
                File::options().write(true).open(&self.target)?;
            }
            Ok(_) => return Err(io::Error::other("it is not an ordinary file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
        // Only trying tells whether a folder takes new files.
        self.temporary()?.close()
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        // Made by `File`, so that it has the permissions of any other new file.
        let create = |name: &Path| File::create_new(name);
        tempfile::Builder::new().prefix(".cerium-").make_in(folder(&self.target), create)
    }

    fn error(&self, cause: io::Error) -> Error {
        Error::Write { path: self.name.clone(), cause }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
