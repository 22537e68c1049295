//! Bilinear filters: of stored levels, of linear values, and of radiance.

use super::{
    addressing::Taps,
    levels::{Texels, WHOLE, pair},
    srgb,
};
use crate::simd::*;

/// How stored texels become linear values.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Decoding {
    Srgb,
    Linear,
    /// Three mantissas, and the exponent byte of the float that they are multiplied by.
    Radiance,
}

impl Decoding {
    pub fn new(srgb: u8) -> Self {
        if srgb != 0 { Self::Srgb } else { Self::Linear }
    }
}

/// Filters levels as they are stored.
#[inline(always)]
pub(super) fn bilinear<S: Simd>(simd: S, texels: Squares, taps: &Taps) -> Texels<S> {
    let Texels(mixed) = mix_stored(simd, texels, taps);
    Texels(each!(half in [0, 1] => scale(mixed[half], i16x32::splat(simd, Squares::TO_LEVELS))))
}

/// Filters to [fine](srgb::FINE_WHITE) linear values. sRGB texels are decoded first.
#[inline(always)]
pub(super) fn linear<S: Simd>(
    simd: S,
    texels: &[u32],
    taps: &Taps,
    decoding: Decoding,
) -> Texels<S> {
    if decoding == Decoding::Linear {
        let Texels(mixed) = mix_stored(simd, Squares::new(texels), taps);
        return Texels(each!(half in [0, 1] => -mixed[half]));
    }
    let square = square(simd, texels, taps);
    let [a, b, c, d] = each!(i in [0, 1, 2, 3] => srgb::decode(srgb::to_fine(square[i])));
    let weights: i32x16<S> = taps.weights.load(simd).bitcast();
    let [across, down] = each!(weight in [weights & 0xffff, weights >> 16] => pair(weight, weight));
    a.mix(b, across).mix(c.mix(d, across), down)
}

#[inline(always)]
pub(super) fn radiance<S: Simd>(simd: S, texels: &[u32], taps: &Taps) -> Triple<S> {
    let weights: i32x16<S> = taps.weights.load(simd).bitcast();
    let [right, down] = each!(weight in [weights & 0xffff, weights >> 16] => {
        weight.to_float::<f32x16<S>>() * (1.0 / WHOLE as f32)
    });
    let (left, up) = (1.0 - right, 1.0 - down);
    let shares = [left * up, right * up, left * down, right * down];
    let mut sum = splat_triple(simd, [0.0; 3]);
    let square = square(simd, texels, taps);
    for corner in 0..4 {
        let texel: i32x16<S> = square[corner].bitcast();
        let weight = (square[corner] >> 24 << 23).bitcast::<f32x16<S>>() * shares[corner];
        sum = each!(i in [0, 1, 2] => {
            (texel >> (8 * i as u32) & 255).to_float::<f32x16<S>>().fma(weight, sum[i])
        });
    }
    sum
}

/// Levels times -128.
#[inline(always)]
fn mix_stored<S: Simd>(simd: S, texels: Squares, taps: &Taps) -> Texels<S> {
    let weights = taps.weights.load(simd);
    let [top, bottom] = texels.mix_across(&taps.corners, ((weights & 0xffff) + 128) >> 8);
    let down: i32x16<S> = (weights >> 16).bitcast();
    Texels(top).mix(Texels(bottom), pair(down, down))
}

/// Each lane's four texels, in reading order.
#[inline(always)]
fn square<S: Simd>(simd: S, texels: &[u32], taps: &Taps) -> [u32x16<S>; 4] {
    // A tile's next row is eight texels on. Ending the second load there keeps it within the tile.
    let [a, b, ..] = load_quads(simd, texels, &taps.corners);
    let [.., c, d] = load_quads(simd, &texels[6..], &taps.corners);
    [a, b, c, d]
}
