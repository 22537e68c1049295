//! One picture file, filled a few frames at a time. A still is a reel of one frame.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use cerium::options::Size;
use cerium::output::Picture;
use rayon::prelude::*;

use super::{Format, format, gif};

/// Browsers slow a GIF down to a tenth of a second a frame if it asks for less than this.
const LEAST_GIF_DELAY: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct ReelOptions {
    pub format: Format,
    pub size: Size,
    pub background: [u8; 4],
    pub frames: usize,
    pub fps: f64,
}

pub struct Reel<'w> {
    options: ReelOptions,
    encoder: Encoder<'w>,
    written: usize,
}

enum Encoder<'w> {
    Raw(&'w mut dyn Write),
    /// Each frame is encoded as a file of its own.
    Plain(&'w mut dyn Write, fn(&Picture) -> Result<Vec<u8>>),
    AnimatedPng(png::Writer<&'w mut dyn Write>),
    Gif(::gif::Encoder<&'w mut dyn Write>),
}

impl ReelOptions {
    fn is_opaque(&self) -> bool {
        self.background[3] == u8::MAX
    }

    /// How long a frame shows, in whole ticks. Rounding does not add up from frame to frame.
    fn delay(&self, frame: usize, ticks_per_second: f64) -> f64 {
        let start = |frame| (frame as f64 * ticks_per_second / self.fps).round();
        start(frame + 1) - start(frame)
    }
}

impl<'w> Reel<'w> {
    pub fn new(options: ReelOptions, writer: &'w mut dyn Write) -> Result<Self> {
        let Size { width, height } = options.size;
        let encoder = match options.format {
            Format::Png if options.frames > 1 => {
                let mut encoder = png::Encoder::new(writer, width, height);
                encoder.set_color(match options.is_opaque() {
                    true => png::ColorType::Rgb,
                    false => png::ColorType::Rgba,
                });
                encoder.set_compression(png::Compression::Fast);
                encoder.set_filter(png::Filter::Paeth);
                encoder.set_animated(options.frames as u32, 0)?;
                Encoder::AnimatedPng(encoder.write_header().map_err(plain)?)
            }
            Format::Gif => {
                let encoder = ::gif::Encoder::new(writer, width as u16, height as u16, &[]);
                let mut encoder = encoder.map_err(plain)?;
                encoder.set_repeat(::gif::Repeat::Infinite).map_err(plain)?;
                Encoder::Gif(encoder)
            }
            Format::Png => Encoder::Plain(writer, |picture| Ok(picture.png())),
            Format::Jpeg => Encoder::Plain(writer, format::jpeg),
            Format::Webp => Encoder::Plain(writer, format::webp),
            Format::Raw => Encoder::Raw(writer),
        };
        Ok(Self { options, encoder, written: 0 })
    }

    /// Appends frames, doing in parallel what the format allows. `pixels` gives a frame's RGBA
    /// bytes, not premultiplied.
    pub fn extend<F: Sync>(&mut self, frames: &[F], pixels: fn(&F) -> Cow<[u8]>) -> Result<()> {
        let options = self.options;
        let frames: Vec<_> = frames.par_iter().map(pixels).collect();
        let pictures = frames.par_iter().map(|bytes| {
            Picture::new(options.size.into(), bytes.as_chunks().0, !options.is_opaque())
        });
        let numbers = self.written..self.written + frames.len();
        self.written = numbers.end;
        match &mut self.encoder {
            Encoder::Raw(writer) => frames.iter().try_for_each(|bytes| writer.write_all(bytes))?,
            Encoder::Plain(writer, encode) => {
                let encode = *encode;
                for bytes in pictures.map(|picture| encode(&picture)).collect::<Vec<_>>() {
                    writer.write_all(&bytes?)?;
                }
            }
            Encoder::AnimatedPng(writer) => {
                for (number, bytes) in
                    numbers.zip(pictures.map(|it| it.bytes()).collect::<Vec<_>>())
                {
                    writer.set_frame_delay(options.delay(number, 1000.0) as u16, 1000)?;
                    writer.write_image_data(&bytes).map_err(plain)?;
                }
            }
            Encoder::Gif(encoder) => {
                let [red, green, blue, _] = options.background;
                let background = options.is_opaque().then_some([red, green, blue]);
                let frames = pictures.map(|picture| gif::frame(&picture, background));
                for (number, mut frame) in numbers.zip(frames.collect::<Vec<_>>()) {
                    frame.delay = options.delay(number, 100.0).max(LEAST_GIF_DELAY) as u16;
                    encoder.write_lzw_pre_encoded_frame(&frame).map_err(plain)?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Raw(writer) | Encoder::Plain(writer, _) => Ok(writer.flush()?),
            Encoder::AnimatedPng(writer) => writer.finish().map_err(plain),
            Encoder::Gif(encoder) => Ok(encoder.into_inner().map_err(plain)?.flush()?),
        }
    }
}

/// These encoders' errors repeat their source's message, which would then be printed twice.
fn plain(error: impl std::error::Error) -> anyhow::Error {
    anyhow::anyhow!("{error}")
}
