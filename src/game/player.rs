//! Where each step's input comes from: a person, an autopilot or a replay.

use std::sync::Arc;

use super::recorder::Recorder;
use super::{Game, GameOptions};
use crate::input::{Binding, Control, Controls, Event, Replay, Sampler};
use crate::options::Size;
use crate::output::OutputFile;
use crate::scenegraph::Input;
use crate::{Error, Result};

pub struct Player {
    sampler: Sampler,
    replay: Option<Replay>,
    recorder: Option<Arc<Recorder>>,
    previous: Input,
    is_watching: bool,
    has_quit: bool,
}

impl Player {
    pub fn new(game: &mut dyn Game, options: &GameOptions) -> Result<Self> {
        let rebind = |controls: Controls, &Binding(source, control)| controls.bind(source, control);
        let record = options.record.as_ref().map(OutputFile::new).transpose()?;
        let replay = options.replay.as_deref().map(Replay::load).transpose()?;
        if let Some((replay, path)) = replay.as_ref().zip(options.replay.clone()) {
            game.use_saved_data(&replay.saved_data).map_err(|cause| Error::Read { path, cause })?;
        }
        Ok(Self {
            sampler: Sampler::new(options.bind.iter().fold(game.controls(), rebind)),
            replay,
            recorder: record.map(|file| Recorder::start(file, game.saved_data())),
            previous: Input::default(),
            is_watching: true,
            has_quit: false,
        })
    }

    /// The size of the frames that the replay was recorded with.
    pub fn replay_size(&self) -> Option<Size> {
        self.replay.as_ref()?.size
    }

    /// Whether the picture is in sight.
    pub fn is_watching(&self) -> bool {
        self.is_watching
    }

    /// Whether the player has quit, or the replay has ended.
    pub fn is_done(&self) -> bool {
        self.has_quit || self.replay.as_ref().is_some_and(Replay::is_empty)
    }

    /// Returns the control that `event` pushed, if it pushed one.
    pub fn handle(&mut self, event: Event, size: Size) -> Option<Control> {
        if let Event::Visible(is_visible) = event {
            self.is_watching = is_visible;
        }
        let pushed = self.sampler.handle(event, size.as_vec2());
        self.has_quit |= event == Event::Quit || pushed == Some(Control::Quit);
        pushed
    }

    pub fn next_input(&mut self, game: &mut dyn Game, size: Size) -> Input {
        let live = self.sampler.sample();
        let chosen = self.replay.as_mut().and_then(Replay::pop).unwrap_or_else(|| {
            let mut input = self.following(live);
            game.steer(&mut input);
            input
        });
        if let Some(recorder) = &self.recorder {
            recorder.add_step(chosen, size);
        }
        self.previous = self.following(chosen);
        self.previous
    }

    pub fn save_record(&self) -> Result<()> {
        self.recorder.as_deref().map_or(Ok(()), Recorder::save)
    }

    /// `input`, with what has been pushed and released since the previous step.
    fn following(&self, input: Input) -> Input {
        let mut next = Input { held: self.previous.held, ..input };
        next.hold(input.held);
        next
    }
}
