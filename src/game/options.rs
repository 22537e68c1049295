//! A game's command line.

use std::path::PathBuf;

use clap::{Parser, value_parser};

use super::DisplayKind;
use crate::input::Binding;
use crate::options::{Machine, Size, worker_count};

/// The options that every game has. A game with more `#[command(flatten)]`s these into its own.
///
/// The default is what an empty command line gives.
#[derive(Clone, Debug, Parser)]
#[command(about = None, long_about = None, next_help_heading = "Game")]
pub struct GameOptions {
    /// Where the picture goes.
    #[arg(long, default_value = "auto")]
    pub display: DisplayKind,
    /// The size of the picture, or of the window. By default the screen's, or 1280x720.
    #[arg(long, value_name = "WxH")]
    pub size: Option<Size>,
    /// Starts the window on the whole screen. F11 switches.
    #[arg(long)]
    pub fullscreen: bool,
    /// Takes one step a frame and never sleeps, as `--display none` does. For timing a display.
    #[arg(long)]
    pub unpaced: bool,
    /// Ends after this many frames.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    #[arg(allow_negative_numbers = true)]
    pub frames: Option<u64>,
    /// Saves the last frame.
    #[arg(long, value_name = "X.png")]
    pub screenshot: Option<PathBuf>,
    /// Shows frame times over the picture, and prints them at the end. F3 switches the overlay.
    #[arg(long)]
    pub stats: bool,
    /// Changes what a key does, as in space=cross, w=up or pad-l1=start. May be repeated.
    #[arg(long, value_name = "KEY=CONTROL", allow_hyphen_values = true)]
    pub bind: Vec<Binding>,
    /// Saves the player's input, for --replay.
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Plays saved input instead of the player's, and ends when it does.
    #[arg(long, value_name = "FILE")]
    pub replay: Option<PathBuf>,
    /// Saves a timeline of the tasks of 240 frames near the end, for Perfetto or chrome://tracing.
    #[arg(long, value_name = "X.json")]
    pub trace: Option<PathBuf>,

    /// How many threads compute. By default, one for each core.
    #[arg(long, value_name = "N", value_parser = worker_count, help_heading = "Machine")]
    #[arg(allow_negative_numbers = true)]
    pub workers: Option<usize>,
    /// The memory model and the instruction set.
    #[command(flatten)]
    pub machine: Machine,
}

impl GameOptions {
    /// The defaults with `--display none`, for tests and benchmarks.
    pub fn headless() -> Self {
        Self { display: DisplayKind::None, ..Self::default() }
    }
}

impl Default for GameOptions {
    fn default() -> Self {
        Self::parse_from(["game"])
    }
}
