//! Light of any brightness in four bytes: a colour, and the logarithm of what it is multiplied by.
//!
//! The logarithm rises in steps so small that it can be filtered like the colour, by the same 8-bit
//! code as any texture. A float's bits serve as the logarithm, so decoding takes one conversion.

use glam::Vec3;

use crate::simd::*;

/// The bits of the least multiplier, and what each level adds: eight to a doubling, for 32 of them.
const LEAST: u32 = (127 - 12) << 23;
const STEP: u32 = 1 << 20;

pub(super) fn encode(light: &Vec3) -> [u8; 4] {
    let level = light.max_element().to_bits().saturating_sub(LEAST).div_ceil(STEP).min(255);
    let [r, g, b] = (*light / f32::from_bits(LEAST + level * STEP) * 255.0 + 0.5).to_array();
    [r as u8, g as u8, b as u8, level as u8]
}

/// From channels that were filtered, and run from 0 to 1, to light times `factor`.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn decode<S: Simd>([r, g, b, level]: [f32x16<S>; 4], factor: f32) -> Triple<S> {
    let bits: i32x16<S> = level.fma((255 * STEP) as f32, LEAST as f32).to_int();
    times([r, g, b], bits.bitcast::<f32x16<S>>() * factor)
}
