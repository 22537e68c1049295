//! Colours as 16-bit integers, two channels to a lane, so that one instruction does 32.

use bytemuck::{Pod, Zeroable};

use super::{color::Color, srgb};
use crate::{draw_list::Mixing, simd::*};

/// The fraction that leaves any level as it is.
pub(super) const WHOLE: i32 = i16::MAX as i32;

/// Sixteen colours with levels from 0 to 255: red and blue, then green and alpha.
#[derive(Clone, Copy)]
pub(super) struct Texels<S: Simd>(pub [i16x32<S>; 2]);

/// Sixteen multipliers from 0 to [`WHOLE`], laid out as [`Texels`] are.
#[derive(Clone, Copy)]
pub(crate) struct Fractions<S: Simd>(pub [i16x32<S>; 2]);

/// Two values in the halves of each lane.
#[cfg_attr(optimized, inline(always))]
pub(super) fn pair<S: Simd>(low: i32x16<S>, high: i32x16<S>) -> i16x32<S> {
    (low | high << 16).bitcast()
}

/// From 0..=1 to 0..=[`WHOLE`].
#[cfg_attr(optimized, inline(always))]
pub(super) fn to_fraction<S: Simd>(value: f32x16<S>) -> i32x16<S> {
    (value * WHOLE as f32).to_int()
}

