//! One run: frames drawn into memory on a given number of workers.
//!
//! A run has three parts. The first warms up. The second is timed, with recording off, and gives
//! every figure but the tasks' shares. The third is short, and is recorded.

use std::time::{Duration, Instant};

use anyhow::Result;
use cerium::prelude::Frame;
use cerium::taskmanager::{Counters, Recording};
use indicatif::ProgressBar;

use super::Options;
use crate::messages;
use crate::stage::{Crew, Stage};

/// One is drawn while the scene is walked for the other.
const FRAMES_IN_FLIGHT: usize = 2;
/// Enough to make the start and the end of the pipeline insignificant.
const RECORDED_FRAMES: usize = 48;
/// An operating system may need this much load before it spreads new threads over its cores.
const WARM_UP: Duration = Duration::from_millis(300);

pub struct Measurement {
    /// From each timed frame's completion to the next one's. They add up to the wall time.
    pub frame_times: Vec<Duration>,
    /// Over the timed frames.
    pub counters: Counters,
    pub last_frame: Frame<'static>,
    pub recording: Recording,
}

pub struct Session<'a, 's> {
    stage: &'a mut Stage<'s>,
    options: &'a Options,
    crew: Crew,
    /// Those not in flight, the latest to be finished last.
    frames: Vec<Frame<'static>>,
    progress: ProgressBar,
}

impl<'a, 's> Session<'a, 's> {
    pub fn start(stage: &'a mut Stage<'s>, options: &'a Options, workers: usize) -> Result<Self> {
        let crew = Crew::start(&options.machine, workers)?;
        let progress = messages::progress(0, "frames").with_prefix(format!("--workers {workers} "));
        Ok(Self { stage, options, crew, frames: Vec::new(), progress })
    }

    pub fn measure(mut self) -> Result<Measurement> {
        let (sequence, timed_frames) = (self.stage.frame_count(), self.options.frames as usize);
        let recorded_frames = RECORDED_FRAMES.next_multiple_of(sequence).min(timed_frames);
        let total = timed_frames + FRAMES_IN_FLIGHT + recorded_frames;
        self.progress.set_length(total as u64);

        self.warm_up()?;
        self.crew.manager.reset_counters();
        let frame_times = self.pass(timed_frames)?;
        let counters = self.crew.manager.counters();
        let last_frame = self.frames.pop().expect("a pass ends with its last frame");

        // Replaces the frame just taken, so that its page faults are not recorded.
        self.pass(FRAMES_IN_FLIGHT)?;
        self.crew.manager.start_recording();
        self.pass(recorded_frames)?;
        let recording = self.crew.manager.stop_recording();
        Ok(Measurement { frame_times, counters, last_frame, recording })
    }

    /// Draws whole passes over the sequence for at least [`WARM_UP`].
    fn warm_up(&mut self) -> Result<()> {
        let frames = self.stage.frame_count().max(FRAMES_IN_FLIGHT);
        let start = Instant::now();
        loop {
            self.progress.inc_length(frames as u64);
            self.pass(frames)?;
            if start.elapsed() >= WARM_UP {
                return Ok(());
            }
        }
    }

    /// Walks and draws `count` frames as a game would, from the first on, and returns how
    /// long each took.
    fn pass(&mut self, count: usize) -> Result<Vec<Duration>> {
        let mut times = Vec::with_capacity(count);
        let mut previous = Instant::now();
        for number in 0..=count {
            let finished = if number < count {
                let list = self.stage.draw_list(&self.crew, number, 0)?;
                let frame = self.frames.pop().map_or_else(|| self.options.size.frame(), Ok)?;
                Vec::from_iter(self.crew.renderer.submit(list, frame)?)
            } else {
                self.crew.renderer.finish()?
            };
            for frame in finished {
                let now = Instant::now();
                times.push(now - std::mem::replace(&mut previous, now));
                self.frames.push(frame);
                self.progress.inc(1);
            }
        }
        Ok(times)
    }
}
