//! Reading a texture, in two halves: [`Sampling::request`] finds the texels and starts them on
//! their way, and [`Sampling::filter`] needs them. Other work in between hides the wait.

use cerium_taskmanager::spe_sim::{Ea, MemoryModel, Resident, Spe};

use super::{
    Fragment, MAX_FRAGMENTS, Varyings,
    addressing::{Choice, Taps, address, ideal_level},
    color::{Levels, Texels, WHOLE, pair},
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
    pub fn request<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        let trilinear = self.source.header.trilinear != 0;
        self.mixing = false;
        if trilinear {
            for fragment in fragments {
                let minified = varyings.of(fragment).footprint.load(simd).simd_gt(1.0);
                self.mixing |= (minified & fragment.mask(simd)).any_true();
            }
        }
        let choices = [if trilinear { Choice::Larger } else { Choice::Nearest }, Choice::Smaller];
        for (choice, taps) in
            choices.into_iter().zip(&mut *self.taps).take(1 + usize::from(self.mixing))
        {
            address(simd, self.source.header, fragments, varyings, choice, taps);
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
                let level =
                    ideal_level(self.source.header, varyings.of(fragment).footprint.load(simd));
                let between = level >> 9 & WHOLE;
                out.store(out.load(simd).mix(smaller.load(simd), pair(between, between)));
            }
        }
    }
}

impl Source<'_> {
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
        if let Some(cache) = &mut self.cache {
            for ((taps, out), fragment) in work.zip(fragments) {
                cache.translate(
                    simd,
                    self.spe,
                    self.header.generation,
                    self.tiles,
                    fragment.lanes,
                    &mut taps.corners,
                );
                out.store(bilinear(simd, Squares::new(cache.texels()), taps));
            }
            return cache.report(self.spe);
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

#[inline(always)]
fn bilinear<S: Simd>(simd: S, texels: Squares, taps: &Taps) -> Texels<S> {
    let weights = taps.weights.load(simd);
    let [top, bottom] = texels.mix_across(&taps.corners, ((weights & 0xffff) + 128) >> 8);
    let down: i32x16<S> = (weights >> 16).bitcast();
    let Texels(mixed) = Texels(top).mix(Texels(bottom), pair(down, down));
    Texels(each!(half in [0, 1] => scale(mixed[half], i16x32::splat(simd, Squares::TO_LEVELS))))
}
