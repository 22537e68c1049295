//! The environment as one frame sees it.

use cerium_taskmanager::spe_sim::Ea;

use super::{Coordinates, Lighting, Rgba};
use crate::{
    Texture,
    environment::{Prefiltered, harmonics, texel, to_map},
    simd::*,
};

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    environment: &'a Prefiltered,
    heading: [f32; 2],
    intensity: f32,
}

impl<'a> Surroundings<'a> {
    /// Only PBR shading has any.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(lighting: &'a Lighting) -> Option<Self> {
        Some(Self {
            environment: lighting.environment.as_deref()?,
            heading: lighting.heading,
            intensity: lighting.ambient,
        })
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn texture(self) -> Ea<'a, Texture> {
        Ea::new(&self.environment.texture)
    }

    /// Finds where the texture holds the light from a direction, blurred by a GGX lobe this wide.
    #[cfg_attr(optimized, inline(always))]
    pub fn place<S: Simd>(self, direction: Triple<S>, alpha: f32x16<S>, place: &mut Coordinates) {
        store_all(&mut place.uv, to_map(self.turn(direction)));
        place.footprint.store(alpha * alpha * self.environment.widest_footprint);
    }

    /// The light that a sample of the texture stands for.
    #[cfg_attr(optimized, inline(always))]
    pub fn mirrored<S: Simd>(self, simd: S, sample: &Rgba) -> Triple<S> {
        texel::decode(each!(i in [0, 1, 2, 3] => sample[i].load(simd)), self.intensity)
    }

    /// What a matt white surface with this unit normal sends back.
    #[cfg_attr(optimized, inline(always))]
    pub fn scattered<S: Simd>(self, normal: Triple<S>) -> Triple<S> {
        let [constant, weights @ ..] = &self.environment.harmonics;
        let mut sum = splat_triple(normal[0].simd, *constant);
        let terms = harmonics(self.turn(normal));
        for term in 0..terms.len() {
            sum = each!(i in [0, 1, 2] => terms[term].fma(weights[term][i], sum[i]));
        }
        each!(i in [0, 1, 2] => at_least(sum[i] * self.intensity, 0.0))
    }

    #[cfg_attr(optimized, inline(always))]
    fn turn<S: Simd>(self, [x, y, z]: Triple<S>) -> Triple<S> {
        let [cosine, sine] = self.heading;
        [x.fma(cosine, z * sine), y, z.fms(cosine, x * sine)]
    }
}
