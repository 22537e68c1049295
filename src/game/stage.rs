//! A game, and all that plays and draws it but the display.

use std::rc::Rc;

use super::overlay::Overlay;
use super::player::Player;
use super::{FrameTimes, Game, GameOptions, Outcome};
use crate::Result;
use crate::display::{DEFAULT_SIZE, signals};
use crate::input::{Control, Event};
use crate::options::Size;
use crate::rendering::{DrawList, Renderer, RendererOptions};
use crate::scenegraph::{Label, View};
use crate::taskmanager::{Config, TaskManager};

pub struct Stage<'a> {
    game: &'a mut dyn Game,
    /// `None` until the game has been told it.
    size: Option<Size>,
    steps: u64,
    pub manager: Rc<TaskManager>,
    pub renderer: Renderer,
    pub player: Player,
    pub overlay: Overlay,
    pub frame_times: FrameTimes,
}

impl<'a> Stage<'a> {
    pub fn new(game: &'a mut dyn Game, options: &GameOptions) -> Result<Self> {
        let player = Player::new(game, options)?;
        let workers = options.workers.unwrap_or_else(|| Config::default().workers);
        let even = RendererOptions { even_pace: true, ..Default::default() };
        let (manager, renderer) = options.machine.start_with(workers, even)?;
        game.start(&manager)?;
        let (overlay, frame_times) = (Overlay::new(options.stats, &manager), FrameTimes::default());
        Ok(Self { game, size: None, steps: 0, manager, renderer, player, overlay, frame_times })
    }

    pub fn is_over(&mut self) -> bool {
        self.player.is_done() || self.game.scene().has_quit() || signals::is_pending()
    }

    pub fn resize(&mut self, size: Size) {
        if self.size.replace(size) != Some(size) {
            self.game.resize(size);
        }
    }

    pub fn handle(&mut self, events: &[Event]) {
        for &event in events {
            if self.player.handle(event, self.size()) == Some(Control::Stats) {
                self.overlay.toggle();
            }
        }
    }

    /// Takes fewer if the game ends.
    pub fn take_steps(&mut self, count: u32) -> Result<()> {
        for _ in 0..count {
            if self.is_over() {
                break;
            }
            let size = self.size();
            let input = self.player.next_input(self.game, size);
            self.steps += 1;
            self.game.step(&self.manager, input)?;
        }
        Ok(())
    }

    pub fn draw_list(&mut self, fraction: f32, smallest_text: f32) -> Result<DrawList> {
        let size = self.size();
        let (camera, caption) = (self.game.camera(fraction), self.overlay.caption(size));
        let captions = caption.as_slice();
        let view = View { size: size.into(), fraction, camera, captions, smallest_text };
        let mut list = self.game.scene().snapshot(&self.manager, &view)?;
        self.game.retouch(&mut list)?;
        self.overlay.note_list(&list, size);
        Ok(list)
    }

    /// The text that the latest draw list left out for being too small.
    pub fn labels(&mut self) -> &[Label] {
        self.game.scene().labels()
    }

    /// Draws the game as its last step left it. A display's frames are never read back, and this
    /// picture does not depend on the moment at which the last of them was drawn.
    pub fn finish(mut self) -> Result<Outcome> {
        self.player.save_record()?;
        let (list, mut last_frame) = (self.draw_list(1.0, 0.0)?, self.size().frame()?);
        self.renderer.draw(&list, &mut last_frame)?;
        Ok(Outcome { last_frame, steps: self.steps, frame_times: self.frame_times })
    }

    fn size(&self) -> Size {
        self.size.unwrap_or(DEFAULT_SIZE)
    }
}
