//! The game loop.
//!
//! Each turn steps the game, hands its draw list to the workers, and only then waits for the frame
//! before and presents it. So frame *n*+1 is moved while frame *n* is drawn, and is drawn while
//! frame *n* is presented. With time to spare, the loop does not sleep on a frame in flight: it
//! helps to finish it, presents it a whole turn sooner, and sleeps afterwards.

use std::time::{Duration, Instant};
use std::{io, thread};

use super::pacer::{Advance, Pacer};
use super::stage::Stage;
use super::tracer::Tracer;
use super::{DisplayKind, GameOptions};
use crate::display::{Display, Pace};
use crate::rendering::Frame;
use crate::{Error, Result};

/// How often a game that is out of sight looks whether it is back.
const NAP: Duration = Duration::from_millis(20);

/// A stage, playing on a display.
pub struct Session<'s, 'a> {
    stage: &'s mut Stage<'a>,
    kind: DisplayKind,
    display: Box<dyn Display>,
    pacer: Pacer,
    last_shown: Instant,
}

impl<'s, 'a> Session<'s, 'a> {
    pub fn new(stage: &'s mut Stage<'a>, kind: DisplayKind, display: Box<dyn Display>) -> Self {
        stage.resize(display.size());
        let now = Instant::now();
        Self { stage, kind, display, pacer: Pacer::new(now), last_shown: now }
    }

    /// Plays to the end, and closes the display.
    pub fn play(mut self, options: &GameOptions, mut tracer: Option<&mut Tracer>) -> Result<()> {
        let mut frames_left = options.frames.unwrap_or(u64::MAX);
        while frames_left > 0 && !self.stage.is_over() {
            self.poll()?;
            if !self.stage.player.is_watching() {
                self.pause()?;
                continue;
            }
            let pace = if options.unpaced { Pace::Free } else { self.display.pace() };
            let Advance { steps, fraction } = self.pacer.start_frame(pace, Instant::now());
            self.stage.take_steps(steps)?;
            self.start_drawing(fraction)?;
            frames_left -= 1;
            if let Some(tracer) = &mut tracer
                && tracer.count_frame()
            {
                self.finish_drawing()?;
                tracer.next_stretch();
            }
            self.rest()?;
        }
        self.finish_drawing()
    }

    fn poll(&mut self) -> Result<()> {
        let mut events = Vec::new();
        self.display.poll(&mut events).map_err(|cause| self.lost(cause))?;
        self.stage.resize(self.display.size());
        self.stage.handle(&events);
        Ok(())
    }

    fn start_drawing(&mut self, fraction: f32) -> Result<()> {
        let list = self.stage.draw_list(fraction, self.display.smallest_text())?;
        self.display.set_labels(self.stage.labels());
        let frame = loop {
            match self.display.lend().map_err(|cause| self.lost(cause))? {
                Some(frame) => break frame,
                None => self.finish_drawing()?,
            }
        };
        let earlier = self.stage.renderer.submit(list, frame)?;
        self.present(earlier)
    }

    fn finish_drawing(&mut self) -> Result<()> {
        let frame = self.stage.renderer.finish()?.pop();
        self.present(frame)
    }

    fn present(&mut self, frame: Option<Frame<'static>>) -> Result<()> {
        if let Some(frame) = frame {
            self.display.present(frame).map_err(|cause| self.lost(cause))?;
            let now = Instant::now();
            let time = now - std::mem::replace(&mut self.last_shown, now);
            self.stage.frame_times.add(time);
            self.stage.overlay.note_frame(time);
            self.pacer.excuse(self.display.take_time_waited(), now);
        }
        Ok(())
    }

    fn rest(&mut self) -> Result<()> {
        if self.is_ahead() {
            self.finish_drawing()?;
        }
        if self.is_ahead() {
            let start = Instant::now();
            // Waiting now, and not with the next frame ready, gives that frame fresher input.
            self.display.wait_for_screen().map_err(|cause| self.lost(cause))?;
            self.pacer.excuse(self.display.take_time_waited(), Instant::now());
            thread::sleep(self.pacer.time_to_spare(Instant::now()));
            self.stage.overlay.note_sleep(start.elapsed());
        }
        Ok(())
    }

    fn is_ahead(&self) -> bool {
        !self.pacer.time_to_spare(Instant::now()).is_zero()
    }

    /// The game's time stands still while nobody can see it.
    fn pause(&mut self) -> Result<()> {
        self.finish_drawing()?;
        thread::sleep(NAP);
        self.last_shown = Instant::now();
        self.pacer = Pacer::new(self.last_shown);
        Ok(())
    }

    fn lost(&self, cause: io::Error) -> Error {
        Error::Display(format!("the {} display has gone away: {cause}", self.kind))
    }
}

impl Drop for Session<'_, '_> {
    fn drop(&mut self) {
        // After an error or a panic, a frame in flight must not land on the restored console.
        let _ = self.stage.renderer.finish();
    }
}
