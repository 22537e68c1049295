//! The files that a run leaves behind.

use std::path::{Path, PathBuf, absolute};

use super::{GameOptions, Outcome};
use crate::output::{OutputFile, encode_png};
use crate::taskmanager::Recording;
use crate::{Error, Result};

/// Checked before the game starts, so that a wrong name does not cost a whole run.
pub struct Reports {
    screenshot: Option<OutputFile>,
    trace: Option<OutputFile>,
}

impl Reports {
    pub fn new(options: &GameOptions) -> Result<Self> {
        let is_png =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        if let Some(path) = options.screenshot.as_ref().filter(|path| !is_png(path)) {
            let path = path.display();
            return Err(Error::Option(format!("--screenshot {path}: the name must end in .png")));
        }
        check_apart(options)?;
        let file = |path: &Option<_>| path.as_ref().map(OutputFile::new).transpose();
        Ok(Self { screenshot: file(&options.screenshot)?, trace: file(&options.trace)? })
    }

    pub fn write(&self, outcome: &Outcome, recording: Option<Recording>) -> Result<()> {
        if let Some(file) = &self.screenshot {
            file.write(&encode_png(&outcome.last_frame))?;
        }
        if let (Some(file), Some(recording)) = (&self.trace, recording) {
            let mut json = Vec::new();
            recording.write_trace(&mut json).expect("memory takes every write");
            file.write(&json)?;
        }
        Ok(())
    }
}

/// A file that two options name would lose what one of them put there.
fn check_apart(options: &GameOptions) -> Result<()> {
    let GameOptions { replay, record, screenshot, trace, .. } = options;
    let mut taken: Vec<(&str, PathBuf)> = Vec::new();
    for (option, path) in
        [("replay", replay), ("record", record), ("screenshot", screenshot), ("trace", trace)]
    {
        let Some(path) = path else { continue };
        let place =
            path.canonicalize().or_else(|_| absolute(path)).unwrap_or_else(|_| path.clone());
        if let Some((other, _)) = taken.iter().find(|(_, earlier)| *earlier == place) {
            let path = path.display();
            return Err(Error::Option(format!("--{other} and --{option} both name {path}")));
        }
        taken.push((option, place));
    }
    Ok(())
}
