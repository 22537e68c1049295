//! The layouts of a pixel.

/// How a pixel's colour lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// The bytes red, green, blue, alpha.
    Rgba8,
    /// The bytes blue, green, red, alpha.
    Bgra8,
    /// The bytes red, green, blue.
    Rgb8,
    /// The bytes blue, green, red.
    Bgr8,
    /// A little-endian word with five bits of red at the top, six of green and five of blue.
    Rgb565,
}

impl PixelFormat {
    /// The size of one pixel.
    pub fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Rgba8 | Self::Bgra8 => 4,
            Self::Rgb8 | Self::Bgr8 => 3,
            Self::Rgb565 => 2,
        }
    }

    /// Reads one pixel.
    pub(super) fn to_rgba(self, pixel: &[u8]) -> [u8; 4] {
        let alpha = pixel.get(3).copied().unwrap_or(u8::MAX);
        match self {
            Self::Rgba8 | Self::Rgb8 => [pixel[0], pixel[1], pixel[2], alpha],
            Self::Bgra8 | Self::Bgr8 => [pixel[2], pixel[1], pixel[0], alpha],
            Self::Rgb565 => {
                let word = u16::from_le_bytes([pixel[0], pixel[1]]);
                let level = |shift: u16, most: u16| ((word >> shift & most) * 255 / most) as u8;
                [level(11, 31), level(5, 63), level(0, 31), alpha]
            }
        }
    }
}
