//! What a lighting model computes in.

use bytemuck::Pod;

use crate::{draw_list::Mixing, simd::*};

/// Sixteen linear colours.
pub(crate) type Rgba = [Floats; 4];

/// The colours of 16 fragments, with straight alpha, and how they land in a region.
pub(super) trait Color: Pod {
    /// One sample of each pixel in a step of a region, premultiplied.
    type Pixels: Pod;
    /// Whether those are a frame's bytes already.
    const IS_RGBA8: bool;

    fn fill<S: Simd>(simd: S, rgba: [u8; 4]) -> Self::Pixels;
    /// Takes linear values: light with the exposure that it gets, or else a colour to show as it is.
    fn set<S: Simd>(&mut self, linear: [f32x16<S>; 4], exposure: Option<f32>);
    fn alpha<S: Simd>(&self, simd: S) -> f32x16<S>;
    fn set_alpha<S: Simd>(&mut self, alpha: f32x16<S>);
    /// Mixes in another colour, and keeps alpha.
    fn fog<S: Simd>(&mut self, fog: &Self, thickness: f32x16<S>);
    fn cover<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Self::Pixels);
    fn blend<S: Simd>(&self, mixing: Mixing, lanes: mask32x16<S>, pixels: &mut Self::Pixels);
    /// The frame's bytes for pixels with these samples.
    fn resolve<S: Simd, const N: usize>(simd: S, samples: &[Self::Pixels; N]) -> u32x16<S>;
}
