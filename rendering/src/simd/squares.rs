//! The first half of bilinear filtering: fetching 2×2 squares of texels, and mixing their columns.
//!
//! Plain loads beat gathers, which most processors run as microcode, and a byte multiply-add does
//! in one instruction what unpacking and interpolating do in six.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
use fearless_simd::{Level, i16x16};

use super::*;

const ROW: usize = 8;

/// An image eight texels wide.
#[derive(Clone, Copy)]
pub(crate) struct Squares<'a> {
    texels: &'a [u32],
    /// The last place where a square can start.
    last: u32,
}

/// For the top row and the bottom one: red and blue, then green and alpha.
type Rows<S> = [[i16x32<S>; 2]; 2];

impl<'a> Squares<'a> {
    /// Mixed texels are levels times -128, as only a negative byte can weigh 128. To [`scale`] by
    /// this makes them levels again.
    pub const TO_LEVELS: i16 = -256;

    #[cfg_attr(optimized, inline(always))]
    pub fn new(texels: &'a [u32]) -> Self {
        let last = texels.len().checked_sub(ROW + 2).expect("there is at least one square");
        Self { texels, last: last.try_into().unwrap_or(u32::MAX) }
    }

    /// Both rows of the squares that start at `corners`, `across` 128ths of the way to the right.
    #[cfg_attr(optimized, inline(always))]
    pub fn mix_across<S: Simd>(self, corners: &Words, across: u32x16<S>) -> Rows<S> {
        let simd = across.simd;
        assert!(
            corners.load(simd).simd_le(self.last).all_true(),
            "a square lies outside the image"
        );
        let across: i16x32<S> = (across | across << 16).bitcast();
        match simd.level() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: either level has the instructions, and no corner is past `last`.
            Level::Avx512(_) | Level::Avx2(_) => unsafe {
                // The bytes `across - 128` and `-across`.
                let weights: [__m256i; 2] = registers((across ^ 128) - (across << 8));
                let [low, high] = each!(i in [0, 1] => {
                    mix_avx2(self.texels.as_ptr(), &corners.0[8 * i..], weights[i])
                });
                each!(row in [0, 1] => each!(half in [0, 1] => {
                    let (low, high) = (low[row][half], high[row][half]);
                    i16x16::simd_from(simd, low).combine(i16x16::simd_from(simd, high))
                }))
            },
            _ => each!(row in [0, ROW] => {
                let mut pairs = [[0; 2]; LANES];
                for (pair, &corner) in pairs.iter_mut().zip(&corners.0) {
                    let place = corner as usize + row;
                    // SAFETY: no corner is past `last`.
                    *pair = unsafe { self.texels.as_ptr().add(place).cast::<[u32; 2]>().read() };
                }
                let [low, high]: [Words; 2] = bytemuck::must_cast(pairs);
                let (left, right) = low.load(simd).deinterleave(high.load(simd));
                each!(shift in [0, 8] => {
                    let [left, right]: [i16x32<S>; 2] =
                        each!(side in [left, right] => (side >> shift & 0x00ff_00ff).bitcast());
                    (left - right) * across - (left << 7)
                })
            }),
        }
    }
}

/// Eight squares. Loads are the limit, so wider registers gain nothing.
///
/// # Safety
/// The first eight corners' squares must lie within `texels`.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2")]
unsafe fn mix_avx2(texels: *const u32, corners: &[u32], weights: __m256i) -> [[__m256i; 2]; 2] {
    // Within 128 bits: red and blue of two pairs, then their green and alpha.
    let order = _mm256_broadcastsi128_si256(_mm_setr_epi8(
        0, 4, 2, 6, 8, 12, 10, 14, 1, 5, 3, 7, 9, 13, 11, 15,
    ));
    let squares = each!(lane in [0, 1, 2, 3, 4, 5, 6, 7] => {
        // SAFETY: the corner lies within `texels`.
        unsafe { texels.add(from_memory(&corners[lane]) as usize) }
    });
    each!(row in [0, ROW] => {
        let [first, second] = each!(lanes in [[0, 1, 4, 5], [2, 3, 6, 7]] => {
            let [a, b, c, d] = each!(i in [0, 1, 2, 3] => {
                // SAFETY: the pair is one row of a square.
                let pair = unsafe { squares[lanes[i]].add(row).cast::<i64>().read_unaligned() };
                _mm256_set1_epi64x(pair)
            });
            let (low, high) = (_mm256_blend_epi32::<0xcc>(a, b), _mm256_blend_epi32::<0xcc>(c, d));
            _mm256_shuffle_epi8(_mm256_blend_epi32::<0xf0>(low, high), order)
        });
        [
            _mm256_maddubs_epi16(_mm256_unpacklo_epi64(first, second), weights),
            _mm256_maddubs_epi16(_mm256_unpackhi_epi64(first, second), weights),
        ]
    })
}
