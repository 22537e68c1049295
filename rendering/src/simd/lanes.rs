//! Vectors at rest: one cache line each, and plain data, so that DMA can move them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::{Select, Simd, SimdBase, f32x16, i32x16, load_to_merge, mask32x16, u32x16};

/// The lanes in a vector.
pub(crate) const LANES: usize = 16;

macro_rules! stored_vector {
    ($name:ident, $element:ty, $vector:ident) => {
        #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
        #[repr(C, align(64))]
        pub(crate) struct $name(pub [$element; LANES]);

        impl $name {
            #[cfg_attr(optimized, inline(always))]
            pub fn load<S: Simd>(&self, simd: S) -> $vector<S> {
                $vector::load_array_ref(simd, &self.0)
            }

            #[cfg_attr(optimized, inline(always))]
            pub fn store<S: Simd>(&mut self, vector: $vector<S>) {
                vector.store_array(&mut self.0);
            }

            /// Stores only some lanes.
            #[cfg_attr(optimized, inline(always))]
            pub fn update<S: Simd>(&mut self, lanes: mask32x16<S>, vector: $vector<S>) {
                self.store(lanes.select(vector, load_to_merge(vector.simd, self)));
            }
        }
    };
}

stored_vector!(Floats, f32, f32x16);
stored_vector!(Ints, i32, i32x16);
stored_vector!(Words, u32, u32x16);

impl Floats {
    /// One lane's value in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn splat<S: Simd>(&self, simd: S, lane: usize) -> f32x16<S> {
        f32x16::splat(simd, self.0[lane % LANES])
    }
}

/// The bit mask of the first `count` lanes, or of all of them.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn first_lanes(count: usize) -> u64 {
    (1 << count.min(LANES)) - 1
}

/// The bit mask of those `items` that lie in `line`, when items are 16 to a line.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn lanes_within(items: Range<usize>, line: usize) -> u64 {
    let first = line * LANES;
    first_lanes(items.end - first) & !first_lanes(items.start.saturating_sub(first))
}

/// The places of a word's ones, in order.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (bits != 0).then(|| {
            let place = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            place
        })
    })
}

/// The lanes of a bit mask, in order.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn set_bits(bits: u64) -> impl Iterator<Item = usize> {
    ones(bits).map(|lane| lane % LANES)
}

/// `[a, b, c].map(|item| body)` without the closure, which might not be inlined into its kernel.
macro_rules! each {
    ($item:pat in [$($value:expr),+] => $body:expr) => {
        [$({
            let $item = $value;
            $body
        }),+]
    };
}
pub(crate) use each;
