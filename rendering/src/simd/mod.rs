//! What the kernels need beyond `fearless_simd`.
//!
//! Each kernel is written once, over 16-lane vectors, and compiled for every [`SimdLevel`]. To get
//! the same bytes from all of them, kernels fuse multiply-adds only through [`Fused`], use
//! no approximate instruction, and pass a float through [`at_least`] and [`at_most`] before they
//! convert it or look at its bits.
//!
//! No code outside this module names an instruction. Each operation here ends with its definition
//! in plain Rust; what comes before is a faster way to the same bits. The level is a constant in
//! every kernel, so the `match` costs nothing.
//!
//! A kernel's helpers are always inlined, or `#[simd]`: any other function is compiled without the
//! instruction set. `build.rs` says why inlining is left to `optimized` builds.

mod doubles;
mod fused;
mod lanes;
mod level;
mod lookup;
mod maths;
mod ops;
mod quads;
mod squares;
#[cfg(test)]
mod tests;
mod transpose;

pub(crate) use doubles::Doubles;
pub(crate) use fearless_simd::{
    f32x16, f64x8, i16x8, i16x32, i32x16, mask16x32, mask32x16, prelude::*, u16x8, u16x16, u16x32,
    u32x4, u32x8, u32x16, u64x8,
};
pub(crate) use fearless_simd_macros::simd;
pub(crate) use fused::Fused;
pub(crate) use lanes::{
    Floats, Ints, LANES, Words, each, first_lanes, lanes_within, ones, set_bits,
};
pub use level::SimdLevel;
pub(crate) use level::{Isa, dispatch};
pub(crate) use lookup::{lookup_16, lookup_16_low, lookup_64};
pub(crate) use maths::*;
pub(crate) use ops::*;
pub(crate) use quads::load_quads;
pub(crate) use squares::Squares;
pub(crate) use transpose::{to_fields, to_four_fields, to_records};
