//! The arithmetic of shading, on sixteen numbers or vectors at once.

use super::*;

/// Sixteen vectors in space, or sixteen colours.
pub(crate) type Triple<S> = [f32x16<S>; 3];

#[cfg_attr(optimized, inline(always))]
pub(crate) fn splat_triple<S: Simd>(simd: S, values: [f32; 3]) -> Triple<S> {
    each!(axis in [0, 1, 2] => f32x16::splat(simd, values[axis]))
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn load_triple<S: Simd>(simd: S, lines: &[Floats; 3]) -> Triple<S> {
    each!(axis in [0, 1, 2] => lines[axis].load(simd))
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn store_all<S: Simd, const N: usize>(lines: &mut [Floats; N], values: [f32x16<S>; N]) {
    for index in 0..N {
        lines[index].store(values[index]);
    }
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn dot<S: Simd>(a: Triple<S>, b: Triple<S>) -> f32x16<S> {
    a[0].fma(b[0], a[1].fma(b[1], a[2] * b[2]))
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn cross<S: Simd>(a: Triple<S>, b: Triple<S>) -> Triple<S> {
    each!((i, j) in [(1, 2), (2, 0), (0, 1)] => a[i].fms(b[j], a[j] * b[i]))
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn times<S: Simd>(vector: Triple<S>, factor: f32x16<S>) -> Triple<S> {
    each!(axis in [0, 1, 2] => vector[axis] * factor)
}

#[cfg_attr(optimized, inline(always))]
pub(crate) fn normalize<S: Simd>(vector: Triple<S>) -> Triple<S> {
    times(vector, 1.0 / dot(vector, vector).sqrt())
}

/// Into 0..=1, even from NaN.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn saturate<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    at_most(at_least(value, 0.0), 1.0)
}

/// A `fraction` of the way from one value to another.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn mix<S: Simd>(from: f32x16<S>, to: f32x16<S>, fraction: f32x16<S>) -> f32x16<S> {
    (to - from).fma(fraction, from)
}

/// `1 / √x` to 0.09%, which no 8-bit level shows. Unlike the approximate instructions it is the same
/// everywhere, and unlike the exact ones it does not queue for the divider.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn inverse_root<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    // Halving the exponent's bits makes a guess; a Newton step, with its error centred, refines it.
    let guess: f32x16<S> = (0x5f37_5a86 - (x.to_bits() >> 1)).bitcast();
    (x * guess).fma(guess * -0.500_44, 1.501_31) * guess
}

/// What gives a vector about unit length.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn per_length<S: Simd>(vector: Triple<S>) -> f32x16<S> {
    inverse_root(at_most(dot(vector, vector), f32::MAX))
}

/// A polynomial's value, given its coefficients from the highest power down.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn polynomial<S: Simd, const N: usize>(terms: [f32; N], x: f32x16<S>) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, terms[0]);
    for &term in &terms[1..] {
        sum = sum.fma(x, term);
    }
    sum
}
