//! The only way from a loader to the disk.
//!
//! Servers render strangers' models, so a model may name only ordinary files in or below its own
//! folder, or a root that the user has named, once links are followed. Within those, a name is
//! found as its author's system would have found it: with either slash, in any letter case, and
//! however its accents are composed.

use std::collections::{BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::limits;
use super::open_file::OpenFile;

/// How many parts from the end of a path are tried beside the model, when the whole is not found.
const LONGEST_TAIL: usize = 3;

/// Why a file that a model names cannot be had. A model can do without a texture for such a reason.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unavailable {
    #[error("the file is not there")]
    Missing,
    #[error(
        "a model may read only files in or below its own folder; \
         name a wider one with --root DIR (LoadOptions::root)"
    )]
    Outside,
    #[error("a model may name files, but not URLs")]
    Url,
    #[error("a model in memory may read no files")]
    InMemory,
    #[error("not a {0} file")]
    Format(&'static str),
}

/// A folder's entries, by their [folded](fold) names.
type Listing = HashMap<String, OsString>;

/// The folder that a model file lies in.
pub(super) struct Folder<'a> {
    model: &'a Path,
    /// Canonical, as the root is. A model in memory has none.
    own: Option<PathBuf>,
    root: Option<PathBuf>,
    bytes_read: AtomicU64,
    opened: Mutex<BTreeSet<PathBuf>>,
    listings: Mutex<HashMap<PathBuf, Listing>>,
}

impl<'a> Folder<'a> {
    pub fn of(model: &'a Path, root: Option<&Path>) -> Result<Self> {
        let canonical =
            |root: &Path| root.canonicalize().context(format!("the root {}", root.display()));
        Ok(Self {
            own: Some(std::path::absolute(model)?.with_file_name("").canonicalize()?),
            root: root.map(canonical).transpose()?,
            ..Self::none(model)
        })
    }

    /// For a model in memory, which may read no file at all.
    pub fn none(model: &'a Path) -> Self {
        Self {
            model,
            own: None,
            root: None,
            bytes_read: AtomicU64::new(0),
            opened: Mutex::default(),
            listings: Mutex::default(),
        }
    }

    /// The model file's name, without its extension.
    pub fn model_name(&self) -> String {
        self.model.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn open_model(&self) -> Result<OpenFile> {
        let file = self.open(self.model.canonicalize()?)?;
        ensure!(file.length > 0, "the file is empty");
        Ok(file)
    }

    pub fn read_model(&self) -> Result<Vec<u8>> {
        self.open_model()?.read_all()
    }

    /// Reads a file that the model names. It keeps to this thread, so a lock may be held.
    pub fn read(&self, name: &str) -> Result<Vec<u8>> {
        self.open(self.locate(name)?)?.read_start(u64::MAX)
    }

    /// The file that a name stands for, whether or not the model may read it.
    pub fn path_of(&self, name: &str) -> Option<PathBuf> {
        match self.locate(name) {
            Err(Unavailable::Outside) => Some(self.own.as_ref()?.join(name.replace('\\', "/"))),
            found => found.ok(),
        }
    }

    /// Counts bytes towards the limit, whether they are about to be read or to be unpacked.
    pub fn count_bytes(&self, bytes: u64) -> Result<()> {
        limits::BYTES.check([bytes])?;
        limits::BYTES.check([self.bytes_read.fetch_add(bytes, Ordering::Relaxed), bytes])
    }

    /// The canonical paths of all that was read.
    pub fn into_files(self) -> Vec<PathBuf> {
        lock(&self.opened).iter().cloned().collect()
    }

    fn open(&self, path: PathBuf) -> Result<OpenFile> {
        let metadata = fs::metadata(&path)?;
        // A pipe or a device might never end.
        ensure!(metadata.is_file(), "not an ordinary file");
        self.count_bytes(metadata.len())?;
        let file = File::open(&path)?;
        lock(&self.opened).insert(path);
        Ok(OpenFile { file, length: metadata.len() })
    }

    fn locate(&self, name: &str) -> Result<PathBuf, Unavailable> {
        if name.contains("://") {
            return Err(Unavailable::Url);
        }
        let name = name.replace('\\', "/");
        let found = self.find(&name);
        if found.is_ok() || matches!(found, Err(Unavailable::Outside)) && !is_absolute(&name) {
            return found;
        }
        // Exporters write where a file lay on their author's machine. It usually travels beside
        // the model, perhaps still in a folder or two of its own.
        let tails = name.rmatch_indices('/').take(LONGEST_TAIL).map(|(at, _)| &name[at + 1..]);
        tails.filter_map(|tail| self.find(tail).ok()).last().map_or(found, Ok)
    }

    fn find(&self, name: &str) -> Result<PathBuf, Unavailable> {
        let path = without_dots(&self.own.as_ref().ok_or(Unavailable::InMemory)?.join(name));
        // Checked before the disk is asked, so that the message tells nothing of what lies outside.
        let (base, below) = self.split(&path)?;
        let path = below.iter().try_fold(base.to_owned(), |folder, name| {
            let entry = self.entry(&folder, name).ok_or(Unavailable::Missing)?;
            self.split(&entry)?;
            Ok(entry)
        })?;
        if path.is_dir() { Err(Unavailable::Missing) } else { Ok(path) }
    }

    /// The permitted folder that `path` lies in, and the rest of it.
    fn split<'p>(&self, path: &'p Path) -> Result<(&Path, &'p Path), Unavailable> {
        let mut bases = self.own.iter().chain(&self.root);
        let split = bases.find_map(|base| Some((&**base, path.strip_prefix(base).ok()?)));
        split.ok_or(Unavailable::Outside)
    }

    /// The canonical path of what has this name in `folder`, or else a name like it.
    fn entry(&self, folder: &Path, name: &OsStr) -> Option<PathBuf> {
        folder.join(name).canonicalize().ok().or_else(|| {
            let mut listings = lock(&self.listings);
            let listing = listings.entry(folder.to_owned()).or_insert_with(|| list(folder));
            folder.join(listing.get(&fold(name))?).canonicalize().ok()
        })
    }
}

/// Whether a name starts from the top, on Unix or on Windows.
pub(super) fn is_absolute(name: &str) -> bool {
    matches!(name.as_bytes(), [b'/' | b'\\', ..] | [_, b':', ..])
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

fn list(folder: &Path) -> Listing {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    // Sorted, so that the same one of two like names wins on every machine.
    let names: BTreeSet<OsString> = entries.map(|entry| entry.file_name()).collect();
    names.into_iter().map(|name| (fold(&name), name)).collect()
}

/// What is left of a name without the distinctions that Windows and macOS do not make.
fn fold(name: &OsStr) -> String {
    name.to_string_lossy().nfd().flat_map(char::to_lowercase).collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
