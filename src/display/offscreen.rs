//! `--display none`, and the frames in memory that the window and the terminal copy from.

use std::io;

use super::{DEFAULT_SIZE, Display, Pace, Request};
use crate::input::Event;
use crate::options::Size;
use crate::rendering::Frame;

/// Frames that have been shown, kept to be drawn into again.
#[derive(Default)]
pub struct Spares(Vec<Frame<'static>>);

impl Spares {
    pub fn take(&mut self, size: Size) -> io::Result<Frame<'static>> {
        self.0.retain(|frame| Size::of(frame) == size);
        self.0.pop().map_or_else(|| size.frame().map_err(io::Error::other), Ok)
    }

    pub fn keep(&mut self, frame: Frame<'static>) {
        self.0.push(frame);
    }
}

pub struct Offscreen {
    size: Size,
    spares: Spares,
}

impl Offscreen {
    pub fn new(request: Request) -> Self {
        Self { size: request.size.unwrap_or(DEFAULT_SIZE), spares: Spares::default() }
    }
}

impl Display for Offscreen {
    fn size(&self) -> Size {
        self.size
    }

    fn pace(&self) -> Pace {
        Pace::Free
    }

    fn poll(&mut self, _: &mut Vec<Event>) -> io::Result<()> {
        Ok(())
    }

    fn lend(&mut self) -> io::Result<Option<Frame<'static>>> {
        self.spares.take(self.size).map(Some)
    }

    fn present(&mut self, frame: Frame<'static>) -> io::Result<()> {
        self.spares.keep(frame);
        Ok(())
    }
}
