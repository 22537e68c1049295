//! Noticing that a model has been saved.
//!
//! It asks rather than listens, which works on every file system, and whether an editor writes the
//! file in place or replaces it.

use std::collections::HashSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(150);

/// A file's time and length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    paths: Vec<PathBuf>,
    loaded: Vec<Stamp>,
    seen: Vec<Stamp>,
    last_look: Instant,
}

impl Watch {
    /// Make it before loading the file, so that no change falls in between.
    pub fn new(path: &Path) -> Self {
        let (paths, loaded) = (vec![path.to_owned()], vec![stamp(path)]);
        Self { paths, seen: loaded.clone(), loaded, last_look: Instant::now() }
    }

    /// Also watches the files that loading turned out to read.
    pub fn add(&mut self, paths: &[PathBuf]) {
        let known: HashSet<PathBuf> = self.paths.iter().cloned().collect();
        for path in paths.iter().filter(|&path| !known.contains(path)) {
            self.paths.push(path.clone());
            self.loaded.push(stamp(path));
        }
    }

    /// True once for each change, when the writer seems to have finished.
    pub fn has_changed(&mut self) -> bool {
        if self.last_look.elapsed() < TIME_BETWEEN_LOOKS {
            return false;
        }
        self.last_look = Instant::now();
        let now = self.paths.iter().map(|path| stamp(path)).collect();
        let is_settled = mem::replace(&mut self.seen, now) == self.seen;
        is_settled && mem::replace(&mut self.loaded, self.seen.clone()) != self.seen
    }
}

fn stamp(path: &Path) -> Stamp {
    let file = path.metadata().ok().filter(|file| file.is_file())?;
    Some((file.modified().ok()?, file.len()))
}
