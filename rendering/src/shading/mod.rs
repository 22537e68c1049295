//! Giving colours to fragments.
//!
//! A shader works on up to [`MAX_FRAGMENTS`] vectors of one surface at once, in several short
//! loops: address, fetch and filter, light. One long chain of dependent instructions for each
//! vector would leave most of the processor waiting.

mod addressing;
mod color;
mod lambert;
mod lights;
mod sampling;
mod tile_cache;

use bytemuck::{Pod, Zeroable};
pub(crate) use color::{Color, Fractions};
pub(crate) use lambert::Lambert;
pub(crate) use lights::{LightTable, Lighting};
pub(crate) use tile_cache::MAX_CACHED_TILES;

use crate::{pipeline::REGION_STEPS, simd::*};

pub(crate) const MAX_FRAGMENTS: usize = 32;

/// Some lanes of one step of a region, waiting for a colour.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fragment {
    /// Which of the [`Varyings`] holds its attributes.
    pub slot: u8,
    pub step: u8,
    pub lanes: u16,
}

impl Fragment {
    #[inline(always)]
    pub fn mask<S: Simd>(&self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.lanes.into())
    }
}

/// The attributes of 16 pixels. Only those that the surface [`Needs`] are written.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Varying {
    pub uv: [Floats; 2],
    /// The square of the distance between neighbouring pixels, in full-size texels.
    pub footprint: Floats,
    /// In world space, of any length.
    pub normal: [Floats; 3],
    /// The vertex colour, as the bits of [`Fractions`].
    pub tint: [Floats; 2],
    pub depth: Floats,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Varyings(pub [Varying; REGION_STEPS + MAX_FRAGMENTS]);

impl Varyings {
    #[inline(always)]
    pub fn of(&self, fragment: &Fragment) -> &Varying {
        &self.0[usize::from(fragment.slot)]
    }
}

/// Which attributes a surface reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub uv: bool,
    pub normal: bool,
    pub color: bool,
    pub depth: bool,
}

impl Needs {
    /// Those that alpha depends on.
    pub fn for_alpha(self) -> Self {
        Self { normal: false, depth: false, ..self }
    }
}

/// A way to shade surfaces. DrawSpan is generic over it.
pub(crate) trait Shader {
    /// What it computes in, and what the region holds until it is written out.
    type Color: Color;

    /// Says where in the frame the region lies.
    fn move_to(&mut self, origin: [usize; 2]);

    /// Chooses the surface that the calls to come are about.
    fn bind(&mut self, surface: u32) -> Needs;

    /// The colour of each fragment, with an alpha that means nothing.
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) -> &[Self::Color];

    /// The colour of each fragment, with the alpha to blend it by.
    fn shade_translucent<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        opacity: f32,
    ) -> &[Self::Color];

    /// Clears the lanes that fail the surface's alpha test.
    fn test_alpha<S: Simd>(&mut self, simd: S, fragments: &mut [Fragment], varyings: &Varyings);
}
