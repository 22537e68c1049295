//! The operations that `fearless_simd` lacks. Only this module and `squares` name an instruction.
//!
//! Each function ends with its definition in plain Rust; what comes before is a faster way to the
//! same bits. The level is a constant in every kernel, so the `match` costs nothing.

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
#[inline(always)]
pub(super) fn registers<S: Simd, R: bytemuck::Pod>(
    vector: impl Bytes<Bytes = fearless_simd::u8x64<S>>,
) -> R {
    must_cast(vector.to_bytes().to_array())
}

/// The inverse of [`registers`].
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn vector<S: Simd, V>(simd: S, registers: impl bytemuck::Pod) -> V
where
    V: Bytes<Bytes = fearless_simd::u8x64<S>>,
{
    V::from_bytes(fearless_simd::u8x64::load_array(simd, must_cast(registers)))
}

/// The larger of the two, and `floor` where either is NaN.
#[inline(always)]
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
#[inline(always)]
pub(crate) fn at_most<S: Simd>(value: f32x16<S>, limit: impl SimdInto<f32x16<S>, S>) -> f32x16<S> {
    let limit = limit.simd_into(value.simd);
    if cfg!(target_arch = "x86_64") {
        value.min(limit)
    } else {
        value.simd_lt(limit).select(value, limit)
    }
}

/// `value * fraction / 32768`, rounded. The two must not both be -32768.
#[inline(always)]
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

/// `table[index % 16]` in each lane, for each table.
#[inline(always)]
pub(crate) fn lookup_16<S: Simd, const N: usize>(
    tables: [&Words; N],
    index: u32x16<S>,
) -> [u32x16<S>; N] {
    let (simd, mut found) = (index.simd, [index; N]);
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instruction exists.
        Level::Avx512(_) => unsafe {
            for (found, table) in found.iter_mut().zip(tables) {
                *found =
                    vector(simd, _mm512_permutexvar_epi32(registers(index), must_cast(*table)));
            }
        },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above. One permute reaches eight entries, which is usually enough.
        Level::Avx2(_) if (index & 8).simd_eq(0).all_true() => unsafe {
            let index: [__m256i; 2] = registers(index);
            for (found, table) in found.iter_mut().zip(tables) {
                let [first_eight, _]: [__m256i; 2] = must_cast(*table);
                *found = vector(
                    simd,
                    each!(half in [0, 1] => _mm256_permutevar8x32_epi32(first_eight, index[half])),
                );
            }
        },
        _ => {
            for (found, table) in found.iter_mut().zip(tables) {
                *found = lookup(&table.0, index);
            }
        }
    }
    found
}

/// `table[index % N]` in each lane.
#[inline(always)]
fn lookup<S: Simd, const N: usize>(table: &[u32; N], index: u32x16<S>) -> u32x16<S> {
    let (simd, index) = (index.simd, index & (N as u32 - 1));
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instruction exists, and every index is below `N`.
        Level::Avx2(_) => unsafe {
            let index: [__m256i; 2] = registers(index);
            vector(
                simd,
                each!(half in [0, 1] => _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), index[half])),
            )
        },
        _ => u32x16::from_fn(simd, |lane| table[index[lane] as usize % N]),
    }
}

/// `table[index % 64]` in each lane.
#[inline(always)]
pub(crate) fn lookup_64<S: Simd>(table: &[Words; 4], index: u32x16<S>) -> u32x16<S> {
    let simd = index.simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx512(_) => unsafe {
            let ([a, b, c, d], index): ([__m512i; 4], _) = (must_cast(*table), registers(index));
            let in_high = _mm512_test_epi32_mask(index, _mm512_set1_epi32(32));
            let low = _mm512_permutex2var_epi32(a, index, b);
            let high = _mm512_permutex2var_epi32(c, index, d);
            vector(simd, _mm512_mask_blend_epi32(in_high, low, high))
        },
        _ => lookup::<S, 64>(bytemuck::cast_ref(table), index),
    }
}

/// Writes the kept lanes at word `at` of `lines`, and anything in the rest of a vector's length.
#[inline(always)]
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

/// Turns 16 records of 8 words, two to a vector, into 8 vectors of one field each.
#[inline(always)]
pub(crate) fn to_fields<S: Simd>(mut vectors: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    let simd = vectors[0].simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx2(_) => unsafe {
            let pairs: [[__m256i; 2]; 8] =
                each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => registers(vectors[i]));
            let [low, high]: [[__m256i; 8]; 2] = must_cast(pairs);
            let (low, high) = (transpose_8x8(low), transpose_8x8(high));
            each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => vector(simd, [low[i], high[i]]))
        },
        _ => {
            for _ in 0..3 {
                let [a, b, c, d] =
                    each!(i in [0, 2, 4, 6] => vectors[i].deinterleave(vectors[i + 1]));
                vectors = [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1];
            }
            vectors
        }
    }
}

/// The inverse of [`to_fields`].
#[inline(always)]
pub(crate) fn to_records<S: Simd>(mut vectors: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    let simd = vectors[0].simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx2(_) => unsafe {
            let records = each!(half in [0, 1] => {
                transpose_8x8(each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => registers::<S, [__m256i; 2]>(vectors[i])[half]))
            });
            let pairs: [[__m256i; 2]; 8] = must_cast(records);
            each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => vector(simd, pairs[i]))
        },
        _ => {
            for _ in 0..3 {
                let [a, b, c, d] =
                    each!(i in [0, 1, 2, 3] => vectors[i].interleave(vectors[i + 4]));
                vectors = [a.0, a.1, b.0, b.1, c.0, c.1, d.0, d.1];
            }
            vectors
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
fn transpose_8x8(rows: [__m256i; 8]) -> [__m256i; 8] {
    let mut quads = rows;
    for half in [0, 4] {
        let [a, b, c, d] = [rows[half], rows[half + 1], rows[half + 2], rows[half + 3]];
        let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
        quads[half] = _mm256_unpacklo_epi64(ab_low, cd_low);
        quads[half + 1] = _mm256_unpackhi_epi64(ab_low, cd_low);
        quads[half + 2] = _mm256_unpacklo_epi64(ab_high, cd_high);
        quads[half + 3] = _mm256_unpackhi_epi64(ab_high, cd_high);
    }
    let mut columns = rows;
    for i in 0..4 {
        columns[i] = _mm256_permute2x128_si256::<0x20>(quads[i], quads[i + 4]);
        columns[i + 4] = _mm256_permute2x128_si256::<0x31>(quads[i], quads[i + 4]);
    }
    columns
}

/// The smallest lane.
#[inline(always)]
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
#[inline(always)]
pub(crate) fn widen_twice<S: Simd>(simd: S, values: &[i16; 8]) -> i32x16<S> {
    let (low, high) = i16x8::load_array_ref(simd, values).widen();
    let half = low.combine(high);
    half.combine(half)
}
