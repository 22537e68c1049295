//! Where each step's input comes from: a person, an autopilot or a replay.

use super::{Game, GameOptions};
use crate::Result;
use crate::input::{Binding, Control, Controls, Event, Replay, Sampler};
use crate::options::Size;
use crate::output::OutputFile;
use crate::scenegraph::Input;

pub struct Player {
    sampler: Sampler,
    replay: Option<Replay>,
    record: Option<(Replay, OutputFile)>,
    previous: Input,
    is_watching: bool,
    has_quit: bool,
}

impl Player {
    pub fn new(controls: Controls, options: &GameOptions) -> Result<Self> {
        let rebind = |controls: Controls, &Binding(source, control)| controls.bind(source, control);
        let record = options.record.as_ref().map(OutputFile::new).transpose()?;
        Ok(Self {
            sampler: Sampler::new(options.bind.iter().fold(controls, rebind)),
            replay: options.replay.as_deref().map(Replay::load).transpose()?,
            record: record.map(|file| (Replay::default(), file)),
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
        if let Some((record, _)) = &mut self.record {
            record.size = Some(size);
            record.push(chosen);
        }
        self.previous = self.following(chosen);
        self.previous
    }

    pub fn save_record(&mut self) -> Result<()> {
        self.record
            .take()
            .map_or(Ok(()), |(record, file)| file.write(record.to_string().as_bytes()))
    }

    /// `input`, with what has been pushed and released since the previous step.
    fn following(&self, input: Input) -> Input {
        let mut next = Input { held: self.previous.held, ..input };
        next.hold(input.held);
        next
    }
}

impl Drop for Player {
    /// A run that ends in an error or a panic is the one most worth replaying.
    fn drop(&mut self) {
        if self.record.as_ref().is_some_and(|(record, _)| !record.is_empty()) {
            // The error that ended the run is the one to report.
            let _ = self.save_record();
        }
    }
}
