//! Reading a texture: choose a tapestry, find each lane's square of texels, and filter it.
//!
//! The tapestry is chosen for each pixel as OpenGL chooses it, from exact derivatives.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, MemoryModel, Resident, Spe};

use super::{
    Fragment, MAX_FRAGMENTS, Varyings,
    color::{Levels, Texels, WHOLE, pair, saturate},
    tile_cache::TileCache,
};
use crate::{
    Texture, Wrap,
    pipeline::TaskResult,
    simd::*,
    texture::{TILE_STEP, TextureHeader, Tile},
};

/// Which channels are wanted. The others are left with any value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channels {
    All,
    Alpha,
}

/// Where one fragment's samples lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Taps {
    /// The top left texel of each lane's square, counted from the texture's first.
    corners: Words,
    /// How far across and down the square each sample is, as a pair of fractions.
    weights: Words,
}

/// Which of the tapestries around the ideal one to read.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Nearest,
    Larger,
    Smaller,
}

pub(super) struct Sampling<'a> {
    spe: &'a Spe,
    header: &'a mut TextureHeader,
    tiles: Ea<'a, [Tile]>,
    /// Under the direct model the processor's own caches stand in for it.
    cache: Option<Resident<'a, TileCache>>,
    taps: &'a mut [Taps; MAX_FRAGMENTS],
    smaller: &'a mut [Levels; MAX_FRAGMENTS],
}

const FLOAT_ONE: i32 = 127 << 23;

impl<'a> Sampling<'a> {
    pub fn new(spe: &'a Spe, cached_tiles: usize) -> TaskResult<Self> {
        let cache = match spe.model() {
            MemoryModel::Direct => None,
            MemoryModel::Cell => Some(TileCache::of(spe, cached_tiles)?),
        };
        let (header, taps, smaller) = (spe.alloc_one()?, spe.alloc_one()?, spe.alloc_one()?);
        Ok(Self { spe, header, tiles: Ea::new(&[]), cache, taps, smaller })
    }

    pub fn bind(&mut self, texture: Ea<'a, Texture>) {
        let header = texture.field(|texture| std::slice::from_ref(&texture.header));
        self.spe.get(std::slice::from_mut(self.header), header);
        self.tiles = texture.field(|texture| &texture.tiles[..]);
    }

    #[simd]
    pub fn sample<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        channels: Channels,
        out: &mut [Levels],
    ) {
        let trilinear = self.header.trilinear != 0;
        self.address(
            simd,
            fragments,
            varyings,
            if trilinear { Choice::Larger } else { Choice::Nearest },
        );
        self.source().filter(simd, fragments, channels, out);
        let minified = |fragment: &Fragment| {
            let footprint = &varyings.of(fragment).footprint;
            footprint.load(simd).simd_gt(1.0).to_bitmask() as u16 & fragment.lanes != 0
        };
        if trilinear && fragments.iter().any(minified) {
            self.address(simd, fragments, varyings, Choice::Smaller);
            let Self { spe, header, tiles, cache, taps, smaller } = self;
            let mut source =
                Source { spe, header, tiles: *tiles, cache: cache.as_deref_mut(), taps };
            source.filter(simd, fragments, channels, *smaller);
            for ((fragment, out), smaller) in fragments.iter().zip(out).zip(&**smaller) {
                let between =
                    log_footprint(header, varyings.of(fragment).footprint.load(simd)) >> 9 & WHOLE;
                out.store(out.load(simd).mix(smaller.load(simd), pair(between, between)));
            }
        }
    }

    #[inline(always)]
    fn source(&mut self) -> Source<'_> {
        let Self { spe, header, tiles, cache, taps, .. } = self;
        Source { spe, header, tiles: *tiles, cache: cache.as_deref_mut(), taps }
    }

    #[simd]
    fn address<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        choice: Choice,
    ) {
        let header = *self.header;
        let tapestries = &header.tapestries;
        let per_texel = header.size.map(|side| 1.0 / side as f32);
        let rounding = match choice {
            Choice::Larger => 0,
            Choice::Nearest => 1 << 23,
            Choice::Smaller => (1 << 24) - 1,
        };
        for (fragment, taps) in fragments.iter().zip(&mut *self.taps) {
            let varying = varyings.of(fragment);
            let footprint = varying.footprint.load(simd);
            let level = ((log_footprint(&header, footprint) + rounding) >> 24).bitcast();
            // In 256ths of a texel. The frame adds one texel, and a texel's centre takes half off.
            let [x, y] = each!(axis in [0, 1] => {
                let side: f32x16<S> = lookup_16(&tapestries.size[axis], level).bitcast();
                let place = wrap(varying.uv[axis].load(simd) * per_texel[axis], header.wrap(axis));
                (place * side).fma(256.0, 128.5).to_int::<i32x16<S>>()
            });

            let texel = pair(x >> 8, y >> 8);
            let tile = divide_by_tile_step(texel);
            let within = texel - tile * TILE_STEP as i16;
            let across = lookup_16(&tapestries.tiles_across, level) << 16 | 1;
            let tile: u32x16<S> =
                tile.pairwise_dot_product(across.bitcast::<i16x32<S>>()).bitcast();
            let row_length: i16x32<S> = u32x16::splat(simd, 8 << 16 | 1).bitcast();
            let within: u32x16<S> = within.pairwise_dot_product(row_length).bitcast();
            let corners = (tile + lookup_16(&tapestries.first_tile, level)) << 6 | within;
            // Other lanes hold what other surfaces left there, and would fetch tiles for nothing.
            taps.corners.store(fragment.mask(simd).select(corners, u32x16::splat(simd, 0)));

            let mut weights = pair(x & 255, y & 255) << 7;
            if header.nearest != [0; 2] {
                let [magnify, minify] =
                    each!(i in [0, 1] => mask32x16::splat(simd, header.nearest[i] != 0));
                let nearest = footprint.simd_gt(1.0).select(minify, magnify);
                let snapped: i32x16<S> = (weights << 1 >> 15 & WHOLE as i16).bitcast();
                weights = nearest.select(snapped, weights.bitcast()).bitcast();
            }
            taps.weights.store(weights.bitcast());
        }
    }
}

