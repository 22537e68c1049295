//! Frames as PNG files.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use png::{ColorType, Compression, Filter};

use super::OutputFile;
use crate::Result;
use crate::rendering::{self, Frame};

/// Writes the frame's colours to a [PNG file](encode_png), whole or not at all.
pub fn save_png(frame: &Frame, path: impl AsRef<Path>) -> Result<()> {
    if frame.pixels().is_empty() {
        return Err(rendering::Error::Frame("it has no colours to save".into()).into());
    }
    OutputFile::new(path)?.write(&encode_png(frame))
}

/// A PNG file of the frame's colours, with alpha only if some pixel needs it.
///
/// # Panics
/// If the frame has no colours.
pub fn encode_png(frame: &Frame) -> Vec<u8> {
    let bytes = frame.straight_pixels();
    let (pixels, _) = bytes.as_chunks::<4>();
    let has_alpha = pixels.iter().any(|pixel| pixel[3] != u8::MAX);
    Picture::new([frame.width(), frame.height()], pixels, has_alpha).png()
}

/// Pixels on their way into a picture file, whose colours are not premultiplied.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    size: [u32; 2],
    pixels: &'a [[u8; 4]],
    has_alpha: bool,
}

impl<'a> Picture<'a> {
    /// Takes pixels such as [`Frame::straight_pixels`] gives, and whether a file keeps their alpha.
    ///
    /// # Panics
    /// Unless there are as many pixels as the size says, and at least one.
    pub fn new(size: [u32; 2], pixels: &'a [[u8; 4]], has_alpha: bool) -> Self {
        assert!(
            !pixels.is_empty() && pixels.len() as u64 == u64::from(size[0]) * u64::from(size[1])
        );
        Self { size, pixels, has_alpha }
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether a file keeps the pixels' alpha.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// RGBA, in rows from the top.
    pub fn pixels(&self) -> &'a [[u8; 4]] {
        self.pixels
    }

    /// The pixels as a file holds them: RGBA or RGB.
    pub fn bytes(&self) -> Cow<'a, [u8]> {
        if self.has_alpha {
            return self.pixels.as_flattened().into();
        }
        let rgb = self.pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        rgb.collect::<Vec<_>>().into_flattened().into()
    }

    /// A PNG file of the picture, compressed for speed.
    pub fn png(&self) -> Vec<u8> {
        const CHUNK_SIZE: usize = 1 << 16;
        let ([width, height], mut file) = (self.size, Vec::new());
        let mut encode = || -> io::Result<()> {
            let mut encoder = png::Encoder::new(&mut file, width, height);
            encoder.set_color(if self.has_alpha { ColorType::Rgba } else { ColorType::Rgb });
            encoder.set_compression(Compression::Fast);
            encoder.set_filter(Filter::Paeth);
            let mut writer = encoder.write_header()?;
            let mut stream = writer.stream_writer_with_size(CHUNK_SIZE)?;
            // A row at a time, so that dropping alpha takes no second copy of the picture.
            for pixels in self.pixels.chunks(width as usize) {
                stream.write_all(&Self { size: [width, 1], pixels, ..*self }.bytes())?;
            }
            stream.finish()?;
            Ok(writer.finish()?)
        };
        encode().expect("the size was checked, and memory takes every write");
        file
    }
}
