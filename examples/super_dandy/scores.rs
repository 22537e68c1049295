//! The high-score list, and its file.
//!
//! Trouble with the file never stops the game: the list says what is wrong. A file that cannot be
//! read is never overwritten, since it may be a newer version's.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use anyhow::{Context, ensure};
use cerium::output::OutputFile;
use serde::{Deserialize, Serialize};

use crate::stages::STAGES;

const VERSION: u32 = 1;
const PLACES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub score: u32,
    pub stages_cleared: usize,
}

#[derive(Serialize, Deserialize)]
struct File<T> {
    version: u32,
    /// Another version need not have this.
    #[serde(default)]
    scores: T,
}

/// It is kept as the scene's state. The default has no file, and is forgotten when the game ends.
#[derive(Default)]
pub struct HighScores {
    /// The best first.
    entries: Vec<Entry>,
    path: Option<PathBuf>,
    trouble: Option<String>,
}

impl HighScores {
    pub fn open(path: PathBuf) -> Self {
        let mut list = Self { path: Some(path), ..Self::default() };
        list.reload();
        list
    }

    /// The list as a replay keeps it.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(&self.entries).expect("numbers can always be written")
    }

    /// A list that has no file. A replay that was written by hand has no list either.
    pub fn from_json(json: &[u8]) -> serde_json::Result<Self> {
        let entries = if json.is_empty() { Vec::new() } else { serde_json::from_slice(json)? };
        Ok(Self { entries, ..Self::default() })
    }

    pub fn record(&mut self, entry: Entry) {
        // Another game may have added to the file meanwhile.
        self.reload();
        self.entries.push(entry);
        self.entries.sort_by_key(|entry| std::cmp::Reverse(entry.score));
        self.entries.truncate(PLACES);
        if let Some(Err(cause)) = self.path.as_deref().map(|path| write(path, &self.entries)) {
            self.give_up_file(&cause);
        }
    }

    fn reload(&mut self) {
        match self.path.as_deref().map(read) {
            Some(Ok(entries)) => self.entries = entries,
            Some(Err(cause)) => self.give_up_file(&cause),
            None => {}
        }
    }

    fn give_up_file(&mut self, cause: &anyhow::Error) {
        let describe = |path: PathBuf| format!("Not saved in {}:\n{cause}", path.display());
        self.trouble = self.path.take().map(describe);
    }
}

fn read(path: &Path) -> anyhow::Result<Vec<Entry>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let damaged = "the file is damaged; delete it to start a new list";
    let File::<serde_json::Value> { version, scores } =
        serde_json::from_slice(&bytes).context(damaged)?;
    ensure!(version == VERSION, "the file is of version {version}, and this game reads {VERSION}");
    serde_json::from_value(scores).context(damaged)
}

/// An `OutputFile` is written beside its place and then renamed, so a crash leaves the old list.
fn write(path: &Path, scores: &[Entry]) -> anyhow::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let json = serde_json::to_vec_pretty(&File { version: VERSION, scores })?;
    Ok(OutputFile::new(path)?.write_durably(&json)?)
}

impl fmt::Display for HighScores {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "HIGH SCORES")?;
        if self.entries.is_empty() {
            writeln!(f, "None yet")?;
        }
        for &Entry { score, stages_cleared } in self.entries.iter().take(PLACES) {
            match stages_cleared {
                cleared if cleared < STAGES.len() => {
                    writeln!(f, "{score:07}   Stage {}", cleared + 1)?
                }
                _ => writeln!(f, "{score:07}   The End")?,
            }
        }
        self.trouble.iter().try_for_each(|trouble| f.write_str(trouble))
    }
}