impl<S: Simd> Texels<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn unpack(rgba: u32x16<S>) -> Self {
        let pairs: u16x32<S> = rgba.bitcast();
        Self([(pairs & 0xff).bitcast(), (pairs >> 8).bitcast()])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn pack(self) -> u32x16<S> {
        (self.0[0] | self.0[1] << 8).bitcast()
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn alpha(self) -> i32x16<S> {
        self.0[1].bitcast::<i32x16<S>>() >> 16
    }

    /// Red, green, blue and alpha, times `factor`.
    #[cfg_attr(optimized, inline(always))]
    pub fn to_floats(self, factor: f32) -> [f32x16<S>; 4] {
        let [rb, ga]: [i32x16<S>; 2] = each!(half in [0, 1] => self.0[half].bitcast());
        each!(channel in [rb & 0xffff, ga & 0xffff, rb >> 16, ga >> 16] => {
            channel.to_float::<f32x16<S>>() * factor
        })
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn with_alpha(self, alpha: i32x16<S>) -> Self {
        Self([self.0[0], pair(self.0[1].bitcast::<i32x16<S>>() & 0xffff, alpha)])
    }

    /// The colours a `fraction` of the way to `other`.
    #[cfg_attr(optimized, inline(always))]
    pub fn mix(self, other: Self, fraction: i16x32<S>) -> Self {
        Self(each!(half in [0, 1] => self.0[half] + scale(other.0[half] - self.0[half], fraction)))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn times(self, fractions: Fractions<S>) -> Self {
        Self(each!(half in [0, 1] => scale(self.0[half], fractions.0[half])))
    }
}

impl<S: Simd> Fractions<S> {
    /// What stored levels are multiplied by to scale them by linear RGBA. The square root stands
    /// in for the sRGB curve.
    #[cfg_attr(optimized, inline(always))]
    pub fn of_linear([r, g, b, a]: [f32x16<S>; 4]) -> Self {
        let [r, g, b] = each!(channel in [r, g, b] => to_fraction(saturate(channel).sqrt()));
        Self([pair(r, b), pair(g, to_fraction(saturate(a)))])
    }

    /// The inverse of [`Self::of_linear`].
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn to_linear(self) -> [f32x16<S>; 4] {
        let [r, g, b, a] = Texels(self.0).to_floats(1.0 / WHOLE as f32);
        [r * r, g * g, b * b, a]
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_lines(self) -> [f32x16<S>; 2] {
        each!(half in [0, 1] => self.0[half].bitcast())
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn load(simd: S, lines: &[Floats; 2]) -> Self {
        Self(each!(half in [0, 1] => lines[half].load(simd).bitcast()))
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn times(self, other: Self) -> Self {
        Self(each!(half in [0, 1] => scale(self.0[half], other.0[half])))
    }
}

/// [`Texels`] at rest. They are filtered and blended as stored, not in linear light.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Levels([Words; 2]);

impl Levels {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn load<S: Simd>(&self, simd: S) -> Texels<S> {
        Texels(each!(half in [0, 1] => self.0[half].load(simd).bitcast()))
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn store<S: Simd>(&mut self, texels: Texels<S>) {
        self.0[0].store(texels.0[0].bitcast());
        self.0[1].store(texels.0[1].bitcast());
    }
}

const OPAQUE: u32 = 0xff00_0000;

impl Color for Levels {
    type Pixels = Words;
    const IS_RGBA8: bool = true;

    #[cfg_attr(optimized, inline(always))]
    fn fill<S: Simd>(_: S, rgba: [u8; 4]) -> Words {
        Words([u32::from_le_bytes(rgba); LANES])
    }

    #[cfg_attr(optimized, inline(always))]
    fn set<S: Simd>(&mut self, [r, g, b, a]: [f32x16<S>; 4], _: Option<f32>) {
        let [r, g, b] = each!(channel in [r, g, b] => srgb::to_level(srgb::encode(channel)));
        self.store(Texels([pair(r, b), pair(g, srgb::to_level(saturate(a) * 255.0))]));
    }

    #[cfg_attr(optimized, inline(always))]
    fn alpha<S: Simd>(&self, simd: S) -> f32x16<S> {
        self.load(simd).alpha().to_float::<f32x16<S>>() / 255.0
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_alpha<S: Simd>(&mut self, alpha: f32x16<S>) {
        self.store(self.load(alpha.simd).with_alpha(srgb::to_level(alpha * 255.0)));
    }

    #[cfg_attr(optimized, inline(always))]
    fn fog<S: Simd>(&mut self, fog: &Self, thickness: f32x16<S>) {
        let (simd, thickness) = (thickness.simd, to_fraction(thickness));
        let (own, fog) = (self.load(simd), fog.load(simd));
        let fractions = [pair(thickness, thickness), thickness.bitcast()];
        self.store(Texels(
            each!(i in [0, 1] => own.0[i] + scale(fog.0[i] - own.0[i], fractions[i])),
        ));
    }

    #[cfg_attr(optimized, inline(always))]
    fn cover<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Words) {
        pixels.update(lanes, self.load(lanes.token()).pack() | OPAQUE);
    }

    #[cfg_attr(optimized, inline(always))]
    fn blend<S: Simd>(&self, mixing: Mixing, lanes: mask32x16<S>, pixels: &mut Words) {
        let simd = lanes.token();
        let (source, behind) = (self.load(simd), Texels::unpack(pixels.load(simd)));
        let alpha = lanes.select(source.alpha(), i32x16::splat(simd, 0));
        let alpha = level_to_fraction(pair(alpha, alpha));
        let solid =
            Texels([source.0[0], (source.0[1].bitcast::<u32x16<S>>() | OPAQUE >> 8).bitcast()]);
        let blended = match mixing {
            Mixing::OVER => behind.mix(solid, alpha),
            Mixing::MULTIPLY => {
                let filter = Fractions(each!(half in [0, 1] => level_to_fraction(solid.0[half])));
                behind.mix(behind.times(filter), alpha)
            }
            _ => {
                // Light covers a transparent background as far as its brightest channel does.
                let [rb, ga]: [i32x16<S>; 2] = each!(half in [0, 1] => solid.0[half].bitcast());
                let light = solid.with_alpha((rb & 255).max(rb >> 16).max(ga & 255));
                Texels(each!(i in [0, 1] => (behind.0[i] + scale(light.0[i], alpha)).min(255)))
            }
        };
        pixels.store(blended.pack());
    }

    #[cfg_attr(optimized, inline(always))]
    fn resolve<S: Simd, const N: usize>(simd: S, samples: &[Words; N]) -> u32x16<S> {
        let mut sum = [i16x32::splat(simd, N as i16 / 2); 2];
        for sample in samples {
            let texels = Texels::unpack(sample.load(simd));
            sum = each!(half in [0, 1] => sum[half] + texels.0[half]);
        }
        Texels(each!(half in [0, 1] => sum[half] >> N.ilog2())).pack()
    }
}

/// Repeating a level's bits takes 255 to [`WHOLE`].
#[cfg_attr(optimized, inline(always))]
fn level_to_fraction<S: Simd>(levels: i16x32<S>) -> i16x32<S> {
    levels << 7 | levels >> 1
}
