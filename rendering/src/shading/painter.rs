//! Shading as DrawSpan sees it, whatever the lighting model.

use cerium_taskmanager::spe_sim::{Ea, Spe};

use super::{
    Decoding, Fragment, Lighting, Needs, Rgba, Sources, Stroke, Varyings,
    lambert::Lambert,
    layer::{Layer, Model, passes},
    levels::Levels,
    pbr::Pbr,
    sources::FLOAT_FRAGMENTS,
    srgb,
};
use crate::{
    DrawList, Program,
    draw_list::SurfaceAlpha,
    pipeline::{TaskResult, View},
    shader::Batch,
    simd::*,
};

enum Layers<'a> {
    Lambert(Layer<'a, Lambert<'a>>),
    Pbr(Layer<'a, Pbr<'a>>),
}

/// Evaluates `$body` with `$layer` bound to whichever layer there is.
macro_rules! with_layer {
    ($layers:expr, $layer:ident => $body:expr) => {
        match $layers {
            Layers::Lambert($layer) => $body,
            Layers::Pbr($layer) => $body,
        }
    };
}

pub(crate) struct Painter<'a> {
    sources: Sources<'a>,
    layers: Layers<'a>,
    /// Only for users' programs, which are code, as the task itself is.
    list: &'a DrawList,
    isa: Isa,
    /// What a program is given, and what it leaves.
    linear: &'a mut [Rgba; FLOAT_FRAGMENTS],
}

impl<'a> Painter<'a> {
    /// Unless it is `coloring`, it can only test alpha.
    pub fn new(
        spe: &'a Spe,
        list: &'a DrawList,
        view: &'a View,
        lighting: &'a Lighting,
        isa: Isa,
        cached_tiles: usize,
        coloring: bool,
    ) -> TaskResult<Self> {
        let sources =
            Sources::new(spe, view, Ea::new(&*list.parts), lighting, cached_tiles, coloring)?;
        let samples = usize::from(coloring) * view.raster.region_steps() * view.raster.samples();
        let layers = match lighting.environment {
            Some(_) if coloring => Layers::Pbr(Layer::new(spe, samples)?),
            _ => Layers::Lambert(Layer::new(spe, samples)?),
        };
        Ok(Self { sources, layers, list, isa, linear: spe.alloc_one()? })
    }

    /// Starts on the first `steps` of the region whose top left pixel is `origin`.
    #[cfg_attr(optimized, inline(always))]
    pub fn begin<S: Simd>(&mut self, simd: S, origin: [usize; 2], steps: usize) {
        let lights = &mut self.sources.lights;
        lights.origin = origin;
        let (background, samples) =
            (lights.lighting.background, steps * lights.view.raster.samples());
        with_layer!(&mut self.layers, layer => layer.clear(simd, background, samples));
    }

    /// Chooses the surface that the calls to come are about, and says what its alpha depends on.
    #[inline]
    pub fn bind_alpha(&mut self, surface: u32) -> Needs {
        self.sources.bind(surface);
        let surface = &*self.sources.surface;
        let all = surface.has_program != 0;
        let (uv, color) = (all || surface.textured != 0, surface.attributes.colors != 0);
        Needs { uv, color, normal: all, depth: all, ..Needs::default() }
    }

    /// Likewise, but says what its colour depends on.
    #[inline]
    pub fn bind(&mut self, surface: u32) -> Needs {
        let mut needs = self.bind_alpha(surface);
        if self.sources.surface.lit != 0 && self.sources.surface.has_program == 0 {
            let lit = match self.layers {
                Layers::Lambert(_) => Lambert::needs(&mut self.sources),
                Layers::Pbr(_) => Pbr::needs(&mut self.sources),
            };
            needs = Needs { uv: needs.uv || lit.uv, color: needs.color, normal: true, ..lit };
        }
        Needs { depth: needs.depth || self.sources.lights.lighting.fog.is_some(), ..needs }
    }

