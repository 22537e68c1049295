//! Reading a texture, in two halves: [`Sampling::request`] finds the texels and starts them on
//! their way, and [`Sampling::filter`] needs them. Other work in between hides the wait.

use cerium_taskmanager::spe_sim::{Ea, MemoryModel, Resident, Spe};

use super::{
    Coordinates, Fragment, MAX_FRAGMENTS, Rgba, Varyings,
    addressing::{Choice, Taps, address, ideal_level},
    filters::{Decoding, bilinear, linear, radiance},
    fragments::Places,
    levels::{Levels, Texels, WHOLE, pair},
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

/// Which channels are wanted. The others are left with any value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channels {
    All,
    Alpha,
}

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

    /// Sets `out` to the texels that were last requested.
    #[simd]
    pub fn filter<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        channels: Channels,
        out: &mut [Levels],
    ) {
        self.source.filter(simd, fragments, &mut self.taps[0], channels, out);
        if self.mixing {
            self.source.filter(simd, fragments, &mut self.taps[1], channels, self.smaller);
            for ((fragment, out), smaller) in fragments.iter().zip(out).zip(&*self.smaller) {
                let between = self.source.between(simd, &varyings.of(fragment).coordinates);
                out.store(out.load(simd).mix(smaller.load(simd), pair(between, between)));
            }
        }
    }

    /// Sets `out` to the texture's linear values, filtered as such.
    #[simd]
    pub fn sample<S: Simd>(
        &mut self,
        simd: S,
        decoding: Decoding,
        fragments: &[Fragment],
        places: &[Coordinates],
        out: &mut [Rgba],
    ) {
        self.request(simd, fragments, places);
        let (source, [larger, smaller]) = (&mut self.source, &mut *self.taps);
        for (index, (fragment, out)) in fragments.iter().zip(out).enumerate() {
            let between = source.between(simd, &places[index]);
            let mixing = self.mixing && (between.simd_ne(0) & fragment.mask(simd)).any_true();
            let (larger, smaller) = (&mut larger[index], &mut smaller[index]);
            if decoding == Decoding::Radiance {
                let mut light = radiance(simd, source.texels(simd, fragment, larger), larger);
                if mixing {
                    let other = radiance(simd, source.texels(simd, fragment, smaller), smaller);
                    let between = between.to_float::<f32x16<S>>() * (1.0 / WHOLE as f32);
                    light = each!(i in [0, 1, 2] => mix(light[i], other[i], between));
                }
                (0..3).for_each(
                    #[inline(always)]
                    |channel| out[channel].store(light[channel]),
                );
            } else {
                let mut fine =
                    linear(simd, source.texels(simd, fragment, larger), larger, decoding);
                if mixing {
                    let other =
                        linear(simd, source.texels(simd, fragment, smaller), smaller, decoding);
                    fine = fine.mix(other, pair(between, between));
                }
                store_all(out, fine.to_floats(1.0 / srgb::FINE_WHITE));
            }
        }
        if let Some(cache) = &mut source.cache {
            cache.report(source.spe);
        }
    }
}

impl Source<'_> {
    /// How far each lane is from the larger tapestry to the smaller, as a fraction.
    #[inline(always)]
    fn between<S: Simd>(&self, simd: S, place: &Coordinates) -> i32x16<S> {
        ideal_level(self.header, place.footprint.load(simd)) >> 9 & WHOLE
    }

    /// The texels that `taps` count from, after changing them to count in the cache if there is one.
    #[inline(always)]
    fn texels<S: Simd>(&mut self, simd: S, fragment: &Fragment, taps: &mut Taps) -> &[u32] {
        let Self { spe, header, tiles, cache } = self;
        let Some(cache) = cache else {
            return bytemuck::cast_slice(spe.borrow(*tiles).expect("there is no cache"));
        };
        cache.translate(simd, spe, header.generation, *tiles, fragment.lanes, &mut taps.corners);
        cache.texels()
    }

    /// Neighbouring pixels share cache lines, so a few rows of each step reach most of them.
    #[inline(always)]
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
        channels: Channels,
        out: &mut [Levels],
    ) {
        let work = taps[..fragments.len()].iter_mut().zip(out);
        if self.cache.is_some() {
            for ((taps, out), fragment) in work.zip(fragments) {
                let texels = Squares::new(self.texels(simd, fragment, taps));
                out.store(bilinear(simd, texels, taps));
            }
            return self.cache.iter_mut().for_each(|cache| cache.report(self.spe));
        }
        let texels = Squares::new(bytemuck::cast_slice(
            self.spe.borrow(self.tiles).expect("there is no cache"),
        ));
        if channels == Channels::All {
            for (taps, out) in work {
                out.store(bilinear(simd, texels, taps));
            }
        } else {
            for (taps, out) in work {
                out.store(Texels([bilinear(simd, texels, taps).0[1]; 2]));
            }
        }
    }
}
