//! The statistics that `--stats` and F3 show.

use std::time::Duration;

use super::FrameTimes;
use crate::options::Size;
use crate::rendering::DrawList;
use crate::scenegraph::{Anchor, Text};
use crate::taskmanager::TaskManager;

/// How long the figures are gathered for, and so how long they stand still to be read.
const PERIOD: Duration = Duration::from_millis(500);
/// The text's size, as a share of the frame's height, and the least that can be read.
const TEXT_SHARE: f32 = 1.0 / 45.0;
const SMALLEST_TEXT: f32 = 12.0;

pub struct Overlay {
    is_on: bool,
    machine: String,
    /// The figures of the last whole period, or of the first so far.
    timing: String,
    contents: String,
    is_first_period: bool,
    times: FrameTimes,
    asleep: Duration,
}

impl Overlay {
    pub fn new(is_on: bool, manager: &TaskManager) -> Self {
        Self {
            is_on,
            machine: format!("workers {}, memory {}", manager.workers(), manager.memory()),
            timing: String::new(),
            contents: String::new(),
            is_first_period: true,
            times: FrameTimes::default(),
            asleep: Duration::ZERO,
        }
    }

    pub fn toggle(&mut self) {
        self.is_on = !self.is_on;
    }

    pub fn note_sleep(&mut self, time: Duration) {
        self.asleep += time;
    }

    pub fn note_frame(&mut self, time: Duration) {
        self.times.add(time);
        let has_period_ended = self.times.total() >= PERIOD;
        if has_period_ended || self.is_first_period && self.is_on {
            let asleep = 100.0 * self.asleep.div_duration_f64(self.times.total());
            self.timing = format!("{}, {asleep:.0}% asleep", self.times);
        }
        if has_period_ended {
            (self.times, self.asleep, self.is_first_period) = Default::default();
        }
    }

    pub fn note_list(&mut self, list: &DrawList, size: Size) {
        if self.is_on {
            let (objects, lights) = (list.objects().count(), list.lights.len());
            self.contents = format!("{size}, objects {objects}, lights {lights}");
        }
    }

    /// What to draw into a frame of this size.
    pub fn caption(&self, frame: Size) -> Option<Text> {
        let size = (frame.height as f32 * TEXT_SHARE).max(SMALLEST_TEXT);
        let text = Text::new(
            self.is_on.then(|| [&*self.timing, &self.contents, &self.machine].join("\n"))?,
        );
        Some(Text { size, anchor: Anchor::BottomLeft, panel: Some([0, 0, 0, 208]), ..text })
    }
}
