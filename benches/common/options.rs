//! The options that both benchmarks take, and the way they start.

use std::fmt;
use std::process::ExitCode;
use std::str::FromStr;

use anyhow::{Context, Result};
use cerium::prelude::{Config, Frame, MemoryModel};
use cerium::rendering::SimdLevel;
use clap::{Args, Parser};

/// What Cerium draws on.
#[derive(Args, Clone, Copy)]
pub struct Machine {
    /// How many threads draw.
    #[arg(long, value_name = "N", default_value_t = Config::default().workers)]
    pub workers: usize,
    /// The instruction set: auto, avx512, avx2, neon or portable.
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    pub simd: SimdLevel,
    /// How tasks reach main memory: direct or cell.
    #[arg(long, value_name = "MODEL", default_value = "direct")]
    pub memory: MemoryModel,
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "--workers {} --simd {} --memory {}", self.workers, self.level(), self.memory)
    }
}

impl Machine {
    /// The instruction set, with `auto` resolved.
    pub fn level(&self) -> SimdLevel {
        if self.simd == SimdLevel::Auto { SimdLevel::available()[0] } else { self.simd }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Size(pub u32, pub u32);

impl Size {
    pub const FULL_HD: Self = Self(1920, 1080);
}

impl FromStr for Size {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once('x').context("expected WIDTHxHEIGHT")?;
        let size = Self(width.parse()?, height.parse()?);
        // A frame knows which sizes are allowed.
        Frame::new(size.0, size.1)?;
        Ok(size)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}x{}", self.0, self.1))
    }
}

/// Runs a benchmark, unless it was started by `cargo test`, which does not pass `--bench`.
pub fn start<Options: Parser>(run: fn(Options) -> Result<()>) -> ExitCode {
    let (marks, arguments): (Vec<_>, Vec<_>) =
        std::env::args_os().partition(|argument| argument == "--bench");
    if !marks.is_empty()
        && let Err(error) = run(Options::parse_from(arguments))
    {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
