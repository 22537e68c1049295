//! The command-line options that games share with the `cerium` command.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use clap::{Args, value_parser};

use crate::glam::Vec2;
use crate::rendering::{self, Frame, Renderer, SimdLevel};
use crate::taskmanager::{Config, MAX_WORKERS, MemoryModel, TaskManager};
use crate::{Error, Result};

/// What a picture is drawn on. None of it changes a byte of the result.
#[derive(Args, Clone, Copy, Debug)]
#[command(next_help_heading = "Machine", about = None)]
pub struct Machine {
    /// How tasks reach main memory: direct borrows it, and cell copies it by simulated DMA.
    #[arg(long, value_name = "MODEL", default_value = "direct")]
    pub memory: MemoryModel,
    /// The instruction set: auto, avx512, avx2, neon or portable.
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub simd: SimdLevel,
    /// How many texture tiles an SPE caches under `--memory cell`, from 1 to 128 (the default).
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=128))]
    #[arg(allow_negative_numbers = true)]
    pub tile_cache: Option<u8>,
}

impl Default for Machine {
    fn default() -> Self {
        Self { memory: MemoryModel::Direct, simd: SimdLevel::Auto, tile_cache: None }
    }
}

impl Machine {
    /// Starts the workers, and a renderer on them. It is for the `cerium` command.
    #[doc(hidden)]
    pub fn start(&self, workers: usize) -> Result<(Rc<TaskManager>, Renderer)> {
        self.start_with(workers, rendering::RendererOptions::default())
    }

    pub(crate) fn start_with(
        &self,
        workers: usize,
        mut options: rendering::RendererOptions,
    ) -> Result<(Rc<TaskManager>, Renderer)> {
        options.simd = self.simd;
        if let Some(tiles) = self.tile_cache {
            if self.memory != MemoryModel::Cell {
                return Err(Error::Option("--tile-cache needs --memory cell".into()));
            }
            options.tile_cache = tiles.into();
        }
        let manager = Rc::new(TaskManager::new(Config { workers, memory: self.memory })?);
        let renderer = Renderer::new(Rc::clone(&manager), options)?;
        Ok((manager, renderer))
    }
}

/// Parses the value of `--workers`. It is public for the `cerium` command.
#[doc(hidden)]
pub fn worker_count(text: &str) -> Result<usize> {
    let count = text.trim().parse().ok().filter(|count| (1..=MAX_WORKERS).contains(count));
    count.ok_or_else(|| Error::Option(format!("expected a count from 1 to {MAX_WORKERS}")))
}

/// The size of a frame, written as `1280x720`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Size {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl Size {
    /// A new RGBA frame of this size.
    pub fn frame(self) -> Result<Frame<'static>> {
        Ok(Frame::new(self.width, self.height)?)
    }

    /// The size of `frame`.
    pub fn of(frame: &Frame) -> Self {
        Self { width: frame.width(), height: frame.height() }
    }

    /// The width and the height, as a vector.
    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let most = Frame::MAX_SIDE;
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=most).contains(side));
        let size = text
            .split_once(['x', 'X', '×', ','])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }));
        size.ok_or_else(|| Error::Option(format!("expected WIDTHxHEIGHT, each from 1 to {most}")))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}
