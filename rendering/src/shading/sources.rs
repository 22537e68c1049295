//! What shading reads from main memory: the current surface, its textures, and the lights.

use bytemuck::Zeroable;
use cerium_taskmanager::spe_sim::{Ea, Spe};

use super::{
    Coordinates, Decoding, Fractions, Fragment, Lighting, Rgba, Varyings,
    levels::{Levels, Texels},
    lights::Lights,
    sampling::Sampling,
};
use crate::{
    Material, Parts, Texture,
    draw_list::{Finish, MapRecord, Surface},
    pipeline::{TaskResult, View},
    simd::*,
};

/// Floats take more room than levels, so they are worked on this many fragments at a time.
pub(crate) const FLOAT_FRAGMENTS: usize = 16;

pub(crate) struct Sources<'a> {
    pub spe: &'a Spe,
    parts: Ea<'a, Parts>,
    /// The current surface's index, and whether its finish and its texture are at hand.
    index: Option<u32>,
    has_finish: bool,
    has_texture: bool,
    pub surface: &'a mut Surface,
    finish: &'a mut Finish,
    sampling: Sampling<'a>,
    /// Where the next texture is [sampled](Self::sample).
    pub places: &'a mut [Coordinates; FLOAT_FRAGMENTS],
    pub lights: Lights<'a>,
}

impl<'a> Sources<'a> {
    pub fn new(
        spe: &'a Spe,
        view: &'a View,
        parts: Ea<'a, Parts>,
        lighting: &'a Lighting,
        cached_tiles: usize,
        coloring: bool,
    ) -> TaskResult<Self> {
        let surface = spe.alloc_one()?;
        *surface = Surface::zeroed();
        Ok(Self {
            spe,
            parts,
            index: None,
            has_finish: false,
            has_texture: false,
            surface,
            finish: spe.alloc_one()?,
            sampling: Sampling::new(spe, cached_tiles)?,
            places: spe.alloc_one()?,
            lights: Lights::new(spe, view, lighting, coloring)?,
        })
    }

    #[inline]
    pub(super) fn bind(&mut self, surface: u32) {
        if self.index.replace(surface) != Some(surface) {
            let record = self.parts.field(|parts| &parts.surfaces[..]).at(self.index());
            self.spe.get(std::slice::from_mut(self.surface), record.field(std::slice::from_ref));
            (self.has_finish, self.has_texture) = (false, false);
        }
    }

    #[inline]
    pub(super) fn index(&self) -> usize {
        self.index.expect("a surface is bound before it is shaded") as usize
    }

    #[inline]
    pub(super) fn material(&self) -> Ea<'a, Material> {
        self.parts.field(|parts| &parts.materials[..]).at(self.index()).field(|it| it)
    }

    #[inline]
    pub(super) fn finish(&mut self) -> &Finish {
        if !std::mem::replace(&mut self.has_finish, true) {
            let record = self.parts.field(|parts| &parts.finishes[..]).at(self.index());
            self.spe.get(std::slice::from_mut(self.finish), record.field(std::slice::from_ref));
        }
        self.finish
    }

    #[inline]
    fn bind_texture(&mut self) {
        if !std::mem::replace(&mut self.has_texture, true) {
            let texture =
                self.material().field(|it| it.texture.as_deref().expect("it is textured"));
            self.sampling.bind(texture);
        }
    }

    /// Starts the base colour's texels on their way.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn request_levels<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        if self.surface.textured != 0 {
            self.bind_texture();
            self.sampling.request(simd, fragments, &*varyings.basic);
        }
    }

    /// Sets `out` to the requested texels times the vertex colours.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn fetch_levels<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        decoding: Decoding,
        out: &mut [Levels],
    ) {
        if self.surface.textured != 0 {
            self.sampling.filter(simd, fragments, &*varyings.basic, decoding, out);
        } else {
            out.iter_mut().for_each(|color| color.store(Texels([i16x32::splat(simd, 255); 2])));
        }
        if self.surface.attributes.colors != 0 {
            for (fragment, color) in fragments.iter().zip(out) {
                let tint = Fractions::load(simd, &varyings.of(fragment).tint);
                color.store(color.load(simd).times(tint));
            }
        }
    }

    /// The material's colour, as levels are multiplied by it.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn tint<S: Simd>(&self, simd: S) -> Fractions<S> {
        Fractions::of_linear(each!(i in [0, 1, 2, 3] => f32x16::splat(simd, self.surface.color[i])))
    }

    /// Sets `out` to the material's colour times its texture and the vertex colours.
    #[simd]
    pub(super) fn base_color<S: Simd>(
        &mut self,
        simd: S,
        fragments: &[Fragment],
        varyings: &Varyings,
        out: &mut [Rgba],
    ) {
        let Surface { color, textured, srgb, attributes, .. } = *self.surface;
        if textured != 0 {
            for (fragment, place) in fragments.iter().zip(&mut *self.places) {
                *place = varyings.of(fragment).coordinates;
            }
            self.bind_texture();
            self.sampling.request(simd, fragments, &self.places[..]);
            self.sampling.filter_linear(simd, Decoding::new(srgb), fragments, self.places, out);
        }
        for (fragment, out) in fragments.iter().zip(out) {
            let mut base = each!(i in [0, 1, 2, 3] => f32x16::splat(simd, color[i]));
            if textured != 0 {
                base = each!(i in [0, 1, 2, 3] => base[i] * out[i].load(simd));
            }
            if attributes.colors != 0 {
                let tint = Fractions::load(simd, &varyings.of(fragment).tint).to_linear();
                base = each!(i in [0, 1, 2, 3] => base[i] * tint[i]);
            }
            store_all(out, base);
        }
    }

    /// Sets one of the places to where a map lies at these coordinates of the mesh's. `footprint`
    /// is measured in unit squares of those.
    #[cfg_attr(optimized, inline(always))]
    pub fn place<S: Simd>(
        &mut self,
        index: usize,
        map: &MapRecord,
        [mut u, mut v]: [f32x16<S>; 2],
        footprint: f32x16<S>,
    ) {
        if map.transformed != 0 {
            [u, v] =
                each!([a, b, c] in [map.transform[0], map.transform[1]] => u.fma(a, v.fma(b, c)));
        }
        let place = &mut self.places[index % FLOAT_FRAGMENTS];
        store_all(&mut place.uv, [u, v]);
        place.footprint.store(footprint * map.texels);
    }

    /// Sets `out` to a texture's linear values at the places. An `aligned` one is laid out as the
    /// last was and is read at the same places, so its addresses are known.
    #[cfg_attr(optimized, inline(always))]
    pub fn sample<S: Simd>(
        &mut self,
        simd: S,
        texture: Ea<'a, Texture>,
        decoding: Decoding,
        aligned: bool,
        fragments: &[Fragment],
        out: &mut [Rgba],
    ) {
        self.has_texture = false;
        self.sampling.bind(texture);
        if aligned {
            self.sampling.repeat(simd, fragments, &self.places[..]);
        } else {
            self.sampling.request(simd, fragments, &self.places[..]);
        }
        self.sampling.filter_linear(simd, decoding, fragments, self.places, out);
    }
}
