//! How a texture is read.

/// How a texture is filtered and repeated. The default is trilinear, repeating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The filter where a texel is larger than a pixel.
    pub magnify: Filter,
    /// The filter within a tapestry where a texel is smaller than a pixel.
    pub minify: Filter,
    /// Which tapestries are read.
    pub mipmap: Mipmap,
    /// What lies outside 0 to 1, across and down.
    pub wrap: [Wrap; 2],
}

/// How the texels around a point are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The nearest one.
    Nearest,
    /// The four nearest, weighted by distance.
    #[default]
    Linear,
}

/// How a tapestry (a mip level) is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mipmap {
    /// Always the full-size one. No others are built.
    Off,
    /// The one whose texels are nearest to a pixel in size.
    Nearest,
    /// A blend of the two nearest.
    #[default]
    Linear,
    /// Always the one that is halved this many times, or else the smallest.
    Fixed(u8),
}

impl Mipmap {
    /// The first and the last tapestry that may be chosen, of those up to `smallest`.
    pub(super) fn levels(self, smallest: u32) -> [u32; 2] {
        match self {
            Self::Off => [0, 0],
            Self::Nearest | Self::Linear => [0, smallest],
            Self::Fixed(level) => [smallest.min(level.into()); 2],
        }
    }
}

/// What a texture coordinate outside 0 to 1 means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image repeats.
    #[default]
    Repeat,
    /// The edge's texels go on for ever.
    Clamp,
    /// The image repeats, every other copy mirrored.
    Mirror,
}
