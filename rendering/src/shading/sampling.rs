//! Reading a texture, in two halves: [`Sampling::request`] finds the texels and starts them on
//! their way, and [`Sampling::filter`] needs them. Other work in between hides the wait.

use cerium_taskmanager::spe_sim::{Ea, MemoryModel, Resident, Spe};

use super::{
    Coordinates, Fragment, MAX_FRAGMENTS, Rgba,
    addressing::{Choice, Taps, address, ideal_level},
    filters::Decoding,
    fragments::Places,
    levels::{Levels, WHOLE, pair},
    srgb,
    tile_cache::TileCache,
};
use crate::{
    Texture,
    pipeline::TaskResult,
    simd::*,
    texture::{TextureHeader, Tile},
};

/// A texture with fewer tiles than this stays in the processor's own cache.
const TILES_WORTH_PREFETCHING: usize = 2048;

pub(super) struct Sampling<'a> {
    source: Source<'a>,
    /// For the chosen tapestry, and for the next smaller one if `mixing`.
    taps: &'a mut [[Taps; MAX_FRAGMENTS]; 2],
    mixing: bool,
    smaller: &'a mut [Levels; MAX_FRAGMENTS],
}

/// Where the texels come from.
struct Source<'a> {
    spe: &'a Spe,
    header: &'a mut TextureHeader,
    tiles: Ea<'a, [Tile]>,
    /// Under the direct model the processor's own caches stand in for it.
    cache: Option<Resident<'a, TileCache>>,
}

impl<'a> Sampling<'a> {
    pub fn new(spe: &'a Spe, cached_tiles: usize) -> TaskResult<Self> {
        let cache = match spe.model() {
            MemoryModel::Direct => None,
            MemoryModel::Cell => Some(TileCache::of(spe, cached_tiles)?),
        };
        let source = Source { spe, header: spe.alloc_one()?, tiles: Ea::new(&[]), cache };
        Ok(Self { source, taps: spe.alloc_one()?, mixing: false, smaller: spe.alloc_one()? })
    }

    pub fn bind(&mut self, texture: Ea<'a, Texture>) {
        let Source { spe, header, tiles, .. } = &mut self.source;
        spe.get(
            std::slice::from_mut(*header),
            texture.field(|it| std::slice::from_ref(&it.header)),
        );
        *tiles = texture.field(|texture| &texture.tiles[..]);
    }

    #[simd]
    pub fn request<S: Simd>(&mut self, simd: S, fragments: &[Fragment], places: impl Places) {
        let trilinear = self.source.header.trilinear != 0;
        self.mixing = false;
        if trilinear {
            for (index, fragment) in fragments.iter().enumerate() {
                let minified = places.of(index, fragment).footprint.load(simd).simd_gt(1.0);
                self.mixing |= (minified & fragment.mask(simd)).any_true();
            }
        }
        let choices = [if trilinear { Choice::Larger } else { Choice::Nearest }, Choice::Smaller];
        for (choice, taps) in
            choices.into_iter().zip(&mut *self.taps).take(1 + usize::from(self.mixing))
        {
            address(simd, self.source.header, fragments, places, choice, taps);
            self.source.prefetch(&taps[..fragments.len()]);
        }
    }

    /// Requests texels at the same places as last time, from a texture that is laid out alike.
    #[simd]
    pub fn repeat<S: Simd>(&mut self, simd: S, fragments: &[Fragment], places: impl Places) {
        // The tile cache overwrites addresses with its own.
        if self.source.cache.is_some() {
            return self.request(simd, fragments, places);
        }
        for taps in &self.taps[..1 + usize::from(self.mixing)] {
            self.source.prefetch(&taps[..fragments.len()]);
        }
    }

    /// Sets `out` to the texels that were last requested.
    #[simd]
    pub fn filter<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        places: impl Places,
        decoding: Decoding,
        out: &mut [Levels],
    ) {
        self.source.filter(simd, fragments, &mut self.taps[0], decoding, out);
        if self.mixing {
            self.source.filter(simd, fragments, &mut self.taps[1], decoding, self.smaller);
            for (index, (fragment, out)) in fragments.iter().zip(out).enumerate() {
                let footprint = places.of(index, fragment).footprint.load(simd);
                let between = ideal_level(self.source.header, footprint) >> 9 & WHOLE;
                out.store(
                    out.load(simd).mix(self.smaller[index].load(simd), pair(between, between)),
                );
            }
        }
    }

    /// Sets `out` to the linear values of the texels that were last requested.
    #[simd]
    pub fn filter_linear<S: Simd>(
        &mut self,
        simd: S,
        decoding: Decoding,
        fragments: &[Fragment],
        places: &[Coordinates],
        out: &mut [Rgba],
    ) {
        // Fine values take half the room of floats, so they widen in place from the last.
        self.filter(simd, fragments, places, decoding, bytemuck::cast_slice_mut(out));
        for index in (0..fragments.len()).rev() {
            let fine = bytemuck::cast_slice::<_, Levels>(out)[index].load(simd);
            store_all(&mut out[index], fine.to_floats(1.0 / srgb::FINE_WHITE));
        }
    }
}

impl Source<'_> {
    /// Neighbouring pixels share cache lines, so a few rows of each step reach most of them.
    #[cfg_attr(optimized, inline(always))]
    fn prefetch(&self, taps: &[Taps]) {
        if self.cache.is_none() && self.tiles.len() >= TILES_WORTH_PREFETCHING {
            let texels: Ea<[u32]> = self.tiles.field(bytemuck::cast_slice);
            for taps in taps {
                for (lane, below) in [(0, 0), (10, 0), (3, 8), (13, 0), (6, 0), (15, 8)] {
                    self.spe.prefetch(texels.at(taps.corners.0[lane] as usize + below));
                }
            }
        }
    }

    #[simd]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        taps: &mut [Taps],
        decoding: Decoding,
        out: &mut [Levels],
    ) {
        let work = taps[..fragments.len()].iter_mut().zip(out);
        if let Some(cache) = &mut self.cache {
            for ((taps, out), fragment) in work.zip(fragments) {
                let (generation, lanes) = (self.header.generation, fragment.lanes);
                cache.translate(simd, self.spe, generation, self.tiles, lanes, &mut taps.corners);
                out.store(decoding.filter(simd, cache.texels(), taps));
            }
            return cache.report(self.spe);
        }
        let texels = bytemuck::cast_slice(self.spe.borrow(self.tiles).expect("there is no cache"));
        // Each decoding gets a loop of its own, with no choice left inside it.
        macro_rules! loops {
            ($($name:ident),+) => {
                match decoding {
                    $(Decoding::$name => for (taps, out) in work {
                        out.store(Decoding::$name.filter(simd, texels, taps));
                    })+
                }
            };
        }
        loops!(Levels, Alpha, Linear, Srgb);
    }
}
