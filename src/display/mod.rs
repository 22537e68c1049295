//! Where a game's frames go, and where its input comes from.
//!
//! A display owns the frames. It lends one to be drawn into, and shows it when it comes back. That
//! is how the renderer comes to write straight into a mapped framebuffer, and how a display with
//! few pages keeps down the number of frames in flight.

#![cfg_attr(not(all(feature = "console", target_os = "linux")), allow(dead_code))]

mod background;
#[cfg(all(feature = "console", target_os = "linux"))]
mod console;
pub(crate) mod emergency;
mod offscreen;
pub(crate) mod signals;
#[cfg(feature = "terminal")]
mod terminal;
#[cfg(feature = "sdl")]
mod window;

use std::time::Duration;
use std::{env, fmt, io};

use clap::ValueEnum;

use crate::input::Event;
use crate::options::Size;
use crate::rendering::Frame;
use crate::scenegraph::Label;
use crate::{Error, Result};

/// The size of a window, or of the frames that nobody sees, unless the user chooses one.
pub(crate) const DEFAULT_SIZE: Size = Size { width: 1280, height: 720 };

/// A screen, and the devices that go with it.
pub(crate) trait Display {
    /// The size of the frames that it lends now.
    fn size(&self) -> Size;

    /// How often it should get a frame.
    fn pace(&self) -> Pace;

    /// Adds what the player has done since the last call. Never waits.
    fn poll(&mut self, events: &mut Vec<Event>) -> io::Result<()>;

    /// A frame to draw into, or `None` if one that is out must be presented first.
    fn lend(&mut self) -> io::Result<Option<Frame<'static>>>;

    /// Shows the frame that has been out longest.
    fn present(&mut self, frame: Frame<'static>) -> io::Result<()>;

    /// Waits until the last frame that was presented is on the screen.
    fn wait_for_screen(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// How long it has kept the caller waiting for the screen's refresh since the last call.
    fn take_time_waited(&mut self) -> Duration {
        Duration::ZERO
    }

    /// Text whose size in a frame's pixels is less than this is better given to it as labels.
    fn smallest_text(&self) -> f32 {
        0.0
    }

    /// Sets the text to show over the next frame, in letters of its own.
    fn set_labels(&mut self, _labels: &[Label]) {}
}

/// How often a display should get a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pace {
    /// As often as frames can be drawn, with one step each.
    Free,
    /// This many times a second.
    Timer(u32),
    /// At each refresh of a screen that refreshes about this many times a second.
    Refresh(u32),
}

/// What the user asks of a display.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "sdl"), allow(dead_code))]
pub(crate) struct Request<'a> {
    pub size: Option<Size>,
    pub title: &'a str,
    pub fullscreen: bool,
    pub vsync: bool,
}

/// The value of `--display`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum DisplayKind {
    /// The first of the next four that works.
    Auto,
    /// A desktop window, through SDL2.
    Window,
    /// The Linux console, through DRM.
    Drm,
    /// The Linux console, through its framebuffer device.
    Fbdev,
    /// This terminal, in true-colour half blocks.
    Terminal,
    /// No display and no pacing: one step a frame, as fast as frames can be drawn.
    None,
}

impl fmt::Display for DisplayKind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.to_possible_value().expect("no variant is hidden").get_name())
    }
}

impl DisplayKind {
    /// Opens this display, or the first that works, and tells which it was.
    pub(crate) fn open(self, request: Request) -> Result<(Self, Box<dyn Display>)> {
        let mut failures = Vec::new();
        for kind in self.candidates() {
            match kind.open_exactly(request) {
                Ok(display) => return Ok((kind, display)),
                Err(cause) => failures.push(format!("--display {kind}: {cause}")),
            }
        }
        if self == Self::Auto {
            failures.insert(0, "no display works (--display none runs without one)".into());
        }
        Err(Error::Display(failures.join("; ")))
    }

    fn candidates(self) -> Vec<Self> {
        // Somebody at a desktop, or far away, does not want the machine's own screen taken over.
        let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
        let away_from_console = ["SSH_CONNECTION", "DISPLAY", "WAYLAND_DISPLAY"].map(is_set);
        match self {
            Self::Auto if away_from_console.contains(&true) => vec![Self::Window, Self::Terminal],
            Self::Auto => vec![Self::Window, Self::Drm, Self::Fbdev, Self::Terminal],
            chosen => vec![chosen],
        }
    }

    fn open_exactly(self, request: Request) -> io::Result<Box<dyn Display>> {
        match self {
            Self::None => Ok(Box::new(offscreen::Offscreen::new(request))),
            #[cfg(feature = "sdl")]
            Self::Window => Ok(Box::new(window::Window::open(request)?)),
            #[cfg(all(feature = "console", target_os = "linux"))]
            Self::Drm => Ok(Box::new(console::Console::open(console::drm::open, request)?)),
            #[cfg(all(feature = "console", target_os = "linux"))]
            Self::Fbdev => Ok(Box::new(console::Console::open(console::fbdev::open, request)?)),
            #[cfg(feature = "terminal")]
            Self::Terminal => Ok(Box::new(terminal::Terminal::open(request)?)),
            missing => Err(io::Error::other(match missing {
                Self::Window => "build with `--features sdl`, or `--features sdl-bundled`",
                Self::Terminal => "build with `--features terminal`",
                _ if cfg!(target_os = "linux") => "build with `--features console`",
                _ => "only Linux has it",
            })),
        }
    }
}
