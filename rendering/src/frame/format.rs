/// How a pixel's colour lies in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}
