//! What a shader can ask about the pixels that it colours.

use std::f32::consts::FRAC_1_PI;

use cerium_taskmanager::spe_sim::Ea;

use super::{Batch, Float, Float2, Float3, Float4, IntoFloat, IntoVector, Vector};
use crate::{
    Texture,
    draw_list::MapRecord,
    shading::{Decoding, Fragment, Rgba, Surroundings, Varying},
    simd::*,
};

/// Sixteen pixels of a surface, or of the frame in an [effect](crate::Look::effects).
pub struct Pixels<'b, 'a, S: Simd> {
    pub(super) simd: S,
    pub(super) batch: Batch<'b, 'a>,
    pub(super) index: usize,
}

/// One light, as it arrives at the pixels.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct IncomingLight<S: Simd> {
    /// The unit vector towards it.
    pub towards: Float3<S>,
    /// What a matt white surface that faces it sends back, after distance and shadows.
    pub color: Float3<S>,
    /// The part of it that shadows let through, which `color` has been multiplied by.
    pub unshadowed: Float<S>,
}

impl<'b, 'a, S: Simd> Pixels<'b, 'a, S> {
    #[cfg_attr(optimized, inline(always))]
    fn fragment(&self) -> &'b Fragment {
        &self.batch.fragments[self.index]
    }

    #[cfg_attr(optimized, inline(always))]
    fn varying(&self) -> &'b Varying {
        self.batch.varyings.of(self.fragment())
    }

    #[cfg_attr(optimized, inline(always))]
    fn relative_position(&self) -> Triple<S> {
        load_triple(self.simd, &self.batch.sources.lights.positions[self.index])
    }

    /// A constant. Its [`Float::sin`] agrees on every machine, as `f32::sin` does not.
    #[cfg_attr(optimized, inline(always))]
    pub fn float(&self, value: f32) -> Float<S> {
        value.into_float(self.simd)
    }

    /// A constant, or a [`Float`] in every component.
    #[cfg_attr(optimized, inline(always))]
    pub fn vector<const N: usize>(&self, value: impl IntoVector<S, N>) -> Vector<S, N> {
        Vector::new([f32x16::splat(self.simd, 0.0); N]) + value
    }

    /// The draw list's [time](crate::DrawList::time).
    #[cfg_attr(optimized, inline(always))]
    pub fn time(&self) -> f32 {
        self.batch.sources.lights.lighting.time
    }

    /// The material's colour times its texture and the vertex colours. In an effect, the picture.
    #[cfg_attr(optimized, inline(always))]
    pub fn color(&self) -> Float4<S> {
        Vector::new(each!(i in [0, 1, 2, 3] => self.batch.colors[self.index][i].load(self.simd)))
    }

    /// The texture coordinates. In an effect, [`Self::screen_uv`].
    #[cfg_attr(optimized, inline(always))]
    pub fn uv(&self) -> Float2<S> {
        Vector::new(each!(i in [0, 1] => self.varying().coordinates.uv[i].load(self.simd)))
    }

    /// The place in the frame, from (0, 0) at its top left to (1, 1).
    #[cfg_attr(optimized, inline(always))]
    pub fn screen_uv(&self) -> Float2<S> {
        let lights = &self.batch.sources.lights;
        let place = self.batch.varyings.place(self.simd, self.fragment());
        Vector::new(lights.view.raster.frame_uv(lights.origin, place))
    }

    /// The frame's width over its height.
    #[cfg_attr(optimized, inline(always))]
    pub fn aspect_ratio(&self) -> f32 {
        let [width, height] = self.batch.sources.lights.view.raster.frame;
        width as f32 / height as f32
    }

    /// The unit normal in world space, on the side that is seen. In an effect, +Y.
    #[cfg_attr(optimized, inline(always))]
    pub fn normal(&self) -> Float3<S> {
        Vector::new(normalize(load_triple(self.simd, &self.varying().normal)))
    }

    /// The position in world space.
    #[cfg_attr(optimized, inline(always))]
    pub fn position(&self) -> Float3<S> {
        Vector::new(self.relative_position()) + self.batch.sources.lights.view.eye.to_array()
    }

    /// The distance along the camera's axis. In an effect, the far plane's where nothing is.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance(&self) -> Float<S> {
        Float(self.batch.sources.lights.view.distance(self.varying().depth.load(self.simd)))
    }

    /// The unit vector towards the camera.
    #[cfg_attr(optimized, inline(always))]
    pub fn towards_camera(&self) -> Float3<S> {
        Vector::new(self.batch.sources.lights.view.towards_camera(self.relative_position()))
    }

    /// The linear RGBA of one of the [program's](super::Program::new) maps at `uv`, through the
    /// map's transform. The tapestry is the one that suits [`Self::uv`].
    ///
    /// # Panics
    /// If the program has no such map.
    #[cfg_attr(optimized, inline(always))]
    pub fn sample(&mut self, map: usize, uv: Float2<S>) -> Float4<S> {
        let footprint = self.varying().coordinates.footprint.load(self.simd);
        let Batch { sources, program, per_unit_area, .. } = &mut self.batch;
        let record: MapRecord = program.records[map];
        sources.place(0, &record, uv.lanes(), footprint * *per_unit_area);
        let texture = Ea::new(&*program.maps[map].texture);
        let sample = self.read(texture, Decoding::new(record.srgb));
        Vector::new(each!(i in [0, 1, 2, 3] => sample[i].load(self.simd)))
    }

    #[cfg_attr(optimized, inline(always))]
    fn read(&mut self, texture: Ea<'a, Texture>, decoding: Decoding) -> Rgba {
        let (fragment, mut out) = (std::slice::from_ref(self.fragment()), [Rgba::default()]);
        self.batch.sources.sample(self.simd, texture, decoding, false, fragment, &mut out);
        out[0]
    }

    /// What a matt white surface with this unit normal sends back of the ambient light, or under
    /// PBR shading of the environment's.
    #[cfg_attr(optimized, inline(always))]
    pub fn ambient_light(&self, normal: Float3<S>) -> Float3<S> {
        let lighting = self.batch.sources.lights.lighting;
        match Surroundings::of(lighting) {
            Some(surroundings) => Vector::new(surroundings.scattered(normal.lanes())),
            None => self.vector(lighting.ambient),
        }
    }

    /// The same, with all the lights.
    #[cfg_attr(optimized, inline(always))]
    pub fn diffuse_light(&mut self, normal: Float3<S>) -> Float3<S> {
        let mut sum = self.ambient_light(normal);
        for light in self.lights() {
            sum += light.color * normal.dot(light.towards).max(0.0);
        }
        sum
    }

    /// What a surface of this roughness mirrors from a direction: the environment under PBR
    /// shading, and otherwise the ambient light.
    #[cfg_attr(optimized, inline(always))]
    pub fn reflection(&mut self, direction: Float3<S>, roughness: impl IntoFloat<S>) -> Float3<S> {
        let lighting = self.batch.sources.lights.lighting;
        let Some(surroundings) = Surroundings::of(lighting) else {
            return self.vector(lighting.ambient);
        };
        let Float(roughness) = roughness.into_float(self.simd);
        let place = &mut self.batch.sources.places[0];
        surroundings.place(direction.lanes(), roughness * roughness, place);
        let sample = self.read(surroundings.texture(), Decoding::Linear);
        Vector::new(surroundings.mirrored(self.simd, &sample))
    }

    /// The lights that reach any of the pixels. Where one does not reach, its colour is zero, and
    /// the shader must make nothing of it: which pixels are shaded together is not fixed.
    #[cfg_attr(optimized, inline(always))]
    pub fn lights(&mut self) -> IncomingLights<'_, 'b, 'a, S> {
        IncomingLights { pixels: self, cursor: 0 }
    }
}

