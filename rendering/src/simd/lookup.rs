//! Small tables, indexed by each lane.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use bytemuck::must_cast;
use fearless_simd::Level;

use super::*;

/// `table[index % 16]` in each lane.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn lookup_16<S: Simd>(table: &Words, index: u32x16<S>) -> u32x16<S> {
    let simd = index.simd;
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instruction exists.
        Level::Avx512(_) => unsafe {
            vector(simd, _mm512_permutexvar_epi32(registers(index), must_cast(*table)))
        },
        #[cfg(target_arch = "x86_64")]
        // SAFETY: as above.
        Level::Avx2(_) => unsafe {
            let (index, table): ([__m256i; 2], [__m256; 2]) = (registers(index), must_cast(*table));
            let found = each!(index in [index[0], index[1]] => {
                let [low, high] = each!(i in [0, 1] => _mm256_permutevar8x32_ps(table[i], index));
                _mm256_blendv_ps(low, high, must_cast(_mm256_slli_epi32::<28>(index)))
            });
            vector(simd, found)
        },
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => {
            table.load(simd).swizzle_dyn(((index & 15) * 0x0404_0404 + 0x0302_0100).to_bytes())
        }
        _ => lookup(&table.0, index),
    }
}

/// [`lookup_16`] in each of several tables, for indices that are nearly always below 8.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn lookup_16_low<S: Simd, const TABLES: usize>(
    tables: [&Words; TABLES],
    index: u32x16<S>,
) -> [u32x16<S>; TABLES] {
    let mut found = [index; TABLES];
    #[cfg(target_arch = "x86_64")]
    if matches!(index.simd.level(), Level::Avx2(_)) && (index & 8).simd_eq(0).all_true() {
        for (found, &table) in found.iter_mut().zip(tables) {
            let (halves, [low, _]): ([__m256i; 2], [__m256i; 2]) =
                (registers(index), must_cast(table));
            let words = each!(i in [0, 1] => {
                // SAFETY: the level proves that the instruction exists.
                unsafe { _mm256_permutevar8x32_epi32(low, halves[i]) }
            });
            *found = vector(index.simd, words);
        }
        return found;
    }
    for (found, table) in found.iter_mut().zip(tables) {
        *found = lookup_16(table, index);
    }
    found
}

/// `table[index % N]` in each lane. Plain loads are no faster than these gathers, even on Zen 3.
#[cfg_attr(optimized, inline(always))]
fn lookup<S: Simd, const N: usize>(table: &[u32; N], index: u32x16<S>) -> u32x16<S> {
    let (simd, index) = (index.simd, index & (N as u32 - 1));
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instruction exists, and every index is below `N`.
        Level::Avx2(_) => unsafe {
            let (index, table): ([__m256i; 2], _) = (registers(index), table.as_ptr().cast());
            vector(simd, each!(half in [0, 1] => _mm256_i32gather_epi32::<4>(table, index[half])))
        },
        _ => u32x16::from_fn(simd, |lane| table[index[lane] as usize % N]),
    }
}

/// `table[index % 64]` in each lane.
#[cfg_attr(optimized, inline(always))]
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
