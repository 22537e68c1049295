//! The sRGB curve, as polynomials. Every level comes back from linear light as itself.

use super::levels::{Texels, pair};
use crate::simd::*;

/// *Fine* values are levels times 128, so this is their 1.
pub(super) const FINE_WHITE: f32 = 255.0 * 128.0;

#[cfg_attr(optimized, inline(always))]
pub(super) fn to_fine<S: Simd>(rgba: u32x16<S>) -> Texels<S> {
    let Texels(levels) = Texels::unpack(rgba);
    Texels(each!(half in [0, 1] => levels[half] << 7))
}

/// From fine sRGB to fine linear values, to a tenth of a level. Alpha passes through.
#[cfg_attr(optimized, inline(always))]
pub(super) fn decode<S: Simd>(fine: Texels<S>) -> Texels<S> {
    // The curve is its straight toe, plus a quartic in the distance past the toe's end.
    const SLOPE: i32 = 2536;
    const TOE_END: i32 = 1328;
    let simd = fine.0[0].simd;
    let alpha = i32::from(i16::MAX);
    Texels(each!((half, high) in [(0, [SLOPE, TOE_END]), (1, [alpha; 2])] => {
        let [slope, toe_end]: [i16x32<S>; 2] = each!((i, low) in [(0, SLOPE), (1, TOE_END)] => {
            i32x16::splat(simd, low | high[i] << 16).bitcast()
        });
        let past = (fine.0[half] - toe_end).max(0);
        let squared = scale(past, past);
        let bend = scale(scale(past, i16x32::splat(simd, -3936)) + 16962, past) - 12403;
        scale(fine.0[half], slope) + scale(squared, bend) + squared
    }))
}

/// From linear light to a level from 0 to 255, to a third of one.
#[cfg_attr(optimized, inline(always))]
pub(super) fn encode<S: Simd>(linear: f32x16<S>) -> f32x16<S> {
    const IN_THE_ROOT: [f32; 5] = [-78.759_07, 214.936_66, -240.962_1, 369.221_83, -9.436_902];
    let linear = saturate(linear);
    let toe = linear * (12.92 * 255.0);
    linear.simd_le(0.003_130_8).select(toe, polynomial(IN_THE_ROOT, linear.sqrt()))
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn to_level<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    (value + 0.5).to_int()
}

/// From a frame's premultiplied bytes to premultiplied linear RGBA.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn from_bytes<S: Simd>(rgba: u32x16<S>) -> [f32x16<S>; 4] {
    if rgba.simd_ge(0xff00_0000).all_true() {
        let [r, g, b, _] = decode(to_fine(rgba)).to_floats(1.0 / FINE_WHITE);
        return [r, g, b, f32x16::splat(rgba.simd, 1.0)];
    }
    let [r, g, b, a] = Texels::unpack(rgba).to_floats(1.0);
    let to_straight = FINE_WHITE / at_least(a, 1.0);
    let [r, g, b] =
        each!(channel in [r, g, b] => to_level(at_most(channel * to_straight, FINE_WHITE)));
    let [r, g, b, _] = decode(Texels([pair(r, b), g.bitcast()])).to_floats(1.0 / FINE_WHITE);
    let a = a / 255.0;
    [r * a, g * a, b * a, a]
}

/// The inverse of [`from_bytes`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn to_bytes<S: Simd>([r, g, b, a]: [f32x16<S>; 4]) -> u32x16<S> {
    straight_to_bytes(straighten([r, g, b], a), saturate(a))
}

/// Takes alpha out of a premultiplied colour.
#[cfg_attr(optimized, inline(always))]
pub(super) fn straighten<S: Simd>(color: Triple<S>, alpha: f32x16<S>) -> Triple<S> {
    if alpha.simd_eq(1.0).all_true() { color } else { times(color, 1.0 / alpha) }
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn straight_to_bytes<S: Simd>(color: Triple<S>, alpha: f32x16<S>) -> u32x16<S> {
    let [r, g, b] = each!(channel in [0, 1, 2] => to_level(encode(color[channel]) * alpha));
    (r | g << 8 | b << 16 | to_level(alpha * 255.0) << 24).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::texture::encoding::TO_LINEAR;

    #[test]
    fn every_level_decodes_to_the_curve_and_comes_back() {
        let simd = fearless_simd::Fallback::new();
        for level in 0..=255 {
            let rgba = u32x16::splat(simd, u32::from_le_bytes([level, 255 - level, level, 255]));
            let linear = from_bytes(rgba);
            assert!((linear[0][0] - TO_LINEAR[usize::from(level)]).abs() < 6e-4, "level {level}");
            assert_eq!(to_bytes(linear)[0], rgba[0]);
        }
    }
}
