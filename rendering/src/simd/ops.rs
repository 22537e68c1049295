//! Single operations that `fearless_simd` lacks.

#![allow(unsafe_code)]

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use bytemuck::must_cast;
use fearless_simd::Level;

use super::*;

/// A vector as the register or registers that hold it.
#[cfg(target_arch = "x86_64")]
#[cfg_attr(optimized, inline(always))]
pub(super) fn registers<S: Simd, R: bytemuck::Pod>(
    vector: impl Bytes<Bytes = fearless_simd::u8x64<S>>,
) -> R {
    must_cast(vector.to_bytes().to_array())
}

/// The inverse of [`registers`].
#[cfg(target_arch = "x86_64")]
#[cfg_attr(optimized, inline(always))]
pub(super) fn vector<S: Simd, V>(simd: S, registers: impl bytemuck::Pod) -> V
where
    V: Bytes<Bytes = fearless_simd::u8x64<S>>,
{
    V::from_bytes(fearless_simd::u8x64::load_array(simd, must_cast(registers)))
}

/// The larger of the two, and `floor` where either is NaN.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn at_least<S: Simd>(value: f32x16<S>, floor: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let floor = floor.simd_into(value.simd);
    // x86 defines its `max` that way, in one instruction.
    if cfg!(target_arch = "x86_64") {
        value.max(floor)
    } else {
        value.simd_gt(floor).select(value, floor)
    }
}

/// The smaller of the two, and `limit` where either is NaN.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn at_most<S: Simd>(value: f32x16<S>, limit: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let limit = limit.simd_into(value.simd);
    if cfg!(target_arch = "x86_64") {
        value.min(limit)
    } else {
        value.simd_lt(limit).select(value, limit)
    }
}

/// `value * fraction / 32768`, rounded. The two must not both be -32768.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn scale<S: Simd>(value: i16x32<S>, fraction: i16x32<S>) -> i16x32<S> {
    let simd = value.simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instruction exists.
        Level::Avx512(_) => unsafe {
            vector(simd, _mm512_mulhrs_epi16(registers(value), registers(fraction)))
        },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Level::Avx2(_) => unsafe {
            let (a, b): ([__m256i; 2], [__m256i; 2]) = (registers(value), registers(fraction));
            vector(simd, [_mm256_mulhrs_epi16(a[0], b[0]), _mm256_mulhrs_epi16(a[1], b[1])])
        },
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => {
            let [a, b]: [[int16x8_t; 4]; 2] = bytemuck::must_cast([*value, *fraction]);
            // SAFETY: as above.
            let product: [_; 4] = std::array::from_fn(|i| unsafe { vqrdmulhq_s16(a[i], b[i]) });
            i16x32::load_array(simd, bytemuck::must_cast(product))
        }
        _ => i16x32::from_fn(simd, |lane| {
            ((i32::from(value[lane]) * i32::from(fraction[lane]) + (1 << 14)) >> 15) as i16
        }),
    }
}

/// Reads a lane of a stored vector. Left to itself, the compiler would extract it from the register,
/// which is far slower.
#[cfg_attr(optimized, inline(always))]
pub(super) fn from_memory(lane: &u32) -> u32 {
    // SAFETY: it reads through a reference.
    unsafe { std::ptr::read_volatile(lane) }
}

/// Loads a line that is about to be stored again with some lanes changed.
#[cfg_attr(optimized, inline(always))]
pub(super) fn load_to_merge<S: Simd, V>(simd: S, line: &impl bytemuck::Pod) -> V
where
    V: Bytes<Bytes = fearless_simd::u8x64<S>>,
{
    match simd.level() {
        // The compiler would turn a plain load, a blend and a store into a masked store, which AMD's
        // processors before Zen 4 run as microcode, ten times slower.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => {
            let halves: &[__m256i; 2] = bytemuck::must_cast_ref(line);
            // SAFETY: it reads through a reference.
            vector(simd, each!(half in [0, 1] => unsafe { std::ptr::read_volatile(&halves[half]) }))
        }
        _ => {
            V::from_bytes(fearless_simd::u8x64::load_array_ref(simd, bytemuck::must_cast_ref(line)))
        }
    }
}

/// Writes the kept lanes at word `at` of `lines`, and anything in the rest of a vector's length.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn store_kept<S: Simd>(
    lines: &mut [Words],
    at: usize,
    values: u32x16<S>,
    kept: mask32x16<S>,
) {
    let words: &mut [u32] = &mut bytemuck::cast_slice_mut(lines)[at..at + LANES];
    match values.simd.level() {
        // Two stores are cheaper than joining the halves.
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => {
            let ((low, high), (in_low, in_high)) =
                (values.split(), values.simd.split_mask32x16(kept));
            let middle = (in_low.to_bitmask() as u8).count_ones() as usize;
            low.compress(in_low).store_slice(&mut words[..LANES / 2]);
            high.compress(in_high).store_slice(&mut words[middle..middle + LANES / 2]);
        }
        _ => values.compress(kept).store_slice(words),
    }
}

/// The smallest lane.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn smallest<S: Simd>(values: u16x8<S>) -> u16 {
    match values.simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: either level proves that the instruction exists.
        Level::Avx512(_) | Level::Avx2(_) => unsafe {
            _mm_cvtsi128_si32(_mm_minpos_epu16(values.into())) as u16
        },
        _ => values.reduce_min(),
    }
}

/// Eight values in both halves of a vector.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn widen_twice<S: Simd>(simd: S, values: &[i16; 8]) -> i32x16<S> {
    let (low, high) = i16x8::load_array_ref(simd, values).widen();
    let half = low.combine(high);
    half.combine(half)
}
