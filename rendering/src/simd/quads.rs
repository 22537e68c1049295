//! Four consecutive words from a different place for each lane.
//!
//! Sixteen plain loads and a transpose cost less than one gather, let alone four.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use fearless_simd::Level;
use fearless_simd::u32x4;

use super::*;

/// `words[place + i]` in each lane of the `i`th vector.
#[inline(always)]
pub(crate) fn load_quads<S: Simd>(simd: S, words: &[u32], places: &Words) -> [u32x16<S>; 4] {
    let last = words.len().checked_sub(4).expect("there is at least one quad");
    let within = places.load(simd).simd_le(last.try_into().unwrap_or(u32::MAX));
    assert!(within.all_true(), "a quad lies outside the array");
    let quads = each!(first in [0, 4, 8, 12] => each!(lane in [0, 1, 2, 3] => {
        // SAFETY: no place is past `last`. A volatile read keeps the compiler from extracting the
        // place from a vector, which is far slower.
        u32x4::load_array(simd, unsafe {
            let place = std::ptr::read_volatile(&places.0[first + lane]);
            words.as_ptr().add(place as usize).cast::<[u32; 4]>().read()
        })
    }));
    match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the instructions exist.
        Level::Avx2(_) => unsafe {
            let [low, high] = each!(half in [0, 2] => {
                let [a, b, c, d]: [__m256i; 4] =
                    each!(i in [0, 1, 2, 3] => quads[half][i].combine(quads[half + 1][i]).into());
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
        _ => {
            let [a, b, c, d] = each!([p, q, r, s] in [quads[0], quads[1], quads[2], quads[3]] => {
                p.combine(q).combine(r.combine(s))
            });
            let (low, high) = (a.deinterleave(b), c.deinterleave(d));
            let (even, odd) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
            [even.0, odd.0, even.1, odd.1]
        }
    }
}