    /// Shades fragments, and lays them in the region: blended if they have an `opacity`. When
    /// multisampling, `strokes` say where.
    #[cfg_attr(optimized, inline(always))]
    pub fn paint<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        strokes: &[Stroke],
        varyings: &Varyings,
        opacity: Option<f32>,
    ) {
        let (count, lighting) = (fragments.len(), self.sources.lights.lighting);
        if self.sources.surface.has_program != 0 {
            let exposure = (self.sources.surface.lit != 0).then_some(lighting.exposure);
            for (index, fragments) in fragments.chunks(FLOAT_FRAGMENTS).enumerate() {
                self.run_program(simd, fragments, varyings);
                let (first, linear) = (index * FLOAT_FRAGMENTS, &self.linear[..fragments.len()]);
                with_layer!(&mut self.layers, layer => layer.adopt(simd, first, linear, exposure));
            }
        }
        let sources = &mut self.sources;
        with_layer!(&mut self.layers, layer => {
            if sources.surface.has_program == 0 {
                layer.model.shade(simd, sources, fragments, varyings, &mut layer.colors[..count]);
            }
            let surface = &*sources.surface;
            let blends_anyway = surface.alpha == SurfaceAlpha::BLEND;
            if let Some(opacity) = opacity.filter(|&it| it < 1.0 || !blends_anyway) {
                layer.fade(simd, count, surface, opacity);
            }
            if let Some(fog) = lighting.fog.as_ref().filter(|_| surface.in_world != 0) {
                layer.fog(simd, fog, sources, fragments, varyings);
            }
            layer.apply(simd, fragments, strokes, opacity.map(|_| surface.mixing));
        });
    }

    /// Clears the lanes that fail the surface's alpha test. A blended one passes from a half.
    #[cfg_attr(optimized, inline(always))]
    pub fn test_alpha<S: Simd>(
        &mut self,
        simd: S,
        fragments: &mut [Fragment],
        varyings: &Varyings,
        opacity: f32,
    ) {
        let cutoff = match self.sources.surface.alpha {
            SurfaceAlpha::BLEND => (127.5 / opacity).ceil() as u32,
            _ => self.sources.surface.cutoff.into(),
        };
        if self.sources.surface.has_program != 0 {
            for fragments in fragments.chunks_mut(FLOAT_FRAGMENTS) {
                self.run_program(simd, fragments, varyings);
                for (fragment, linear) in fragments.iter_mut().zip(&*self.linear) {
                    fragment.lanes &= passes(linear[3].load(simd), cutoff).to_bitmask() as u16;
                }
            }
            return;
        }
        let lines: &mut [Words] =
            with_layer!(&mut self.layers, layer => bytemuck::cast_slice_mut(layer.colors));
        let colors: &mut [Levels] = bytemuck::cast_slice_mut(&mut lines[..2 * fragments.len()]);
        self.sources.request_levels(simd, fragments, varyings);
        self.sources.fetch_levels(simd, fragments, varyings, Decoding::Alpha, colors);
        let tint = self.sources.tint(simd);
        for (fragment, color) in fragments.iter_mut().zip(&*colors) {
            let alpha = color.load(simd).times(tint).alpha();
            fragment.lanes &= alpha.simd_ge(cutoff as i32).to_bitmask() as u16;
        }
    }

    #[simd]
    fn run_program<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        let material = &self.list.parts.materials[self.sources.index()];
        let program = material.program.as_ref().expect("its surface says so");
        self.sources.base_color(simd, fragments, varyings, self.linear);
        let per_unit_area = self.sources.finish().per_unit_area;
        self.run(simd, program, fragments, varyings, per_unit_area);
    }

    #[cfg_attr(optimized, inline(always))]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        program: &'a Program,
        fragments: &[Fragment],
        varyings: &Varyings,
        per_unit_area: f32,
    ) {
        self.sources.lights.locate(simd, fragments, varyings);
        let (sources, colors) = (&mut self.sources, &mut self.linear[..]);
        program
            .run(self.isa, Batch { sources, program, fragments, varyings, per_unit_area, colors });
    }

    /// Turns the region's samples, `N` to a pixel, into the frame's bytes.
    #[cfg_attr(optimized, inline(always))]
    pub fn resolve<S: Simd, const N: usize>(&mut self, simd: S, steps: usize) {
        with_layer!(&mut self.layers, layer => layer.resolve::<S, N>(simd, steps));
    }

    /// Each step's pixels, once they are resolved.
    #[cfg_attr(optimized, inline(always))]
    pub fn resolved(&mut self) -> &mut [Words] {
        with_layer!(&mut self.layers, layer => layer.resolved())
    }

    pub fn has_effects(&self) -> bool {
        !self.list.look.effects.is_empty()
    }

    /// Passes up to [`FLOAT_FRAGMENTS`] resolved steps through the frame's effects.
    #[simd]
    pub fn apply_effects<S: Simd>(&mut self, simd: S, fragments: &[Fragment], varyings: &Varyings) {
        for (index, fragment) in fragments.iter().enumerate() {
            let bytes = self.resolved()[usize::from(fragment.step)].load(simd);
            let [r, g, b, alpha] = srgb::from_bytes(bytes);
            let [r, g, b] = srgb::straighten([r, g, b], at_least(alpha, 1e-6));
            store_all(&mut self.linear[index], [r, g, b, alpha]);
        }
        for effect in &self.list.look.effects {
            self.run(simd, effect, fragments, varyings, 1.0);
        }
        for (index, fragment) in fragments.iter().enumerate() {
            let [r, g, b, alpha] = each!(i in [0, 1, 2, 3] => self.linear[index][i].load(simd));
            let bytes = srgb::straight_to_bytes([r, g, b], saturate(alpha));
            self.resolved()[usize::from(fragment.step)].store(bytes);
        }
    }
}
