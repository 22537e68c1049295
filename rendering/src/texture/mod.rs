//! Textures, stored as tapestries of 8×8 tiles.

mod encoding;
mod sampler;
mod shrink;
mod tapestry;

use std::{
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

use bytemuck::{Pod, Zeroable};
pub use encoding::Encoding;
pub use sampler::{Filter, Mipmap, Sampler, Wrap};
use shrink::Image;
pub(crate) use tapestry::{SUBTEXELS, TILE_STEP, Tapestries, Tile};

use crate::{Error, Result};

/// An image with its halved copies (its *tapestries*), and the way to sample them.
pub struct Texture {
    pub(crate) header: TextureHeader,
    /// All tapestries, largest first.
    pub(crate) tiles: Vec<Tile>,
    sampler: Sampler,
    encoding: Encoding,
}

/// What an SPE must know of a texture before it fetches a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct TextureHeader {
    pub tapestries: Tapestries,
    /// Unique to these texels, and never zero, so that a tile cache cannot go stale.
    pub generation: u64,
    pub size: [u32; 2],
    /// The first and the last tapestry that the sampler may choose.
    pub levels: [u32; 2],
    wrap: [u8; 2],
    /// Whether the filter is [`Filter::Nearest`] when magnifying, and when minifying.
    pub nearest: [u8; 2],
    pub trilinear: u32,
    padding: [u32; 8],
}

impl TextureHeader {
    #[inline(always)]
    pub fn wrap(&self, axis: usize) -> Wrap {
        match self.wrap[axis] {
            wrap if wrap == Wrap::Repeat as u8 => Wrap::Repeat,
            wrap if wrap == Wrap::Clamp as u8 => Wrap::Clamp,
            _ => Wrap::Mirror,
        }
    }
}

impl Texture {
    /// The greatest width and height.
    pub const MAX_SIDE: u32 = 16384;

    /// Builds the tapestries of an image, on all cores. `texels` holds four bytes a texel, in rows
    /// from the top.
    pub fn new(
        width: u32,
        height: u32,
        texels: &[u8],
        encoding: Encoding,
        sampler: Sampler,
    ) -> Result<Self> {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);

        let size = [width, height];
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            let limit = Self::MAX_SIDE;
            return Err(Error::Texture(format!("{width}x{height}, but sides are 1 to {limit}")));
        }
        if texels.len() != 4 * width as usize * height as usize {
            return Err(Error::Texture(format!("{} bytes for {width}x{height}", texels.len())));
        }

        let smallest = width.max(height).ilog2();
        let levels = match sampler.mipmap {
            Mipmap::Off => [0, 0],
            Mipmap::Nearest | Mipmap::Linear => [0, smallest],
            Mipmap::Fixed(level) => [smallest.min(level.into()); 2],
        };
        let (tapestries, tile_count) = Tapestries::lay_out(size, levels[1]);
        let mut tiles = bytemuck::zeroed_vec(tile_count);
        let texels = texels.as_chunks().0;
        tapestries.weave(0, texels, sampler.wrap, &mut tiles);
        let mut larger: Option<Image> = None;
        for level in 1..=levels[1] as usize {
            let image = match larger {
                None => Image::halve(size, |index| encoding.decode(texels[index])),
                Some(larger) => Image::halve(larger.size, |index| larger.texels[index]),
            };
            tapestries.weave(level, &image.encode(encoding), sampler.wrap, &mut tiles);
            larger = Some(image);
        }

        let header = TextureHeader {
            tapestries,
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            size,
            levels,
            wrap: sampler.wrap.map(|wrap| wrap as u8),
            nearest: [sampler.magnify, sampler.minify]
                .map(|filter| (filter == Filter::Nearest).into()),
            trilinear: (sampler.mipmap == Mipmap::Linear).into(),
            padding: [0; 8],
        };
        Ok(Self { header, tiles, sampler, encoding })
    }

    /// The width and the height of the full-size image.
    pub fn size(&self) -> [u32; 2] {
        self.header.size
    }

    /// How the texture is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// What the texels mean.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The size and the texels of each tapestry, largest first, laid out as [`Texture::new`]
    /// takes them.
    pub fn tapestries(&self) -> impl Iterator<Item = ([u32; 2], Vec<u8>)> {
        let tapestries = &self.header.tapestries;
        (0..=self.header.levels[1] as usize)
            .map(|level| (tapestries.size(level), tapestries.unravel(level, &self.tiles)))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture")
            .field("size", &self.size())
            .field("sampler", &self.sampler)
            .finish()
    }
}
