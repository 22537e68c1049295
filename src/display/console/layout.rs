//! Where a screen's pixels lie in memory, and how their channels lie in each.

use std::io;
use std::ops::Range;

use crate::glam::Vec2;
use crate::options::Size;
use crate::rendering::PixelFormat;

/// The bits of a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encoding {
    pub bytes: usize,
    /// The lowest bit, and the number of bits, of red, green, blue and alpha.
    pub channels: [(u32, u32); 4],
}

impl Encoding {
    /// What every DRM driver offers.
    pub const XRGB8888: Self = Self { bytes: 4, channels: [(16, 8), (8, 8), (0, 8), (0, 0)] };

    /// The format in which the renderer writes such pixels itself, if it has one.
    pub fn format(self) -> Option<PixelFormat> {
        let [red, green, blue, _] = self.channels;
        Some(match (self.bytes, [red, green, blue]) {
            (4, [(0, 8), (8, 8), (16, 8)]) => PixelFormat::Rgba8,
            (4, [(16, 8), (8, 8), (0, 8)]) => PixelFormat::Bgra8,
            (3, [(0, 8), (8, 8), (16, 8)]) => PixelFormat::Rgb8,
            (3, [(16, 8), (8, 8), (0, 8)]) => PixelFormat::Bgr8,
            (2, [(11, 5), (5, 6), (0, 5)]) => PixelFormat::Rgb565,
            _ => return None,
        })
    }

    /// Encodes a row of RGBA pixels.
    pub fn pack(self, rgba: &[u8], row: &mut [u8]) {
        for (levels, pixel) in rgba.as_chunks::<4>().0.iter().zip(row.chunks_exact_mut(self.bytes))
        {
            let word =
                levels.iter().zip(self.channels).fold(0, |word, (&level, (offset, bits))| {
                    // Repeating the byte widens it exactly, for channels of more than 8 bits.
                    word | (u64::from(level) * 0x0101_0101) >> (32 - bits) << offset
                });
            pixel.copy_from_slice(&word.to_le_bytes()[..self.bytes]);
        }
    }
}

/// A picture in the middle of a screen.
#[derive(Clone, Copy)]
pub struct Viewport {
    pub screen: Size,
    pub picture: Size,
}

impl Viewport {
    /// The place in the picture's pixels that lies this far across and down the screen.
    pub fn locate(self, fractions: Vec2) -> Vec2 {
        let [screen, picture] = [self.screen, self.picture].map(Size::as_vec2);
        fractions * screen - ((screen - picture) / 2.0).floor()
    }
}

/// A rectangle of pixels in a buffer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The byte at which its top left pixel starts.
    pub start: usize,
    pub size: Size,
    /// The bytes from one row to the next, which may be more than a row needs.
    pub pitch: usize,
    pub encoding: Encoding,
}

impl Layout {
    pub fn row_bytes(self) -> usize {
        self.size.width as usize * self.encoding.bytes
    }

    /// From its first byte to its last.
    pub fn bytes(self) -> Range<usize> {
        self.start..self.start + (self.size.height as usize - 1) * self.pitch + self.row_bytes()
    }

    pub fn rows(self, buffer: &mut [u8]) -> impl Iterator<Item = &mut [u8]> {
        buffer[self.bytes()].chunks_mut(self.pitch).map(move |row| &mut row[..self.row_bytes()])
    }

    /// The same rectangle, moved right and down.
    pub fn shifted(self, x: u32, y: u32) -> Self {
        let start = self.start + y as usize * self.pitch + x as usize * self.encoding.bytes;
        Self { start, ..self }
    }

    /// The middle of the rectangle, or all of it if no size is asked for.
    pub fn centered(self, size: Option<Size>) -> io::Result<Self> {
        let (screen, size) = (self.size, size.unwrap_or(self.size));
        if size.width > screen.width || size.height > screen.height {
            return Err(io::Error::other(format!("--size {size} does not fit a {screen} screen")));
        }
        let [x, y] = [screen.width - size.width, screen.height - size.height].map(|gap| gap / 2);
        Ok(Self { size, ..self.shifted(x, y) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(bytes: usize, channels: [(u32, u32); 4], rgba: [u8; 4]) -> Vec<u8> {
        let mut pixel = vec![0; bytes];
        Encoding { bytes, channels }.pack(&rgba, &mut pixel);
        pixel
    }

    #[test]
    fn packs_the_layouts_that_the_renderer_lacks() {
        let orange = [255, 128, 0, 255];
        let argb1555 = [(10, 5), (5, 5), (0, 5), (15, 1)];
        assert_eq!(packed(2, argb1555, orange), 0xfe00_u16.to_le_bytes());
        let rgbx8888 = [(24, 8), (16, 8), (8, 8), (0, 0)];
        assert_eq!(packed(4, rgbx8888, orange), [0, 0, 128, 255]);
        let xrgb2101010 = [(20, 10), (10, 10), (0, 10), (0, 0)];
        assert_eq!(packed(4, xrgb2101010, orange), (1023_u32 << 20 | 514 << 10).to_le_bytes());
    }

    #[test]
    fn a_picture_is_centered_or_refused() {
        let size = |width, height| Size { width, height };
        let screen =
            Layout { start: 8, size: size(10, 7), pitch: 48, encoding: Encoding::XRGB8888 };
        assert_eq!(screen.centered(None).unwrap(), screen);
        assert_eq!(screen.centered(Some(size(4, 3))).unwrap().start, 8 + 2 * 48 + 3 * 4);
        assert!(screen.centered(Some(size(4, 8))).is_err());
    }
}
