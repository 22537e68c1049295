//! Cerium's side of every measurement: frames drawn into memory as a game draws them.

use std::rc::Rc;

use anyhow::Result;
use cerium::prelude::*;
use cerium::rendering::RendererOptions;

use super::options::{Machine, Size};
use super::scene::Scene;
use super::timing;

pub struct Player {
    manager: Rc<TaskManager>,
    renderer: Renderer,
    size: Size,
    /// The frames that are not in flight, the latest to be finished last.
    idle: Vec<Frame<'static>>,
}

impl Player {
    pub fn new(Machine { workers, simd, memory }: Machine, size: Size) -> Result<Self> {
        let manager = Rc::new(TaskManager::new(Config { workers, memory })?);
        let renderer = Renderer::new(
            Rc::clone(&manager),
            RendererOptions { simd, ..RendererOptions::default() },
        )?;
        Ok(Self { manager, renderer, size, idle: Vec::new() })
    }

    /// Draws `frames` lists, each made while the one before is drawn, and waits for the last.
    pub fn play(
        &mut self,
        frames: usize,
        mut draw_list: impl FnMut(&TaskManager, usize) -> Result<DrawList>,
    ) -> Result<()> {
        for number in 0..frames {
            let list = draw_list(&self.manager, number)?;
            let frame = self.idle.pop().map_or_else(|| Frame::new(self.size.0, self.size.1), Ok)?;
            self.idle.extend(self.renderer.submit(list, frame)?);
        }
        self.idle.extend(self.renderer.finish()?);
        Ok(())
    }

    /// The milliseconds that a frame of `scene` takes, from the walk to the last pixel.
    pub fn time(&mut self, scene: &Scene) -> Result<f64> {
        timing::per_frame(scene.views.len(), |frames| {
            self.play(frames, |manager, frame| scene.draw_list(manager, frame))
        })
    }

    /// The RGBA pixels of one view, drawn just as the timed frames are.
    pub fn picture(&mut self, scene: &Scene, view: usize) -> Result<&[u8]> {
        self.play(1, |manager, _| scene.draw_list(manager, view))?;
        Ok(self.idle.last().expect("a frame has just been finished").pixels())
    }
}
