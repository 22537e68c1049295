//! Between one record to a lane and one field to a vector.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use {bytemuck::must_cast, fearless_simd::Level};

use super::*;

/// Turns 16 records of 8 words, two to a vector, into 8 vectors of one field each.
#[cfg_attr(optimized, inline(always))]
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

/// Likewise for records of 4 words.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn to_four_fields<S: Simd>([a, b, c, d]: [u32x16<S>; 4]) -> [u32x16<S>; 4] {
    let (low, high) = (a.deinterleave(b), c.deinterleave(d));
    let (even, odd) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    [even.0, odd.0, even.1, odd.1]
}

/// The inverse of [`to_fields`].
#[cfg_attr(optimized, inline(always))]
pub(crate) fn to_records<S: Simd>(mut vectors: [u32x16<S>; 8]) -> [u32x16<S>; 8] {
    let simd = vectors[0].simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx2(_) => unsafe {
            let records = each!(half in [0, 1] => {
                transpose_8x8(each!(i in [0, 1, 2, 3, 4, 5, 6, 7] => {
                    registers::<S, [__m256i; 2]>(vectors[i])[half]
                }))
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
