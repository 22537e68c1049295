//! Colours as 16-bit integers, two channels to a lane, so that one instruction does 32.

use bytemuck::{Pod, Zeroable};

use crate::simd::*;

/// The colours of 16 fragments, and how they land in a region.
pub(crate) trait Color: Pod {
    /// One step of a region.
    type Pixels: Pod;

    fn fill<S: Simd>(simd: S, rgba: [u8; 4]) -> Self::Pixels;
    fn cover<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Self::Pixels);
    fn blend<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Self::Pixels);
    fn to_rgba8<S: Simd>(simd: S, pixels: &Self::Pixels) -> u32x16<S>;
}

/// The fraction that leaves any level as it is.
pub(super) const WHOLE: i32 = i16::MAX as i32;

/// Sixteen colours with levels from 0 to 255: red and blue, then green and alpha.
#[derive(Clone, Copy)]
pub(super) struct Texels<S: Simd>(pub [i16x32<S>; 2]);

/// Sixteen multipliers from 0 to [`WHOLE`], laid out as [`Texels`] are.
#[derive(Clone, Copy)]
pub(crate) struct Fractions<S: Simd>(pub [i16x32<S>; 2]);

/// Two values in the halves of each lane.
#[inline(always)]
pub(super) fn pair<S: Simd>(low: i32x16<S>, high: i32x16<S>) -> i16x32<S> {
    (low | high << 16).bitcast()
}

/// From 0..=1 to 0..=[`WHOLE`].
#[inline(always)]
pub(super) fn to_fraction<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    (value * WHOLE as f32).to_int()
}

#[inline(always)]
pub(super) fn saturate<S: Simd>(value: f32x16<S>) -> f32x16<S> {
    at_most(at_least(value, 0.0), 1.0)
}

impl<S: Simd> Texels<S> {
    #[inline(always)]
    pub fn unpack(rgba: u32x16<S>) -> Self {
        let pairs: u16x32<S> = rgba.bitcast();
        Self([(pairs & 0xff).bitcast(), (pairs >> 8).bitcast()])
    }

    #[inline(always)]
    pub fn pack(self) -> u32x16<S> {
        (self.0[0] | self.0[1] << 8).bitcast()
    }

    #[inline(always)]
    pub fn alpha(self) -> i32x16<S> {
        self.0[1].bitcast::<i32x16<S>>() >> 16
    }

    #[inline(always)]
    pub fn with_alpha(self, alpha: i32x16<S>) -> Self {
        Self([self.0[0], pair(self.0[1].bitcast::<i32x16<S>>() & 0xffff, alpha)])
    }

    /// The colours a `fraction` of the way to `other`.
    #[inline(always)]
    pub fn mix(self, other: Self, fraction: i16x32<S>) -> Self {
        Self(each!(half in [0, 1] => self.0[half] + scale(other.0[half] - self.0[half], fraction)))
    }

    #[inline(always)]
    pub fn times(self, fractions: Fractions<S>) -> Self {
        Self(each!(half in [0, 1] => scale(self.0[half], fractions.0[half])))
    }
}

impl<S: Simd> Fractions<S> {
    /// What stored levels are multiplied by to scale them by linear RGBA. The square root stands
    /// in for the sRGB curve.
    #[inline(always)]
    pub fn of_linear([r, g, b, a]: [f32x16<S>; 4]) -> Self {
        let [r, g, b] = each!(channel in [r, g, b] => to_fraction(saturate(channel).sqrt()));
        Self([pair(r, b), pair(g, to_fraction(saturate(a)))])
    }

    #[inline(always)]
    pub fn to_lines(self) -> [f32x16<S>; 2] {
        each!(half in [0, 1] => self.0[half].bitcast())
    }

    #[inline(always)]
    pub(super) fn load(simd: S, lines: &[Floats; 2]) -> Self {
        Self(each!(half in [0, 1] => lines[half].load(simd).bitcast()))
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self(each!(half in [0, 1] => scale(self.0[half], other.0[half])))
    }
}

/// [`Texels`] at rest. They are filtered and blended as stored, not in linear light.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Levels([Words; 2]);

impl Levels {
    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Texels<S> {
        Texels(each!(half in [0, 1] => self.0[half].load(simd).bitcast()))
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(&mut self, texels: Texels<S>) {
        self.0[0].store(texels.0[0].bitcast());
        self.0[1].store(texels.0[1].bitcast());
    }
}

const OPAQUE: u32 = 0xff00_0000;

impl Color for Levels {
    type Pixels = Words;

    #[inline(always)]
    fn fill<S: Simd>(_: S, rgba: [u8; 4]) -> Words {
        Words([u32::from_le_bytes(rgba); LANES])
    }

    #[inline(always)]
    fn cover<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Words) {
        pixels.update(lanes, self.load(lanes.token()).pack() | OPAQUE);
    }

    #[inline(always)]
    fn blend<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Words) {
        let simd = lanes.token();
        let source = self.load(simd);
        let alpha = lanes.select(source.alpha(), i32x16::splat(simd, 0));
        // Repeating alpha's bits takes 255 to WHOLE.
        let alpha = pair(alpha, alpha);
        let fraction = alpha << 7 | alpha >> 1;
        let source =
            Texels([source.0[0], (source.0[1].bitcast::<u32x16<S>>() | OPAQUE >> 8).bitcast()]);
        pixels.store(Texels::unpack(pixels.load(simd)).mix(source, fraction).pack());
    }

    #[inline(always)]
    fn to_rgba8<S: Simd>(simd: S, pixels: &Words) -> u32x16<S> {
        pixels.load(simd)
    }
}
