//! Textures, stored as tapestries of 8×8 tiles.

pub(crate) mod encoding;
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
        let size = [width, height];
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            let limit = Self::MAX_SIDE;
            return Err(Error::Texture(format!("{width}x{height}, but sides are 1 to {limit}")));
        }
        if texels.len() != 4 * width as usize * height as usize {
            return Err(Error::Texture(format!("{} bytes for {width}x{height}", texels.len())));
        }

        let smallest = width.max(height).ilog2();
        let levels = sampler.mipmap.levels(smallest);
        let sizes = (0..=levels[1]).map(|level| size.map(|side| (side >> level).max(1)));
        let (tapestries, tile_count) = Tapestries::lay_out(sizes);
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

        Ok(Self::assemble(tapestries, tiles, levels, encoding, sampler))
    }

    /// A texture of up to 16 given tapestries, of any sizes: each is its size and its texels.
    #[allow(dead_code)]
    pub(crate) fn from_tapestries(
        images: &[([u32; 2], Vec<[u8; 4]>)],
        encoding: Encoding,
        sampler: Sampler,
    ) -> Self {
        let (tapestries, tile_count) = Tapestries::lay_out(images.iter().map(|&(size, _)| size));
        let mut tiles = bytemuck::zeroed_vec(tile_count);
        for (level, (_, texels)) in images.iter().enumerate() {
            tapestries.weave(level, texels, sampler.wrap, &mut tiles);
        }
        Self::assemble(
            tapestries,
            tiles,
            sampler.mipmap.levels(images.len() as u32 - 1),
            encoding,
            sampler,
        )
    }

    fn assemble(
        tapestries: Tapestries,
        tiles: Vec<Tile>,
        levels: [u32; 2],
        encoding: Encoding,
        sampler: Sampler,
    ) -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);

        let header = TextureHeader {
            tapestries,
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            size: tapestries.size(0),
            levels,
            wrap: sampler.wrap.map(|wrap| wrap as u8),
            nearest: [sampler.magnify, sampler.minify]
                .map(|filter| (filter == Filter::Nearest).into()),
            trilinear: (sampler.mipmap == Mipmap::Linear).into(),
            padding: [0; 8],
        };
        Self { header, tiles, sampler, encoding }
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
