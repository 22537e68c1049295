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
pub use encoding::{Encoding, linear_from_srgb};
use encoding::{Light, expand};
pub use sampler::{Filter, Mipmap, Sampler, Wrap};
use shrink::Halver;
use tapestry::Weaver;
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
    #[cfg_attr(optimized, inline(always))]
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

    /// Builds the tapestries of an image, on this thread.
    ///
    /// `texels` holds rows from the top. Its length says whether a texel is grey, grey and alpha,
    /// RGB or RGBA: one to four bytes.
    pub fn new(
        width: u32,
        height: u32,
        texels: &[u8],
        encoding: Encoding,
        sampler: Sampler,
    ) -> Result<Self> {
        Self::reduced([width, height], texels, encoding, sampler, Self::MAX_SIDE)
    }

    /// Like [`Texture::new`], but leaves out the tapestries that have a side over `max_side`.
    ///
    /// Each one left out saves three quarters of the memory and over half of the time, and the picture
    /// changes only where it would have been read. A sampler that does not choose between
    /// tapestries keeps them all.
    pub fn reduced(
        size: [u32; 2],
        texels: &[u8],
        encoding: Encoding,
        sampler: Sampler,
        max_side: u32,
    ) -> Result<Self> {
        let [width, height] = size;
        if size.iter().any(|side| !(1..=Self::MAX_SIDE).contains(side)) {
            let limit = Self::MAX_SIDE;
            return Err(Error::Texture(format!("{width}x{height}, but sides are 1 to {limit}")));
        }
        if !(1..=4).any(|bytes| texels.len() == bytes * width as usize * height as usize) {
            return Err(Error::Texture(format!("{} bytes for {width}x{height}", texels.len())));
        }

        let longest = width.max(height);
        let last = sampler.mipmap.levels(longest.ilog2())[1];
        let sizes: Vec<_> =
            (0..=last).map(|level| size.map(|side| (side >> level).max(1))).collect();
        let left_out = match sampler.mipmap {
            Mipmap::Off | Mipmap::Fixed(_) => 0,
            Mipmap::Nearest | Mipmap::Linear => {
                (0..last).take_while(|level| longest >> level > max_side).count()
            }
        };
        let kept = &sizes[left_out..];
        let (tapestries, tile_count) = Tapestries::lay_out(kept.iter().copied());
        let mut tiles = bytemuck::zeroed_vec(tile_count);
        let weavers = tapestries.weavers(kept.len(), sampler.wrap, &mut tiles);
        weave(texels.chunks(texels.len() / height as usize), encoding, &sizes, weavers);
        Ok(Self::assemble(tapestries, tiles, kept.len(), encoding, sampler))
    }

    /// A texture of up to 16 given tapestries, of any sizes: each is its size and its texels.
    pub(crate) fn from_tapestries(
        images: &[([u32; 2], Vec<[u8; 4]>)],
        encoding: Encoding,
        sampler: Sampler,
    ) -> Self {
        let (tapestries, tile_count) = Tapestries::lay_out(images.iter().map(|&(size, _)| size));
        let mut tiles = bytemuck::zeroed_vec(tile_count);
        let weavers = tapestries.weavers(images.len(), sampler.wrap, &mut tiles);
        for (mut weaver, ([width, _], texels)) in weavers.into_iter().zip(images) {
            for row in texels.chunks(*width as usize) {
                weaver.push(|texels| texels.copy_from_slice(row));
            }
        }
        Self::assemble(tapestries, tiles, images.len(), encoding, sampler)
    }

    fn assemble(
        tapestries: Tapestries,
        tiles: Vec<Tile>,
        count: usize,
        encoding: Encoding,
        sampler: Sampler,
    ) -> Self {
        static GENERATIONS: AtomicU64 = AtomicU64::new(1);

        let header = TextureHeader {
            tapestries,
            generation: GENERATIONS.fetch_add(1, Ordering::Relaxed),
            size: tapestries.size(0),
            levels: sampler.mipmap.levels(count as u32 - 1),
            wrap: sampler.wrap.map(|wrap| wrap as u8),
            nearest: [sampler.magnify, sampler.minify]
                .map(|filter| (filter == Filter::Nearest).into()),
            trilinear: (sampler.mipmap == Mipmap::Linear).into(),
            padding: [0; 8],
        };
        Self { header, tiles, sampler, encoding }
    }

    /// The width and the height of the largest tapestry.
    pub fn size(&self) -> [u32; 2] {
        self.header.size
    }

    /// Whether any sample lies at the same place among both textures' tiles.
    pub(crate) fn is_laid_out_as(&self, other: &Self) -> bool {
        let layout = |it: &Self| TextureHeader { generation: 0, ..it.header };
        bytemuck::bytes_of(&layout(self)) == bytemuck::bytes_of(&layout(other))
    }

    /// How the texture is read.
    pub fn sampler(&self) -> Sampler {
        self.sampler
    }

    /// What the texels mean.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The size and the texels of each tapestry, largest first, as rows of RGBA from the top.
    pub fn tapestries(&self) -> impl Iterator<Item = ([u32; 2], Vec<u8>)> {
        let tapestries = &self.header.tapestries;
        (0..=self.header.levels[1] as usize)
            .map(|level| (tapestries.size(level), tapestries.unravel(level, &self.tiles)))
    }
}

/// Halves an image down through `sizes`, of which the weavers take the last.
fn weave<'a>(
    rows: impl Iterator<Item = &'a [u8]>,
    encoding: Encoding,
    sizes: &[[u32; 2]],
    weavers: Vec<Weaver>,
) {
    let mut halvers: Vec<_> = sizes.windows(2).map(|pair| Halver::new(pair[0])).collect();
    let mut weavers: Vec<_> =
        (weavers.len()..sizes.len()).map(|_| None).chain(weavers.into_iter().map(Some)).collect();
    let mut texels = vec![[0; 4]; sizes[0][0] as usize];
    let mut decoded = vec![Light::default(); texels.len()];
    for bytes in rows {
        let texels = match &mut weavers[0] {
            Some(weaver) => weaver.push(|texels| expand(bytes, texels)),
            None => {
                expand(bytes, &mut texels);
                &texels
            }
        };
        if !halvers.is_empty() {
            encoding.decode(texels, &mut decoded);
        }
        let mut row = &decoded[..];
        for (halver, weaver) in halvers.iter_mut().zip(&mut weavers[1..]) {
            let Some(halved) = halver.push(row) else { break };
            if let Some(weaver) = weaver {
                weaver.push(|texels| encoding.encode(halved, texels));
            }
            row = halved;
        }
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
