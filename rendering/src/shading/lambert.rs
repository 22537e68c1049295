//! The `lambert` shading: `texel × √(colour × vertex colour) × √min(1, ambient + Σ light × N·L)`,
//! on stored 8-bit levels.

use bytemuck::Zeroable;
use cerium_taskmanager::spe_sim::{Ea, Spe};

use super::{
    Fractions, Fragment, Lighting, MAX_FRAGMENTS, Needs, Shader, Varyings,
    color::{Levels, Texels, WHOLE, pair, saturate, to_fraction},
    lights::Lights,
    sampling::{Channels, Sampling},
};
use crate::{
    Parts,
    draw_list::{Surface, SurfaceAlpha},
    pipeline::{TaskResult, View},
    simd::*,
};

pub(crate) struct Lambert<'a> {
    spe: &'a Spe,
    parts: Ea<'a, Parts>,
    bound: Option<u32>,
    surface: &'a mut Surface,
    sampling: Sampling<'a>,
    lights: Lights<'a>,
    colors: &'a mut [Levels; MAX_FRAGMENTS],
}

impl<'a> Lambert<'a> {
    pub fn new(
        spe: &'a Spe,
        view: &'a View,
        parts: Ea<'a, Parts>,
        lighting: Lighting<'a>,
        cached_tiles: usize,
    ) -> TaskResult<Self> {
        let surface = spe.alloc_one()?;
        *surface = Surface::zeroed();
        Ok(Self {
            spe,
            parts,
            bound: None,
            surface,
            sampling: Sampling::new(spe, cached_tiles)?,
            lights: Lights::new(spe, view, lighting)?,
            colors: spe.alloc_one()?,
        })
    }

    #[inline(always)]
    fn request<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        if self.surface.textured != 0 {
            self.sampling.request(simd, fragments, varyings);
        }
    }

    /// Sets the colours to the requested texels times the vertex colours.
    #[inline(always)]
    fn fetch<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        channels: Channels,
    ) {
        let colors = &mut self.colors[..fragments.len()];
        if self.surface.textured != 0 {
            self.sampling.filter(simd, fragments, varyings, channels, colors);
        } else {
            colors.iter_mut().for_each(|color| color.store(Texels([i16x32::splat(simd, 255); 2])));
        }
        if self.surface.vertex_colors != 0 {
            for (fragment, color) in fragments.iter().zip(colors) {
                color.store(
                    color.load(simd).times(Fractions::load(simd, &varyings.of(fragment).tint)),
                );
            }
        }
    }

    #[inline(always)]
    fn tint<S: Simd>(&self, simd: S) -> Fractions<S> {
        Fractions::of_linear(
            each!(channel in [0, 1, 2, 3] => f32x16::splat(simd, self.surface.color[channel])),
        )
    }

    #[simd]
    fn color<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        self.request(simd, fragments, varyings);
        if self.surface.lit != 0 {
            self.lights.gather(simd, fragments, varyings);
        }
        self.fetch(simd, fragments, varyings, Channels::All);
        let (tint, white) = (self.tint(simd), self.lights.are_white());
        let colors = &mut self.colors[..fragments.len()];
        if self.surface.lit == 0 {
            if self.surface.color != [1.0; 4] {
                colors.iter_mut().for_each(|color| color.store(color.load(simd).times(tint)));
            }
            return;
        }
        let whole = i32x16::splat(simd, WHOLE);
        for (color, light) in colors.iter_mut().zip(&*self.lights.sums) {
            let red = to_fraction(saturate(light[0].load(simd)).sqrt());
            let [green, blue] = if white {
                [red; 2]
            } else {
                each!(channel in [1, 2] => to_fraction(saturate(light[channel].load(simd)).sqrt()))
            };
            let light = Fractions([pair(red, blue), pair(green, whole)]);
            color.store(color.load(simd).times(tint.times(light)));
        }
    }
}

impl Shader for Lambert<'_> {
    type Color = Levels;

    fn move_to(&mut self, origin: [usize; 2]) {
        self.lights.origin = origin;
    }

    #[inline]
    fn bind(&mut self, surface: u32) -> Needs {
        if self.bound.replace(surface) != Some(surface) {
            let index = surface as usize;
            let record = self.parts.field(|parts| &parts.surfaces[..]).slice(index..=index);
            self.spe.get(std::slice::from_mut(self.surface), record);
            if self.surface.textured != 0 {
                let material = self.parts.field(|parts| &parts.materials[..]).at(index);
                self.sampling
                    .bind(material.field(|it| it.texture.as_deref().expect("it is textured")));
            }
        }
        let lit = self.surface.lit != 0;
        Needs {
            uv: self.surface.textured != 0,
            normal: lit,
            color: self.surface.vertex_colors != 0,
            depth: lit && self.lights.need_depth(),
        }
    }

    #[inline(always)]
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) -> &[Levels] {
        self.color(simd, fragments, varyings);
        self.colors
    }

    #[inline(always)]
    fn shade_translucent<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        opacity: f32,
    ) -> &[Levels] {
        self.color(simd, fragments, varyings);
        if opacity < 1.0 {
            let fade = to_fraction(f32x16::splat(simd, opacity)).bitcast();
            let (solid, clear) = (i32x16::splat(simd, 255), i32x16::splat(simd, 0));
            for color in &mut self.colors[..fragments.len()] {
                let texels = color.load(simd);
                let alpha = match self.surface.alpha {
                    SurfaceAlpha::BLEND => texels.alpha(),
                    _ => texels.alpha().simd_ge(self.surface.cutoff as i32).select(solid, clear),
                };
                color.store(texels.with_alpha(scale(alpha.bitcast(), fade).bitcast()));
            }
        }
        self.colors
    }

    #[inline(always)]
    fn test_alpha<S: Simd>(&mut self, simd: S, fragments: &mut [Fragment], varyings: &Varyings) {
        self.request(simd, fragments, varyings);
        self.fetch(simd, fragments, varyings, Channels::Alpha);
        let (tint, cutoff) = (self.tint(simd), self.surface.cutoff as i32);
        for (fragment, color) in fragments.iter_mut().zip(&*self.colors) {
            fragment.lanes &=
                color.load(simd).times(tint).alpha().simd_ge(cutoff).to_bitmask() as u16;
        }
    }
}
