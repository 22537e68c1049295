//! `--record`. A run that ends in an error, a panic or a hang is the one most worth replaying, so
//! the file is written however it ends.

use std::io::{Write, stderr};
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::display::emergency::{self, Unsaved, lock};
use crate::input::Replay;
use crate::options::Size;
use crate::output::OutputFile;
use crate::scenegraph::Input;

pub struct Recorder {
    file: OutputFile,
    /// `None` once it has been saved.
    replay: Mutex<Option<Replay>>,
}

impl Recorder {
    pub fn start(file: OutputFile, saved_data: Vec<u8>) -> Arc<Self> {
        let recorder = Arc::new(Self { file, replay: Mutex::new(Some(Replay::new(saved_data))) });
        emergency::guard(&recorder);
        recorder
    }

    pub fn add_step(&self, input: Input, size: Size) {
        if let Some(replay) = &mut *lock(&self.replay) {
            replay.size = Some(size);
            replay.push(input);
        }
    }

    pub fn save(&self) -> Result<()> {
        // The lock is kept, so that an emergency on another thread waits for the file.
        let mut replay = lock(&self.replay);
        replay.take().map_or(Ok(()), |replay| self.file.write(replay.to_string().as_bytes()))
    }
}

impl Unsaved for Recorder {
    fn rescue(&self) {
        // A game that never started does not replace an earlier recording.
        lock(&self.replay).take_if(|replay| replay.is_empty());
        if let Err(error) = self.save() {
            // If standard error is closed, there is nobody to tell.
            let _ = writeln!(stderr(), "Error: {error:?}");
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.rescue();
    }
}
