//! Recording the tasks, for `--trace` and `--predict`.
//!
//! A large frame is a thousand tasks. So they are recorded a *stretch* of frames at a time, and a
//! long run takes no more memory than a short one.

use std::rc::Rc;

use crate::taskmanager::{Recording, TaskManager};

/// Enough for the pipeline's filling and draining at its ends to be under 1% of it.
const STRETCH: u64 = 240;

/// Is shown each stretch as it ends.
pub type Observer<'a> = &'a mut dyn FnMut(&Recording);

pub struct Tracer<'a> {
    manager: Rc<TaskManager>,
    observer: Observer<'a>,
    /// The frames that this stretch has had, and those that it is to have.
    frames: u64,
    length: u64,
    /// The latest of the longest stretches, with its number of frames.
    kept: Option<(u64, Recording)>,
}

impl<'a> Tracer<'a> {
    /// If it is known how many `frames` there will be, the last stretch is a whole one.
    pub fn start(manager: Rc<TaskManager>, frames: Option<u64>, observer: Observer<'a>) -> Self {
        manager.start_recording();
        let length = frames.map_or(STRETCH, |frames| frames.saturating_sub(1) % STRETCH + 1);
        Self { manager, observer, frames: 0, length, kept: None }
    }

    /// Returns whether the stretch is due to [end](Self::next_stretch).
    pub fn count_frame(&mut self) -> bool {
        self.frames += 1;
        self.frames == self.length
    }

    /// No frame may be in flight.
    pub fn next_stretch(&mut self) {
        self.end_stretch();
        (self.frames, self.length) = (0, STRETCH);
        self.manager.start_recording();
    }

    /// The last whole stretch, or else what there was.
    pub fn finish(mut self) -> Option<Recording> {
        self.end_stretch();
        self.kept.map(|(_, recording)| recording)
    }

    fn end_stretch(&mut self) {
        let recording = self.manager.stop_recording();
        (self.observer)(&recording);
        if self.kept.as_ref().is_none_or(|&(frames, _)| self.frames >= frames) {
            self.kept = Some((self.frames, recording));
        }
    }
}