/// The ideal level times 2²⁴, within the sampler's range. A float's bits are its logarithm, exact
/// at powers of two and straight between them.
#[inline(always)]
fn log_footprint<S: Simd>(header: &TextureHeader, footprint: f32x16<S>) -> i32x16<S> {
    let [least, most] =
        each!(i in [0, 1] => f32::from_bits(FLOAT_ONE as u32 + (header.levels[i] << 24)));
    at_most(at_least(footprint, least), most).bitcast::<i32x16<S>>() - FLOAT_ONE
}

/// Brings a texture coordinate, even a NaN, into 0..=1.
#[inline(always)]
fn wrap<S: Simd>(place: f32x16<S>, wrap: Wrap) -> f32x16<S> {
    match wrap {
        Wrap::Repeat => at_least(place - place.floor(), 0.0),
        Wrap::Clamp => saturate(place),
        Wrap::Mirror => at_least((place - (place * 0.5).round_ties_even() * 2.0).abs(), 0.0),
    }
}

/// Exact up to the largest texture's side.
#[inline(always)]
pub(super) fn divide_by_tile_step<S: Simd>(texel: i16x32<S>) -> i16x32<S> {
    // Three less makes rounding to the nearest round down.
    const RECIPROCAL: i16 = (32768 / TILE_STEP) as i16;
    scale(texel - 3, i16x32::splat(texel.simd, RECIPROCAL))
}

/// Where the texels of addressed fragments come from.
struct Source<'a> {
    spe: &'a Spe,
    header: &'a TextureHeader,
    tiles: Ea<'a, [Tile]>,
    cache: Option<&'a mut TileCache>,
    taps: &'a mut [Taps; MAX_FRAGMENTS],
}

impl Source<'_> {
    #[simd]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        channels: Channels,
        out: &mut [Levels],
    ) {
        let work = fragments.iter().zip(&mut *self.taps).zip(out);
        if let Some(cache) = &mut self.cache {
            for ((fragment, taps), out) in work {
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
        match channels {
            Channels::All => work.for_each(
                #[inline(always)]
                |((_, taps), out)| out.store(bilinear(simd, texels, taps)),
            ),
            Channels::Alpha => work.for_each(
                #[inline(always)]
                |((_, taps), out)| out.store(Texels([bilinear(simd, texels, taps).0[1]; 2])),
            ),
        }
    }
}

#[inline(always)]
fn bilinear<S: Simd>(simd: S, texels: Squares, taps: &Taps) -> Texels<S> {
    let squares = texels.load(simd, &taps.corners);
    let [top_left, top_right, bottom_left, bottom_right] =
        each!(i in [0, 1, 2, 3] => Texels::unpack(squares[i]));
    let weights: i32x16<S> = taps.weights.load(simd).bitcast();
    let (across, down) = (weights & 0xffff, weights >> 16);
    let (across, down) = (pair(across, across), pair(down, down));
    top_left.mix(top_right, across).mix(bottom_left.mix(bottom_right, across), down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_texel_finds_its_tile() {
        for texel in 0..=Texture::MAX_SIDE as i16 {
            let tile = divide_by_tile_step(i16x32::splat(fearless_simd::Fallback::new(), texel));
            assert_eq!(tile[0], texel / TILE_STEP as i16);
        }
    }
}
