//! What DrawSpan hands to shading.

use bytemuck::{Pod, Zeroable};

use crate::{
    pipeline::{SAMPLES, places_in},
    simd::*,
};

pub(crate) const MAX_FRAGMENTS: usize = 32;

/// Some lanes of a vector, waiting for a colour.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fragment {
    /// Which of the [`Varyings`] holds its attributes.
    pub slot: u8,
    /// Where in the region it lies, unless [`Stroke`]s say so.
    pub step: u8,
    pub lanes: u16,
}

impl Fragment {
    #[cfg_attr(optimized, inline(always))]
    pub fn mask<S: Simd>(&self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.lanes.into())
    }
}

/// When multisampling, the samples of one step that take their colours from one fragment.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stroke {
    pub fragment: u8,
    pub step: u8,
    pub lanes: [u16; SAMPLES.len()],
}

/// Where 16 pixels lie on a texture.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Coordinates {
    pub uv: [Floats; 2],
    /// The square of the distance between neighbouring pixels, in full-size texels.
    pub footprint: Floats,
}

/// The attributes of 16 pixels. Only those that the surface [`Needs`] are written.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Varying {
    pub coordinates: Coordinates,
    /// In world space, of any length.
    pub normal: [Floats; 3],
    /// The vertex colour, as the bits of [`Fractions`](super::Fractions).
    pub tint: [Floats; 2],
    pub depth: Floats,
}

/// The attributes that there is room for only when a region is drawn in strips.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Detail {
    pub second: Coordinates,
    /// Crossed with the normal, this points to the normal map's right.
    pub tangent_axis: [Floats; 3],
    /// What the normal crossed with that is multiplied by, to point to the map's top.
    pub handedness: Floats,
    /// When multisampling, the sample whose depth the [`Varying`] holds, from the region's corner.
    pub sample: [Floats; 2],
}

pub(crate) struct Varyings<'a> {
    pub basic: &'a mut [Varying],
    pub details: &'a mut [Detail],
    pub multisampled: bool,
}

impl Varyings<'_> {
    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, fragment: &Fragment) -> &Varying {
        &self.basic[usize::from(fragment.slot)]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn detail(&self, fragment: &Fragment) -> &Detail {
        &self.details[usize::from(fragment.slot)]
    }

    /// Where a fragment's depths were taken, from the region's corner.
    #[cfg_attr(optimized, inline(always))]
    pub fn place<S: Simd>(&self, simd: S, fragment: &Fragment) -> [f32x16<S>; 2] {
        if self.multisampled {
            return each!(axis in [0, 1] => self.detail(fragment).sample[axis].load(simd));
        }
        places_in(simd, fragment.step.into())
    }
}

/// Texture coordinates for each of some fragments.
pub(super) trait Places: Copy {
    fn of(&self, index: usize, fragment: &Fragment) -> &Coordinates;
}

impl Places for &[Varying] {
    #[cfg_attr(optimized, inline(always))]
    fn of(&self, _: usize, fragment: &Fragment) -> &Coordinates {
        &self[usize::from(fragment.slot)].coordinates
    }
}

impl Places for &[Coordinates] {
    #[cfg_attr(optimized, inline(always))]
    fn of(&self, index: usize, _: &Fragment) -> &Coordinates {
        &self[index]
    }
}

/// Which attributes a surface reads.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub uv: bool,
    pub normal: bool,
    pub color: bool,
    pub depth: bool,
    pub second_uv: bool,
    /// For a normal map: whether it is read at the second texture coordinates.
    pub tangent: Option<bool>,
}

impl Needs {
    #[cfg_attr(optimized, inline(always))]
    pub fn detail(self) -> bool {
        self.second_uv || self.tangent.is_some()
    }
}
