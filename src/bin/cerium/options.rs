//! The options that `render` and `bench` share.

use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use cerium::rendering::{self, Frame, Renderer, SimdLevel};
use cerium::taskmanager::{Config, MAX_WORKERS, MemoryModel, TaskManager};
use clap::{Args, ValueEnum, value_parser};

/// What the picture looks like.
#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct Look {
    /// The frame's size in pixels.
    #[arg(long, value_name = "WxH", default_value = "1280x720")]
    pub size: Size,
    /// The colour behind the model.
    #[arg(long, value_name = "#RRGGBB", default_value = "#203040", value_parser = color)]
    pub background: [u8; 4],
    /// The light that reaches every surface, from 0 to 1.
    #[arg(long, value_name = "LEVEL", default_value_t = 0.25, value_parser = fraction)]
    #[arg(allow_negative_numbers = true)]
    pub ambient: f32,
    /// The lighting model.
    #[arg(long, default_value = "lambert", value_parser = ["lambert"])]
    shading: String,
    /// Anti-aliasing.
    #[arg(long, default_value = "off", value_parser = ["off"])]
    aa: String,
    /// Shadows.
    #[arg(long, default_value = "off", value_parser = ["off"])]
    shadows: String,
    /// Draws every texture from this tapestry: 0 is the full image, and each level halves it.
    #[arg(long, value_name = "LEVEL", value_parser = value_parser!(u8).range(0..=14))]
    #[arg(allow_negative_numbers = true)]
    pub tapestry: Option<u8>,
}

/// What the picture is drawn on. None of it changes a byte of the result.
#[derive(Args)]
#[command(next_help_heading = "Machine")]
pub struct Machine {
    /// How tasks reach main memory.
    #[arg(long, value_name = "MODEL", default_value = "direct")]
    pub memory: Memory,
    /// The instruction set: auto, avx512, avx2, neon or portable.
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub simd: SimdLevel,
    /// How many texture tiles an SPE caches under `--memory cell`, from 1 to 128 [default: 128].
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=128))]
    #[arg(allow_negative_numbers = true)]
    tile_cache: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Memory {
    /// Borrow it, through the processor's caches.
    Direct,
    /// Copy it by simulated DMA, under the Cell's rules, and count everything.
    Cell,
}

impl Machine {
    /// Starts the workers, and a renderer on them.
    pub fn start(&self, workers: usize) -> Result<(Rc<TaskManager>, Renderer)> {
        let memory = match self.memory {
            Memory::Direct => MemoryModel::Direct,
            Memory::Cell => MemoryModel::Cell,
        };
        let mut options = rendering::Options { simd: self.simd, ..Default::default() };
        if let Some(tiles) = self.tile_cache {
            ensure!(self.memory == Memory::Cell, "--tile-cache needs --memory cell");
            options.tile_cache = tiles.into();
        }
        let manager = Rc::new(TaskManager::new(Config { workers, memory })?);
        let renderer = Renderer::new(Rc::clone(&manager), options)?;
        Ok((manager, renderer))
    }
}

/// The cores that this process may use.
pub fn cores() -> usize {
    Config::default().workers
}

/// Makes loading, too, keep to this many threads.
pub fn limit_loading_threads(workers: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.min(cores()));
    pool.build_global().context("cannot start the threads that load models")
}

/// Parses a number of workers.
pub fn worker_count(text: &str) -> Result<usize> {
    let count = text.trim().parse().ok().filter(|count| (1..=MAX_WORKERS).contains(count));
    count.with_context(|| format!("expected a count from 1 to {MAX_WORKERS}"))
}

#[derive(Clone, Copy, serde::Serialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub fn frame(self) -> Result<Frame<'static>> {
        Ok(Frame::new(self.width, self.height)?)
    }
}

impl FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let most = Frame::MAX_SIDE;
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=most).contains(side));
        let size = text
            .split_once(['x', 'X', '×', ','])
            .and_then(|(width, height)| Some(Self { width: side(width)?, height: side(height)? }));
        size.with_context(|| format!("expected WIDTHxHEIGHT, each from 1 to {most}"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width, self.height)
    }
}

/// The `#` may be left out, since a shell takes it for a comment.
fn color(text: &str) -> Result<[u8; 4]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    ensure!(is_hex, "expected six hexadecimal digits, such as '#203040'");
    Ok((u32::from_str_radix(digits, 16)? << 8 | 0xff).to_be_bytes())
}

fn fraction(text: &str) -> Result<f32> {
    let fraction = text.parse().ok().filter(|fraction| (0.0..=1.0).contains(fraction));
    fraction.context("expected a number from 0 to 1")
}
