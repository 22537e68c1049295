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
    /// The seconds that each animation lasts.
    animations: Vec<f32>,
    playing: usize,
    /// The scene's time at which the animation began.
    began: f32,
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
        let mut exhibit =
            Self { scene, bounds, lighting, animations, playing: 0, began: 0.0, help, error };
        exhibit.play_from(0.0, &manager)?;
        Ok(exhibit)
    }

    /// Goes on with the animation from where `earlier` had got to.
    pub fn continuing(mut self, earlier: &Self, manager: &TaskManager) -> Result<Self> {
        if earlier.playing < self.animations.len() {
            (self.playing, self.scene.paused) = (earlier.playing, earlier.scene.paused);
            self.play_from(earlier.seconds(), manager)?;
        }
        Ok(self)
    }

    pub fn next_animation(&mut self, manager: &TaskManager) -> cerium::Result<()> {
        self.playing = (self.playing + 1) % self.animations.len().max(1);
        self.play_from(0.0, manager)
    }

    /// The scene plays it, so that skins are bent once a frame however many steps that takes.
    fn play_from(&mut self, seconds: f32, manager: &TaskManager) -> cerium::Result<()> {
        let root = self.scene.roots().next();
        if let Some(root) = root.filter(|_| !self.animations.is_empty()) {
            self.scene.play(root, "0", Playback::Loop)?;
            self.scene.pose(manager, self.playing, seconds)?;
            self.began = self.scene.time() - seconds;
        }
        Ok(())
    }

    /// How far the animation has got.
    fn seconds(&self) -> f32 {
        let length = self.animations.get(self.playing).copied().unwrap_or_default();
        (self.scene.time() - self.began) % length.max(STEP_SECONDS)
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
