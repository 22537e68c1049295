//! A region's colours, and all that happens to a fragment's between its shading and them.

use bytemuck::Zeroable;
use cerium_taskmanager::spe_sim::Spe;

use super::{Fragment, MAX_FRAGMENTS, Needs, Rgba, Sources, Stroke, Varyings, color::Color, srgb};
use crate::{
    Fog,
    draw_list::{Mixing, Surface, SurfaceAlpha},
    pipeline::{SAMPLES, TaskResult},
    simd::*,
};

/// A lighting model.
pub(super) trait Model<'a>: Sized {
    /// What it computes in, and what the region holds until it is written out.
    type Color: Color;

    fn new(spe: &'a Spe) -> TaskResult<Self>;

    /// What a lit surface needs besides its normal and its base colour.
    fn needs(sources: &mut Sources) -> Needs;

    /// Gives each fragment a colour.
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        sources: &mut Sources<'a>,
        fragments: &[Fragment],
        varyings: &Varyings,
        colors: &mut [Self::Color],
    );
}

pub(super) struct Layer<'a, M: Model<'a>> {
    pub model: M,
    /// One for each fragment of the batch.
    pub colors: &'a mut [M::Color; MAX_FRAGMENTS],
    /// Each step's samples in turn.
    pixels: &'a mut [<M::Color as Color>::Pixels],
}

impl<'a, M: Model<'a>> Layer<'a, M> {
    pub fn new(spe: &'a Spe, samples: usize) -> TaskResult<Self> {
        Ok(Self { model: M::new(spe)?, colors: spe.alloc_one()?, pixels: spe.alloc(samples)? })
    }

    #[simd]
    pub fn clear<S: Simd>(&mut self, simd: S, background: [u8; 4], samples: usize) {
        let background = M::Color::fill(simd, background);
        self.pixels.iter_mut().take(samples).for_each(|pixels| *pixels = background);
    }

    /// Takes a program's colours for the fragments from `first` on.
    #[simd]
    pub fn adopt<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        linear: &[Rgba],
        exposure: Option<f32>,
    ) {
        for (color, linear) in self.colors[first..].iter_mut().zip(linear) {
            color.set(each!(i in [0, 1, 2, 3] => linear[i].load(simd)), exposure);
        }
    }

    /// Makes alpha what the first `count` colours are blended by.
    #[simd]
    pub fn fade<S: Simd>(&mut self, simd: S, count: usize, surface: &Surface, opacity: f32) {
        let [clear, faded] = each!(alpha in [0.0, opacity] => f32x16::splat(simd, alpha));
        for color in &mut self.colors[..count] {
            let alpha = color.alpha(simd);
            color.set_alpha(match surface.alpha {
                SurfaceAlpha::BLEND => alpha * faded,
                _ => passes(alpha, surface.cutoff.into()).select(faded, clear),
            });
        }
    }

    #[simd]
    pub fn fog<S: Simd>(
        &mut self,
        simd: S,
        fog: &Fog,
        sources: &Sources,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        let ([r, g, b], mut haze) = (fog.color, M::Color::zeroed());
        haze.set(srgb::from_bytes(u32x16::splat(simd, u32::from_le_bytes([r, g, b, 255]))), None);
        let per_distance = 1.0 / (fog.end - fog.start);
        for (fragment, color) in fragments.iter().zip(&mut *self.colors) {
            let distance = sources.lights.view.distance(varyings.of(fragment).depth.load(simd));
            let thickness = saturate((distance - fog.start) * per_distance);
            match sources.surface.mixing {
                Mixing::OVER => color.fog(&haze, thickness),
                // The fog's colour is behind these already.
                _ => color.set_alpha(color.alpha(simd) * (1.0 - thickness)),
            }
        }
    }

    /// Lays the colours down: over the region's, or mixed with them.
    #[simd]
    pub fn apply<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        strokes: &[Stroke],
        mixing: Option<Mixing>,
    ) {
        // Each gets loops of its own, with no choice left inside them.
        match mixing {
            None => self.apply_as(simd, fragments, strokes, None),
            Some(Mixing::OVER) => self.apply_as(simd, fragments, strokes, Some(Mixing::OVER)),
            other => self.apply_as(simd, fragments, strokes, other),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn apply_as<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        strokes: &[Stroke],
        mixing: Option<Mixing>,
    ) {
        if strokes.is_empty() {
            for (fragment, color) in fragments.iter().zip(&*self.colors) {
                lay(
                    color,
                    mixing,
                    fragment.mask(simd),
                    &mut self.pixels[usize::from(fragment.step)],
                );
            }
        }
        let steps = self.pixels.as_chunks_mut::<{ SAMPLES.len() }>().0;
        for stroke in strokes {
            let color = self.colors[usize::from(stroke.fragment) % MAX_FRAGMENTS];
            for (pixels, lanes) in steps[usize::from(stroke.step)].iter_mut().zip(stroke.lanes) {
                lay(&color, mixing, mask32x16::from_bitmask(simd, lanes.into()), pixels);
            }
        }
    }

    /// Turns the first steps into the frame's bytes, in place.
    #[simd]
    pub fn resolve<S: Simd, const N: usize>(&mut self, simd: S, steps: usize) {
        if N == 1 && M::Color::IS_RGBA8 {
            return;
        }
        for step in 0..steps {
            let bytes = M::Color::resolve::<S, N>(simd, &self.pixels.as_chunks().0[step]);
            self.resolved()[step].store(bytes);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn resolved(&mut self) -> &mut [Words] {
        bytemuck::cast_slice_mut(self.pixels)
    }
}

/// The lanes whose alpha, as a level, is at least `cutoff`.
#[cfg_attr(optimized, inline(always))]
pub(super) fn passes<S: Simd>(alpha: f32x16<S>, cutoff: u32) -> mask32x16<S> {
    at_least(alpha, 0.0).simd_ge((cutoff as f32 - 0.5) / 255.0)
}

#[cfg_attr(optimized, inline(always))]
fn lay<S: Simd, C: Color>(
    color: &C,
    mixing: Option<Mixing>,
    lanes: mask32x16<S>,
    pixels: &mut C::Pixels,
) {
    match mixing {
        None => color.cover(lanes, pixels),
        Some(mixing) => color.blend(mixing, lanes, pixels),
    }
}
