//! Running a game: the loop, its options and what it reports. `docs/games.md` is the manual.
//!
//! [`run`] is all that most games need. [`play`] takes options from the caller and gives back what
//! happened, for a game with options of its own, a test or a benchmark:
//!
//! ```
//! use cerium::prelude::*;
//!
//! let mut scene = SceneGraph::new();
//! scene.spawn_all(&Library::load("models/universe.xml")?);
//! let size = Some("64x48".parse()?);
//! let options = GameOptions { frames: Some(3), size, ..GameOptions::headless() };
//! let outcome = cerium::play(&mut scene, &options)?;
//! assert_eq!((outcome.steps, outcome.last_frame.width()), (3, 64));
//! # Ok::<(), cerium::Error>(())
//! ```

mod benchmark;
mod frame_times;
mod options;
mod overlay;
mod pacer;
mod player;
mod recorder;
mod reports;
mod session;
mod stage;
mod tracer;

use std::io::{self, Write, stderr};
use std::path::Path;
use std::rc::Rc;

use clap::Parser;

pub use self::benchmark::Benchmark;
pub use self::frame_times::FrameTimes;
pub use self::options::GameOptions;
use self::reports::Reports;
use self::session::Session;
use self::stage::Stage;
use self::tracer::{Observer, Tracer};
pub use crate::display::DisplayKind;
use crate::display::Request;
use crate::display::signals::Watch;
use crate::input::Controls;
use crate::options::Size;
use crate::rendering::{Camera, DrawList, Frame};
use crate::scenegraph::{Input, SceneGraph};
use crate::taskmanager::TaskManager;
use crate::{Error, Result};

/// A scene, and whatever else a game keeps. A [`SceneGraph`] alone is one.
///
/// It ends when [`SceneGraph::quit`] is called.
pub trait Game {
    /// The scene that is stepped and drawn. It may be another from one step to the next.
    fn scene(&mut self) -> &mut SceneGraph;

    /// Called once, before the first step, with the workers that the game will run on.
    fn start(&mut self, _manager: &Rc<TaskManager>) -> Result<()> {
        Ok(())
    }

    /// The game's own rules. It is called before each of the scene's steps. A node that it moves
    /// jumps there; to be drawn on the way, move it in a [step hook](SceneGraph::on_step).
    fn update(&mut self, _input: &Input) -> Result<()> {
        Ok(())
    }

    /// A chance for an autopilot to change what is held, and the sticks, before the input is
    /// recorded. What is pushed and released follows from that. A replay does not call it.
    fn steer(&mut self, _input: &mut Input) {}

    /// What the game has read from outside before its first step, such as a saved game or high
    /// scores. `--record` keeps it with the input.
    fn saved_data(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Begins from the [saved data](Self::saved_data) of the run that is about to be replayed.
    fn use_saved_data(&mut self, _data: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Tells the size of the frames, before the first and whenever it changes. Rules that depend on
    /// it would not replay on another screen.
    fn resize(&mut self, _size: Size) {}

    /// A camera to use instead of the scene's, for the moment that lies this `fraction` of the way
    /// through the latest step.
    fn camera(&mut self, _fraction: f32) -> Option<Camera> {
        None
    }

    /// A last chance to change each frame's draw list.
    fn retouch(&mut self, _list: &mut DrawList) -> Result<()> {
        Ok(())
    }

    /// What the keys do, before `--bind` has its say.
    fn controls(&self) -> Controls {
        Controls::default()
    }

    /// The window's title. By default, the program's name.
    fn title(&self) -> String {
        let program = std::env::args_os().next().unwrap_or_default();
        Path::new(&program).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// One fixed step. A test may call it to play without drawing.
    fn step(&mut self, manager: &TaskManager, input: Input) -> Result<()> {
        self.update(&input)?;
        Ok(self.scene().step(manager, input)?)
    }
}

impl Game for SceneGraph {
    fn scene(&mut self) -> &mut SceneGraph {
        self
    }
}

/// What a run leaves behind.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The game after its last step, in RGBA.
    pub last_frame: Frame<'static>,
    /// How many fixed steps it took.
    pub steps: u64,
    /// How long its frames took.
    pub frame_times: FrameTimes,
}

/// Plays `game` with the [options](GameOptions) on the program's command line.
///
/// For `--help`, or a command line that is wrong, it prints and exits.
pub fn run(mut game: impl Game) -> Result<()> {
    play(&mut game, &GameOptions::parse()).map(drop)
}

/// Plays `game` until it quits, the player quits, or the replay or `--frames` ends.
///
/// For a window on macOS, call it on the main thread. After SIGINT, SIGTERM or SIGHUP it closes the
/// display and writes the files that were asked for, and the process then dies of that signal.
pub fn play(game: &mut impl Game, options: &GameOptions) -> Result<Outcome> {
    play_observed(game, options, options.trace.is_some().then_some(&mut |_| {}))
}

/// The tasks are recorded if there is an `observer`.
fn play_observed(
    game: &mut dyn Game,
    options: &GameOptions,
    observer: Option<Observer>,
) -> Result<Outcome> {
    let reports = Reports::new(options)?;
    // A test or a benchmark has nothing to put in order, and keeps its own handling of signals.
    let writes_files = [&options.record, &options.screenshot, &options.trace].map(Option::is_some);
    let needs_watch = options.display != DisplayKind::None || writes_files.contains(&true);
    let mut watch = needs_watch.then(Watch::start).transpose().map_err(|cause| {
        Error::Display(format!("cannot start the thread that watches for signals: {cause}"))
    })?;

    let title = game.title();
    let mut stage = Stage::new(game, options)?;
    let replay_size = stage.player.replay_size().filter(|_| options.display == DisplayKind::None);
    let (size, fullscreen) = (options.size.or(replay_size), options.fullscreen);
    let request = Request { size, title: &title, fullscreen, vsync: !options.unpaced };
    let (kind, display) = options.display.open(request)?;

    let mut tracer =
        observer.map(|it| Tracer::start(Rc::clone(&stage.manager), options.frames, it));
    let played = Session::new(&mut stage, kind, display).play(options, tracer.as_mut());
    watch.iter_mut().for_each(Watch::dismiss_watchdog);
    played?;
    let recording = tracer.and_then(Tracer::finish);

    let outcome = stage.finish()?;
    reports.write(&outcome, recording)?;
    if options.stats {
        let (frames, times) = (outcome.frame_times.count(), &outcome.frame_times);
        // If standard error is closed, there is nobody to tell.
        let _ = writeln!(stderr(), "{frames} frames on {kind}: {times}");
    }
    Ok(outcome)
}
