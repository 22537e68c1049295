//! The one rule by which both renderers are timed.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Long enough that filling and draining a pipeline does not count. Small frames run in thousands.
const SHORTEST_ROUND: Duration = Duration::from_millis(500);
const ROUNDS: usize = 3;

/// The milliseconds that `work` takes.
pub fn milliseconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The milliseconds a frame takes in the fastest of several rounds, after a pass to warm up.
///
/// `play` must draw as many frames as it is asked for, and wait for the last. A round is a whole
/// number of passes over the `views`, so that every view weighs the same.
pub fn per_frame(views: usize, mut play: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    play(views)?;
    let (mut frames, mut rounds) = (views, Vec::new());
    while rounds.len() < ROUNDS {
        let elapsed = milliseconds(|| play(frames))?;
        if elapsed < SHORTEST_ROUND.as_secs_f64() * 1e3 {
            frames *= 2;
        } else {
            rounds.push(elapsed / frames as f64);
        }
    }
    Ok(rounds.into_iter().fold(f64::INFINITY, f64::min))
}
