//! The files that a run reads and writes, so that none of them is written over.

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, bail};

#[derive(Default)]
pub struct Ledger(Mutex<HashMap<Vec<u8>, Use>>);

#[derive(Clone)]
enum Use {
    Read,
    /// From this model.
    Written(PathBuf),
}

impl Ledger {
    pub fn protect(&self, input: &Path) {
        self.enter(input, Use::Read);
    }

    /// Fails if `output` is an input, or has been claimed before.
    pub fn claim(&self, output: &Path, model: &Path) -> Result<()> {
        let earlier = self.enter(output, Use::Written(model.to_owned()));
        let (output, this) = (output.display(), model.display());
        match earlier {
            None => Ok(()),
            Some(Use::Read) => bail!("{this}: {output} is an input: choose another output name"),
            Some(Use::Written(rival)) if rival == model => {
                bail!("{this}: two outputs would both be written to {output}")
            }
            Some(Use::Written(rival)) => bail!(
                "{} and {this} would both be written to {output}: \
                 tell them apart with {{model.ext}} or {{folder}}",
                rival.display()
            ),
        }
    }

    /// Returns the file's earlier use, which it keeps.
    fn enter(&self, file: &Path, usage: Use) -> Option<Use> {
        let key = identity(file);
        let mut uses = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = uses.get(&key).cloned();
        uses.entry(key).or_insert(usage);
        earlier
    }
}

/// One name for each file, whether or not it exists yet. Letter case is ignored, as it is by the
/// file systems of macOS and Windows.
fn identity(file: &Path) -> Vec<u8> {
    let file = path::absolute(file).unwrap_or_else(|_| file.to_owned());
    let resolve = |existing: &Path| {
        let mut resolved = existing.canonicalize().ok()?;
        resolved.extend(file.strip_prefix(existing).ok()?);
        Some(resolved)
    };
    let resolved = file.ancestors().find_map(resolve).unwrap_or(file);
    resolved.as_os_str().as_encoded_bytes().to_ascii_lowercase()
}
