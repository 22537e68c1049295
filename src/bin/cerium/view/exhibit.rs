//! One loading of the model, with its animation and the text over it.

use anyhow::{Context, Result};
use cerium::output::printable;
use cerium::prelude::*;
use cerium::rendering::{Bounds, Shading};

use super::watch::Watch;
use super::{KEYS, Options};
use crate::lighting::Lighting;
use crate::model::Model;

/// As many letters as fit across a frame that is no wider than it is high.
const LINE_LENGTH: usize = 64;

pub struct Exhibit {
    pub scene: SceneGraph,
    pub bounds: Bounds,
    pub lighting: Lighting,
    pub is_paused: bool,
    /// The seconds that each animation lasts.
    animations: Vec<f32>,
    playing: usize,
    seconds: f32,
    help: NodeId,
    error: NodeId,
}

impl Exhibit {
    pub fn load(options: &Options, look: Look, watch: &mut Watch) -> Result<Self> {
        let needs =
            LoadOptions { pbr_maps: look.shading == Shading::Pbr, ..LoadOptions::default() };
        let Model { library, mut scene, .. } = Model::load(&options.path, &options.model, needs)?;
        watch.add(library.files());
        let animations: Vec<f32> = library.animations().map(|it| it.seconds).collect();
        let manager = TaskManager::new(Config { workers: 1, ..Config::default() })?;
        if !animations.is_empty() {
            scene.pose(&manager, 0, 0.0)?;
        }
        let bounds =
            scene.bounds().filter(|bounds| bounds.min != bounds.max).with_context(|| {
                format!(
                    "{}: nothing to draw: it has no geometry of any size",
                    options.path.display()
                )
            })?;
        scene.look = look;
        let lighting = Lighting::new(options.look.lights, &scene, &manager)?;

        let mut add_text = |text, anchor, panel| {
            scene.add_text(Text { size: 18.0, anchor, panel: Some(panel), ..Text::new(text) })
        };
        let help = add_text(KEYS, Anchor::TopLeft, [0, 0, 0, 224]);
        let error = add_text("", Anchor::BottomRight, [160, 0, 0, 224]);
        let (is_paused, playing, seconds) = (false, 0, 0.0);
        Ok(Self { scene, bounds, lighting, is_paused, animations, playing, seconds, help, error })
    }

    /// Goes on with the animation from where `earlier` had got to.
    pub fn continuing(self, earlier: &Self) -> Self {
        let Self { is_paused, playing, seconds, .. } = *earlier;
        if playing < self.animations.len() {
            Self { is_paused, playing, seconds, ..self }
        } else {
            self
        }
    }

    pub fn next_animation(&mut self) {
        (self.playing, self.seconds) = ((self.playing + 1) % self.animations.len().max(1), 0.0);
    }

    /// Moves the animation on by one step, round and round.
    pub fn animate(&mut self, manager: &TaskManager) -> cerium::Result<()> {
        if let Some(&length) = self.animations.get(self.playing) {
            if !self.is_paused {
                self.seconds = (self.seconds + STEP_SECONDS) % length.max(STEP_SECONDS);
            }
            self.scene.pose(manager, self.playing, self.seconds)?;
        }
        Ok(())
    }

    pub fn show_help(&mut self, is_shown: bool) {
        self.scene[self.help].visible = is_shown;
    }

    pub fn show_error(&mut self, message: &str) {
        let letters: Vec<char> = printable(message).chars().collect();
        let lines: Vec<String> = letters.chunks(LINE_LENGTH).map(String::from_iter).collect();
        self.scene[self.error].set_text(lines.join("\n"));
    }
}
