//! Which moment of a model's animation each frame shows.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use cerium::prelude::{Library, SceneGraph, TaskManager};
use clap::Args;

use super::choice;
use crate::numbers;

/// The most frames in a sequence: over an hour at the usual rate.
pub const MAX_FRAMES: u32 = 100_000;
/// A longer sequence is framed by this many of its poses, and the margin takes what lies between.
const SURVEYED_POSES: usize = 500;
/// GIF counts in hundredths of a second, so this rate plays evenly.
const USUAL_FPS: f64 = 25.0;

#[derive(Args)]
#[command(next_help_heading = "Animation")]
pub struct TimeOptions {
    /// The second to pose the model at, or START..END for a sequence; either may be left out.
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    time: Option<Time>,
    /// A sequence's frames per second. Alone, it plays the animation to its end [default: 25].
    #[arg(long, value_name = "RATE", value_parser = numbers::within(0.1..=1000.0))]
    fps: Option<f64>,
    /// The animation of this index or name, or 'all' together [default: 0].
    #[arg(long, value_name = "WHICH")]
    animation: Option<String>,
}

#[derive(Clone, Copy)]
enum Time {
    At(f64),
    Span { start: f64, end: Option<f64> },
}

/// The animations that play, and when.
pub struct Timeline {
    animations: Range<usize>,
    pub frames: usize,
    start: f64,
    /// From one frame to the next.
    step: f64,
}

impl TimeOptions {
    pub fn fps(&self) -> f64 {
        self.fps.unwrap_or(USUAL_FPS)
    }

    /// The time that the frames cover, or `None` for a model at rest. If the camera moves, `--fps`
    /// is only the rate at which its frames are shown.
    fn time(&self, camera_moves: bool) -> Option<Time> {
        let plays = self.fps.is_some() && !camera_moves;
        match self.time {
            Some(Time::At(start)) if plays => Some(Time::Span { start, end: None }),
            None if plays => Some(Time::Span { start: 0.0, end: None }),
            None if self.animation.is_some() => Some(Time::At(0.0)),
            time => time,
        }
    }

    pub fn poses(&self, camera_moves: bool) -> bool {
        self.time(camera_moves).is_some()
    }

    pub fn is_sequence(&self, camera_moves: bool) -> bool {
        camera_moves || matches!(self.time(camera_moves), Some(Time::Span { .. }))
    }
}

impl Timeline {
    /// If the camera moves, it has settled the number of frames, and a span of time is spread over
    /// them.
    pub fn new(
        options: &TimeOptions,
        library: &Library,
        camera_frames: Option<usize>,
    ) -> Result<Self> {
        let frames = camera_frames.unwrap_or(1);
        let Some(time) = options.time(camera_frames.is_some()) else {
            return Ok(Self { animations: 0..0, frames, start: 0.0, step: 0.0 });
        };
        let names: Vec<_> = library.animations().map(|animation| animation.name).collect();
        let chosen =
            choice::resolve(options.animation.as_deref().unwrap_or("0"), &names, "animation")?;
        let (start, end) = match time {
            Time::At(start) => return Ok(Self { animations: chosen, frames, start, step: 0.0 }),
            Time::Span { start, end } => (start, end),
        };
        let durations =
            library.animations().take(chosen.end).skip(chosen.start).map(|it| it.seconds);
        let end = end.unwrap_or_else(|| durations.fold(0.0, f32::max).into());
        ensure!(start <= end, "its animation ends at {} s, before --time starts", end as f32);
        if camera_frames.is_some() {
            return Ok(Self {
                animations: chosen,
                frames,
                start,
                step: (end - start) / frames as f64,
            });
        }
        // The end is left out, so that a loop shows no pose twice. A file's times are rounded.
        let frames = ((end - start) * options.fps() - 1e-3).ceil().max(1.0);
        ensure!(
            frames <= MAX_FRAMES.into(),
            "the sequence has {frames} frames, but the limit is {MAX_FRAMES}: shorten it with --time"
        );
        Ok(Self { animations: chosen, frames: frames as usize, start, step: 1.0 / options.fps() })
    }

    pub fn moves(&self) -> bool {
        self.step > 0.0 && self.frames > 1
    }

    pub fn pose(&self, scene: &mut SceneGraph, manager: &TaskManager, frame: usize) -> Result<()> {
        let seconds = (self.start + self.step * frame as f64) as f32;
        match self.animations.len() {
            0 => {}
            1 => scene.pose(manager, self.animations.start, seconds)?,
            _ => scene.pose_all(manager, seconds)?,
        }
        Ok(())
    }

    /// Shows `visit` each pose of the sequence, starting with the one that the scene is in.
    pub fn survey(
        &self,
        scene: &mut SceneGraph,
        manager: &TaskManager,
        visit: &mut dyn FnMut(&SceneGraph),
    ) -> Result<()> {
        visit(scene);
        let later = if self.moves() { 1..self.frames } else { 0..0 };
        for frame in later.step_by(self.frames.div_ceil(SURVEYED_POSES)) {
            self.pose(scene, manager, frame)?;
            visit(scene);
        }
        Ok(())
    }
}

fn time(text: &str) -> Result<Time> {
    let second = |text: &str| {
        let second = numbers::finite(text).ok().filter(|&second| second >= 0.0);
        second.context("expected seconds from 0, such as 1.5, or a span such as 0..2")
    };
    let Some((start, end)) = text.split_once("..") else { return second(text).map(Time::At) };
    let bound = |text: &str| (!text.is_empty()).then(|| second(text)).transpose();
    let (start, end) = (bound(start)?.unwrap_or(0.0), bound(end)?);
    ensure!(end.is_none_or(|end| start < end), "the span must start before it ends");
    Ok(Time::Span { start, end })
}
