//! `cerium view`: a model to turn in the hand, on any display.

mod exhibit;
mod orbit;
mod watch;

use std::path::PathBuf;

use anyhow::Result;
use cerium::input::{Control, Controls, Key};
use cerium::options::Size;
use cerium::prelude::*;
use clap::Args;

use self::exhibit::Exhibit;
use self::orbit::Orbit;
use self::watch::Watch;
use crate::look::{LookOptions, Quality};
use crate::model::ModelOptions;
use crate::{messages, threads};

const KEYS: &str = "\
Orbit: arrows, or drag
Pan: I J K L, or drag with the right button
Zoom: + and -, or the wheel
R: reset the view
W: wireframe
A: next animation
Space: pause
H: this help
F3: statistics
Esc: quit";

const RESET: Button = Button::Cross;
const WIREFRAME: Button = Button::Square;
const NEXT_ANIMATION: Button = Button::Triangle;
const PAUSE: Button = Button::Circle;
const HELP: Button = Button::Select;

#[derive(Args)]
#[command(after_help = KEYS)]
pub struct Options {
    /// The model. It is loaded again whenever it changes.
    #[arg(value_name = "FILE")]
    path: PathBuf,
    #[command(flatten)]
    look: LookOptions,
    #[command(flatten)]
    model: ModelOptions,
    #[command(flatten)]
    game: GameOptions,
}

pub fn run(options: &Options) -> Result<()> {
    threads::limit_loading(options.game.workers.unwrap_or_else(threads::cores))?;
    let mut watch = Watch::new(&options.path);
    let exhibit = Exhibit::load(options, options.look.look(Quality::Interactive)?, &mut watch)?;
    let (orbit, aspect_ratio, shows_help) = (Orbit::default(), 1.0, false);
    let mut viewer = Viewer { options, watch, exhibit, orbit, aspect_ratio, shows_help };
    cerium::play(&mut viewer, &options.game)?;
    Ok(())
}

struct Viewer<'a> {
    options: &'a Options,
    watch: Watch,
    exhibit: Exhibit,
    orbit: Orbit,
    aspect_ratio: f32,
    shows_help: bool,
}

impl Viewer<'_> {
    /// A file that is broken, as one is while it is being edited, leaves the last model in view.
    fn reload(&mut self, manager: &TaskManager) {
        let loaded = Exhibit::load(self.options, self.exhibit.scene.look.clone(), &mut self.watch);
        match loaded.and_then(|exhibit| exhibit.continuing(&self.exhibit, manager)) {
            Ok(exhibit) => self.exhibit = exhibit,
            Err(error) => {
                messages::error(&error);
                self.exhibit.show_error(&format!("{error:#}"));
            }
        }
    }
}

impl Game for Viewer<'_> {
    fn scene(&mut self) -> &mut SceneGraph {
        &mut self.exhibit.scene
    }

    fn step(&mut self, manager: &TaskManager, input: Input) -> cerium::Result<()> {
        if self.watch.has_changed() {
            self.reload(manager);
        }
        if input.pushed(RESET) {
            self.orbit = Orbit::default();
        }
        if input.pushed(NEXT_ANIMATION) {
            self.exhibit.next_animation(manager)?;
        }
        self.shows_help ^= input.pushed(HELP);
        self.exhibit.scene.paused ^= input.pushed(PAUSE);
        self.exhibit.scene.look.wireframe ^= input.pushed(WIREFRAME);
        self.orbit.steer(&input, self.aspect_ratio);
        self.exhibit.show_help(self.shows_help);
        Ok(self.exhibit.scene.step(manager, input)?)
    }

    fn camera(&mut self, fraction: f32) -> Option<Camera> {
        Some(self.orbit.camera(self.exhibit.bounds, self.aspect_ratio, fraction))
    }

    fn resize(&mut self, size: Size) {
        self.aspect_ratio = size.width as f32 / size.height as f32;
    }

    fn retouch(&mut self, list: &mut DrawList) -> cerium::Result<()> {
        self.exhibit.lighting.apply(list);
        Ok(())
    }

    fn controls(&self) -> Controls {
        let buttons = [
            ('r', RESET),
            ('w', WIREFRAME),
            ('a', NEXT_ANIMATION),
            ('h', HELP),
            ('+', orbit::ZOOM_IN),
            ('=', orbit::ZOOM_IN),
            ('-', orbit::ZOOM_OUT),
        ];
        let keys = buttons.map(|(key, button)| (key, button.into())).into_iter();
        keys.chain([('s', Control::Nothing), ('d', Control::Nothing)])
            .fold(Controls::default(), |controls, (key, to)| controls.bind(Key::Char(key), to))
    }

    fn title(&self) -> String {
        format!("{} (H for help)", cerium::output::printable(&self.options.path.to_string_lossy()))
    }
}
