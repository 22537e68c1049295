use std::path::Path;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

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

/// Pixels as picture files hold them: RGB, or RGBA whose colours are not premultiplied.
#[derive(Clone, Debug)]
pub struct Picture {
    size: [u32; 2],
    has_alpha: bool,
    bytes: Vec<u8>,
}

impl Picture {
    /// Takes pixels such as [`Frame::straight_pixels`] gives, with or without their alpha.
    ///
    /// # Panics
    /// Unless there are as many pixels as the size says, and at least one.
    pub fn new(size: [u32; 2], pixels: &[[u8; 4]], has_alpha: bool) -> Self {
        assert!(
            !pixels.is_empty() && pixels.len() as u64 == u64::from(size[0]) * u64::from(size[1])
        );
        let bytes = if has_alpha {
            pixels.as_flattened().to_vec()
        } else {
            let rgb = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]);
            rgb.collect::<Vec<_>>().into_flattened()
        };
        Self { size, has_alpha, bytes }
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether a pixel is four bytes rather than three.
    pub fn has_alpha(&self) -> bool {
        self.has_alpha
    }

    /// The pixels, in rows from the top.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A PNG file of the picture.
    pub fn png(&self) -> Vec<u8> {
        let layout =
            if self.has_alpha { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
        let mut file = Vec::new();
        PngEncoder::new_with_quality(&mut file, CompressionType::Fast, FilterType::Paeth)
            .write_image(&self.bytes, self.size[0], self.size[1], layout)
            .expect("the size was checked, and memory takes every write");
        file
    }
}
