//! Colours as linear floats with no upper limit, which are tone-mapped as they leave the region.
//!
//! Backgrounds, fog and unlit surfaces must come out as they went in, yet blend with light that is
//! still unmapped. So each colour carries the share of it that is light, and is mapped that far.

use bytemuck::{Pod, Zeroable};

use super::{color::Color, srgb};
use crate::{draw_list::Mixing, simd::*};

/// Beyond this nothing looks brighter, and below it no sum overflows.
const BRIGHTEST: f32 = 65504.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Radiance {
    rgb: [Floats; 3],
    alpha: Floats,
    light_share: Floats,
}

impl Radiance {
    #[cfg_attr(optimized, inline(always))]
    fn lines(&mut self) -> &mut [Floats; 5] {
        bytemuck::must_cast_mut(self)
    }

    /// As if it were opaque.
    #[cfg_attr(optimized, inline(always))]
    fn solid<S: Simd>(&self, simd: S) -> [f32x16<S>; 5] {
        let [r, g, b] = load_triple(simd, &self.rgb);
        [r, g, b, f32x16::splat(simd, 1.0), self.light_share.load(simd)]
    }

    /// The straight colour that one sample shows, from 0 to 1, and its alpha.
    #[cfg_attr(optimized, inline(always))]
    fn shown<S: Simd>(&self, simd: S) -> (Triple<S>, f32x16<S>) {
        let (color, mut alpha) = (load_triple(simd, &self.rgb), self.alpha.load(simd));
        let (mut straight, mut share) = (color, self.light_share.load(simd));
        if !alpha.simd_eq(1.0).all_true() {
            // Light covers a transparent background as far as its brightest channel does. The root
            // stands in for the sRGB curve.
            share = saturate(share / alpha);
            let covered = saturate(alpha.max(peak(color)));
            straight = times(color, 1.0 / at_least(covered, 1e-6));
            alpha = saturate(alpha + at_least((covered - alpha) * (1.0 - alpha), 0.0).sqrt());
        }
        let plain = each!(i in [0, 1, 2] => at_most(straight[i], 1.0));
        if share.simd_eq(0.0).all_true() {
            return (plain, alpha);
        }
        let mapped = tone_map(straight);
        (each!(i in [0, 1, 2] => mix(plain[i], mapped[i], share)), alpha)
    }
}

#[cfg_attr(optimized, inline(always))]
fn peak<S: Simd>([r, g, b]: Triple<S>) -> f32x16<S> {
    r.max(g).max(b)
}

/// Khronos PBR Neutral: base colours come through unchanged, and highlights roll off to white.
#[cfg_attr(optimized, inline(always))]
fn tone_map<S: Simd>(color: Triple<S>) -> Triple<S> {
    const FRESNEL: f32 = 0.04;
    const SHOULDER: f32 = 0.8 - FRESNEL;
    const DESATURATION: f32 = 0.15;
    let darkest = at_most(color[0].min(color[1]).min(color[2]), 2.0 * FRESNEL);
    let offset = (darkest * darkest).fma(-0.25 / FRESNEL, darkest);
    let color = each!(i in [0, 1, 2] => color[i] - offset);
    let peak = peak(color);
    let bright = peak.simd_gt(SHOULDER);
    if !bright.any_true() {
        return color;
    }
    let room = 1.0 - SHOULDER;
    let new_peak = 1.0 - (room * room) / (peak + (room - SHOULDER));
    let kept = 1.0 / (peak - new_peak).fma(DESATURATION, 1.0);
    let shrink = new_peak / peak;
    each!(i in [0, 1, 2] => bright.select(mix(new_peak, color[i] * shrink, kept), color[i]))
}

impl Color for Radiance {
    type Pixels = Self;
    const IS_RGBA8: bool = false;

    #[cfg_attr(optimized, inline(always))]
    fn fill<S: Simd>(simd: S, rgba: [u8; 4]) -> Self {
        let mut pixels = Self::zeroed();
        pixels.set(srgb::from_bytes(u32x16::splat(simd, u32::from_le_bytes(rgba))), None);
        pixels
    }

    #[cfg_attr(optimized, inline(always))]
    fn set<S: Simd>(&mut self, [r, g, b, a]: [f32x16<S>; 4], exposure: Option<f32>) {
        let [r, g, b] = each!(channel in [r, g, b] => {
            at_most(at_least(channel * exposure.unwrap_or(1.0), 0.0), BRIGHTEST)
        });
        let share = f32x16::splat(a.simd, if exposure.is_some() { 1.0 } else { 0.0 });
        store_all(self.lines(), [r, g, b, saturate(a), share]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn alpha<S: Simd>(&self, simd: S) -> f32x16<S> {
        self.alpha.load(simd)
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_alpha<S: Simd>(&mut self, alpha: f32x16<S>) {
        self.alpha.store(alpha);
    }

    #[cfg_attr(optimized, inline(always))]
    fn fog<S: Simd>(&mut self, fog: &Self, thickness: f32x16<S>) {
        let fog = fog.solid(thickness.simd);
        for index in [0, 1, 2, 4] {
            let line = &mut self.lines()[index];
            line.store(mix(line.load(thickness.simd), fog[index], thickness));
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn cover<S: Simd>(&self, lanes: mask32x16<S>, pixels: &mut Self) {
        let solid = self.solid(lanes.token());
        for (index, line) in pixels.lines().iter_mut().enumerate() {
            line.update(lanes, solid[index]);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn blend<S: Simd>(&self, mixing: Mixing, lanes: mask32x16<S>, pixels: &mut Self) {
        let simd = lanes.token();
        let (solid, alpha) = (self.solid(simd), self.alpha.load(simd));
        if mixing == Mixing::ADD {
            let added = peak(load_triple(simd, &self.rgb)) * alpha;
            let part = added / (added + peak(load_triple(simd, &pixels.rgb)) + 1e-9);
            let share = pixels.light_share.load(simd);
            pixels.light_share.update(lanes, share.max(mix(share, solid[4], part)));
        }
        let changed = if mixing == Mixing::OVER { 5 } else { 3 };
        for (index, line) in pixels.lines()[..changed].iter_mut().enumerate() {
            let (source, behind) = (solid[index], line.load(simd));
            let blended = match mixing {
                Mixing::OVER => mix(behind, source, alpha),
                Mixing::MULTIPLY => mix(behind, behind * at_most(source, 1.0), alpha),
                _ => source.fma(alpha, behind),
            };
            line.update(lanes, blended);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn resolve<S: Simd, const N: usize>(simd: S, samples: &[Self; N]) -> u32x16<S> {
        if N == 1 {
            let (color, alpha) = samples[0].shown(simd);
            return srgb::straight_to_bytes(color, alpha);
        }
        // Mapping each sample first keeps one very bright one from taking the whole pixel.
        let mut mean = [f32x16::splat(simd, 0.0); 4];
        for sample in samples {
            let (color, alpha) = sample.shown(simd);
            let weight = alpha * (1.0 / N as f32);
            let [r, g, b] = each!(i in [0, 1, 2] => color[i].fma(weight, mean[i]));
            mean = [r, g, b, mean[3] + weight];
        }
        srgb::to_bytes(mean)
    }
}