/// See [`Pixels::lights`].
pub struct IncomingLights<'p, 'b, 'a, S: Simd> {
    pixels: &'p mut Pixels<'b, 'a, S>,
    cursor: usize,
}

impl<S: Simd> Iterator for IncomingLights<'_, '_, '_, S> {
    type Item = IncomingLight<S>;

    #[cfg_attr(optimized, inline(always))]
    fn next(&mut self) -> Option<IncomingLight<S>> {
        let pixels = &mut *self.pixels;
        let (index, lanes) = (pixels.index, pixels.fragment().mask(pixels.simd));
        let Batch { fragments, varyings, .. } = pixels.batch;
        let lights = &mut pixels.batch.sources.lights;
        // Lambert's shading leaves out the π that glTF's units have.
        let unit = if Surroundings::of(lights.lighting).is_some() { FRAC_1_PI } else { 1.0 };
        loop {
            let light = lights.next(&mut self.cursor)?;
            lights.cast_shadows(pixels.simd, &light, index..index + 1, fragments, varyings);
            if let Some(arrival) = lights.arrival(&light, index, lanes) {
                let color = times(splat_triple(pixels.simd, light.color), arrival.strength * unit);
                let (towards, color) = (Vector::new(arrival.towards), Vector::new(color));
                return Some(IncomingLight {
                    towards,
                    color,
                    unshadowed: Float(arrival.unshadowed),
                });
            }
        }
    }
}
