//! From texture coordinates to the squares of texels that they fall in.
//!
//! The tapestry is chosen for each pixel as OpenGL chooses it, from exact derivatives.

use bytemuck::{Pod, Zeroable};

use super::{
    Fragment,
    fragments::Places,
    levels::{WHOLE, pair},
};
use crate::{
    Wrap,
    simd::*,
    texture::{SUBTEXELS, TILE_STEP, Tapestries, TextureHeader},
};

/// Where one fragment's samples lie.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Taps {
    /// The top left texel of each lane's square, counted from the texture's first.
    pub corners: Words,
    /// How far across and down the square each sample is, as a pair of fractions.
    pub weights: Words,
}

/// Which of the tapestries around the ideal one to read: what is added to the ideal level, in
/// 2⁻²⁴ths, before it is rounded down.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    Larger = 0,
    Nearest = 1 << 23,
    Smaller = (1 << 24) - 1,
}

const FLOAT_ONE: i32 = 127 << 23;
/// Adding this rounds a float to a whole number, and leaves that in its low 24 bits.
const ROUNDER: f32 = (1 << 23) as f32;

#[simd]
pub(super) fn address<S: Simd>(
    simd: S,
    header: &TextureHeader,
    fragments: &[Fragment],
    places: impl Places,
    choice: Choice,
    taps: &mut [Taps],
) {
    let Tapestries { size: [width, height], tile_strides, first_texel } = &header.tapestries;
    let tables = [width, height, tile_strides, first_texel];
    let within_tile: i16x32<S> = u32x16::splat(simd, 1 | 8 << 16).bitcast();
    for (index, (fragment, taps)) in fragments.iter().zip(taps).enumerate() {
        let place = places.of(index, fragment);
        let footprint = place.footprint.load(simd);
        let level = ((ideal_level(header, footprint) + choice as i32) >> 24).bitcast();
        let [width, height, strides, first_texel] = lookup_16_low(tables, level);
        let [x, y]: [i32x16<S>; 2] = each!((axis, side) in [(0, width), (1, height)] => {
            let side: f32x16<S> = side.bitcast();
            // The frame adds one texel, and a texel's centre takes half off.
            let wrapped = wrap(place.uv[axis].load(simd), header.wrap(axis));
            wrapped.fma(side, ROUNDER + SUBTEXELS / 2.0).bitcast()
        });

        let texel = pair(x >> 8 & 0xffff, y >> 8);
        let tile = divide_by_tile_step(texel);
        let strides: i16x32<S> = strides.bitcast();
        let corners = (tile.pairwise_dot_product(strides) << 6)
            + (texel - tile * TILE_STEP as i16).pairwise_dot_product(within_tile);
        let corners = corners.bitcast::<u32x16<S>>() + first_texel;
        // Other lanes hold what other surfaces left there, and would fetch tiles for nothing.
        taps.corners.store(fragment.mask(simd).select(corners, u32x16::splat(simd, 0)));

        let mut weights = (pair(x & 0xffff, y) & 255) << 7;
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

/// The ideal level times 2²⁴, within the sampler's range. A float's bits are its logarithm, exact
/// at powers of two and straight between them.
#[cfg_attr(optimized, inline(always))]
pub(super) fn ideal_level<S: Simd>(header: &TextureHeader, footprint: f32x16<S>) -> i32x16<S> {
    let [least, most] =
        each!(i in [0, 1] => f32::from_bits(FLOAT_ONE as u32 + (header.levels[i] << 24)));
    at_most(at_least(footprint, least), most).bitcast::<i32x16<S>>() - FLOAT_ONE
}

/// Brings a texture coordinate, even a NaN, into 0..=1.
#[cfg_attr(optimized, inline(always))]
fn wrap<S: Simd>(place: f32x16<S>, wrap: Wrap) -> f32x16<S> {
    match wrap {
        Wrap::Repeat => at_least(place - place.floor(), 0.0),
        Wrap::Clamp => saturate(place),
        Wrap::Mirror => at_least((place - (place * 0.5).round_ties_even() * 2.0).abs(), 0.0),
    }
}

/// Exact up to the largest texture's side.
#[cfg_attr(optimized, inline(always))]
fn divide_by_tile_step<S: Simd>(texel: i16x32<S>) -> i16x32<S> {
    // Three less makes rounding to the nearest round down.
    const RECIPROCAL: i16 = (32768 / TILE_STEP) as i16;
    scale(texel - 3, i16x32::splat(texel.simd, RECIPROCAL))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_texel_finds_its_tile() {
        for texel in 0..=crate::Texture::MAX_SIDE as i16 {
            let tile = divide_by_tile_step(i16x32::splat(fearless_simd::Fallback::new(), texel));
            assert_eq!(tile[0], texel / TILE_STEP as i16);
        }
    }
}
