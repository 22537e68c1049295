//! Bilinear filters: of stored levels, and of linear values.

use super::{
    addressing::Taps,
    levels::{Texels, pair},
    srgb,
};
use crate::simd::*;

/// What a filter makes of stored texels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decoding {
    /// Levels, mixed as they are stored.
    Levels,
    /// Likewise, but the other channels are left with any value.
    Alpha,
    /// [Fine](srgb::FINE_WHITE) values.
    Linear,
    /// Likewise, but each texel is taken to linear light first.
    Srgb,
}

impl Decoding {
    /// What gives a texture's linear values.
    pub fn new(srgb: u8) -> Self {
        if srgb != 0 { Self::Srgb } else { Self::Linear }
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn filter<S: Simd>(self, simd: S, texels: &[u32], taps: &Taps) -> Texels<S> {
        if self == Self::Srgb {
            return mix_decoded(simd, texels, taps);
        }
        let Texels(mixed) = mix_stored(simd, Squares::new(texels), taps);
        let to_levels = i16x32::splat(simd, Squares::TO_LEVELS);
        Texels(match self {
            Self::Levels => each!(half in [0, 1] => scale(mixed[half], to_levels)),
            Self::Alpha => [scale(mixed[1], to_levels); 2],
            _ => each!(half in [0, 1] => -mixed[half]),
        })
    }
}

#[cfg_attr(optimized, inline(always))]
fn mix_decoded<S: Simd>(simd: S, texels: &[u32], taps: &Taps) -> Texels<S> {
    let square = square(simd, texels, taps);
    let [a, b, c, d] = each!(i in [0, 1, 2, 3] => srgb::decode(srgb::to_fine(square[i])));
    let weights: i32x16<S> = taps.weights.load(simd).bitcast();
    let [across, down] = each!(weight in [weights & 0xffff, weights >> 16] => pair(weight, weight));
    a.mix(b, across).mix(c.mix(d, across), down)
}

/// Levels times -128.
#[cfg_attr(optimized, inline(always))]
fn mix_stored<S: Simd>(simd: S, texels: Squares, taps: &Taps) -> Texels<S> {
    let weights = taps.weights.load(simd);
    let [top, bottom] = texels.mix_across(&taps.corners, ((weights & 0xffff) + 128) >> 8);
    let down: i32x16<S> = (weights >> 16).bitcast();
    Texels(top).mix(Texels(bottom), pair(down, down))
}

/// Each lane's four texels, in reading order.
#[cfg_attr(optimized, inline(always))]
fn square<S: Simd>(simd: S, texels: &[u32], taps: &Taps) -> [u32x16<S>; 4] {
    // A tile's next row is eight texels on. Ending the second load there keeps it within the tile.
    let [[a, b, ..], [.., c, d]] = load_quads(simd, texels, &taps.corners, 6);
    [a, b, c, d]
}
