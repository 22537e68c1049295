//! Four consecutive words from a different place for each lane.
//!
//! Sixteen plain loads and a transpose cost less than one gather, let alone four.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use fearless_simd::Level;

use super::*;

/// `words[place + row * stride + i]` in each lane of vector `i` of each row.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn load_quads<S: Simd, const ROWS: usize>(
    simd: S,
    words: &[u32],
    places: &Words,
    stride: u16,
) -> [[u32x16<S>; 4]; ROWS] {
    let stride = usize::from(stride);
    let last = words.len().checked_sub((ROWS - 1) * stride + 4).expect("there is room for one");
    let within = places.load(simd).simd_le(last.try_into().unwrap_or(u32::MAX));
    assert!(within.all_true(), "a quad lies outside the array");
    let mut rows = [[u32x16::splat(simd, 0); 4]; ROWS];
    for group in 0..4 {
        let lanes = match simd.level() {
            // Its transpose works within each half of a register.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => each!(lane in [0, 4, 8, 12] => lane + group),
            _ => each!(lane in [0, 1, 2, 3] => 4 * group + lane),
        };
        let starts = each!(i in [0, 1, 2, 3] => from_memory(&places.0[lanes[i]]));
        for (index, row) in rows.iter_mut().enumerate() {
            let [a, b, c, d] = each!(i in [0, 1, 2, 3] => {
                let start = starts[i] as usize + index * stride;
                // SAFETY: no place is past `last`.
                let quad = unsafe { words.as_ptr().add(start).cast::<[u32; 4]>().read() };
                u32x4::load_array(simd, quad)
            });
            row[group] = a.combine(b).combine(c.combine(d));
        }
    }
    for row in &mut rows {
        *row = transpose(simd, *row);
    }
    rows
}

#[cfg_attr(optimized, inline(always))]
fn transpose<S: Simd>(simd: S, groups: [u32x16<S>; 4]) -> [u32x16<S>; 4] {
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx2(_) => unsafe {
            let [low, high] = each!(half in [0, 1] => {
                let [a, b, c, d]: [__m256i; 4] =
                    each!(i in [0, 1, 2, 3] => registers::<S, [__m256i; 2]>(groups[i])[half]);
                let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
                let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
                [
                    _mm256_unpacklo_epi64(ab_low, cd_low),
                    _mm256_unpackhi_epi64(ab_low, cd_low),
                    _mm256_unpacklo_epi64(ab_high, cd_high),
                    _mm256_unpackhi_epi64(ab_high, cd_high),
                ]
            });
            each!(i in [0, 1, 2, 3] => vector(simd, [low[i], high[i]]))
        },
        _ => to_four_fields(groups),
    }
}
