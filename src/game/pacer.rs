//! When the next frame is due, and how many fixed steps come before it.

use std::time::{Duration, Instant};

use crate::display::Pace;
use crate::scenegraph::STEPS_PER_SECOND;

/// The game's time in one step.
const STEP: Duration = Duration::from_nanos(1_000_000_000 / STEPS_PER_SECOND as u64);
/// A longer frame slows the game down, so that catching up cannot make the next one longer still.
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// A screen's refresh is never exactly what it says. Aiming a little early lets the screen, and not
/// the timer, set the pace.
const EARLY: f64 = 0.98;

pub struct Pacer {
    previous: Instant,
    /// The time that has passed and has not been stepped through yet.
    unspent: Duration,
    due: Instant,
}

/// What a frame does with the time since the one before.
#[derive(Debug, PartialEq)]
pub struct Advance {
    pub steps: u32,
    /// How far the picture is from the step before the last, at 0, to the last, at 1.
    pub fraction: f32,
}

impl Pacer {
    /// The first frame takes one step.
    pub fn new(now: Instant) -> Self {
        Self { previous: now, unspent: STEP, due: now }
    }

    pub fn start_frame(&mut self, pace: Pace, now: Instant) -> Advance {
        let period = match pace {
            Pace::Free => return Advance { steps: 1, fraction: 1.0 },
            Pace::Timer(rate) => Duration::from_secs(1) / rate,
            Pace::Refresh(rate) => (Duration::from_secs(1) / rate.max(24)).mul_f64(EARLY),
        };
        // Lateness is made up, but only by one frame, so that a stall is not followed by a rush.
        self.due = (self.due + period).max(now);
        self.unspent += (now - std::mem::replace(&mut self.previous, now)).min(LONGEST_FRAME);
        let steps = (self.unspent.as_nanos() / STEP.as_nanos()) as u32;
        self.unspent -= STEP * steps;
        Advance { steps, fraction: self.unspent.div_duration_f32(STEP) }
    }

    /// Waiting for the screen means being ahead of it, so that time is not made up.
    pub fn excuse(&mut self, waited: Duration, now: Instant) {
        self.due = (self.due + waited).min(self.due.max(now));
    }

    /// Zero if the next frame is due.
    pub fn time_to_spare(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames and the steps in ten seconds, if each frame takes `work`.
    fn ten_seconds(pace: Pace, work: Duration) -> (u32, u32) {
        let start = Instant::now();
        let (mut pacer, mut now, mut frames, mut steps) = (Pacer::new(start), start, 0, 0);
        while now - start < Duration::from_millis(9999) {
            let advance = pacer.start_frame(pace, now);
            assert!((0.0..=1.0).contains(&advance.fraction));
            (frames, steps) = (frames + 1, steps + advance.steps);
            now += work;
            now += pacer.time_to_spare(now);
        }
        (frames, steps)
    }

    #[test]
    fn steps_keep_to_60_a_second_at_any_frame_rate() {
        for (rate, work, expected_frames) in [(30, 1, 300), (144, 1, 1440), (60, 40, 250)] {
            let (frames, steps) = ten_seconds(Pace::Timer(rate), Duration::from_millis(work));
            assert_eq!(frames, expected_frames);
            assert!((598..=600).contains(&steps), "{steps} steps at {rate} Hz");
        }
    }

    #[test]
    fn without_pacing_every_frame_is_one_step_and_none_sleeps() {
        assert_eq!(ten_seconds(Pace::Free, Duration::from_millis(2)), (5000, 5000));
    }

    #[test]
    fn a_stall_is_not_caught_up_with() {
        let start = Instant::now();
        let (mut pacer, later) = (Pacer::new(start), start + Duration::from_secs(60));
        pacer.start_frame(Pace::Timer(60), start);
        assert_eq!(pacer.start_frame(Pace::Timer(60), later).steps, 15);
        pacer.start_frame(Pace::Timer(60), later);
        assert!(pacer.time_to_spare(later) > Duration::ZERO);
    }
}
