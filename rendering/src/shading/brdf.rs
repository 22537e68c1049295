//! glTF's metallic-roughness reflectance: GGX highlights over a Lambertian base.

use std::f32::consts::FRAC_1_PI;

use bytemuck::{Pod, Zeroable};

use super::lights::Arrival;
use crate::simd::*;

/// What a dielectric reflects, seen head on.
const DIELECTRIC: f32 = 0.04;
/// On anything smoother, a light of no size would make a highlight of no size.
const LEAST_ROUGHNESS: f32 = 0.07;

/// Sixteen points on a surface, and the light that has left them for the camera so far.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Points {
    pub normal: [Floats; 3],
    pub towards_camera: [Floats; 3],
    pub metallic: Floats,
    pub roughness: Floats,
    pub occlusion: Floats,
    /// The part of the environment that a dielectric here mirrors.
    pub reflectance: Floats,
    pub diffuse: [Floats; 3],
    pub specular: [Floats; 3],
}

impl Points {
    /// The cosine between the normal and the camera. A bent normal that faces away is folded back.
    #[cfg_attr(optimized, inline(always))]
    pub fn facing<S: Simd>(&self, simd: S) -> f32x16<S> {
        let cosine = dot(load_triple(simd, &self.normal), load_triple(simd, &self.towards_camera));
        at_most(at_least(cosine.abs(), 1e-3), 1.0)
    }

    /// The width of the GGX lobe.
    #[cfg_attr(optimized, inline(always))]
    pub fn alpha<S: Simd>(&self, simd: S) -> f32x16<S> {
        self.roughness.load(simd) * self.roughness.load(simd)
    }

    /// Where the environment's reflection comes from. A rough lobe leans towards the normal.
    #[cfg_attr(optimized, inline(always))]
    pub fn reflection<S: Simd>(&self, simd: S) -> Triple<S> {
        let (normal, twice) = (load_triple(simd, &self.normal), self.facing(simd) * 2.0);
        each!(i in [0, 1, 2] => {
            let mirrored = normal[i].fms(twice, self.towards_camera[i].load(simd));
            mix(mirrored, normal[i], self.alpha(simd))
        })
    }

    /// Starts the sums with the environment's light: `mirrored` as the lobe sees it, and `scattered`
    /// as a matt surface does. One bounce reflects the head-on reflectance times `gain`, plus `edge`.
    #[cfg_attr(optimized, inline(always))]
    pub fn begin<S: Simd>(
        &mut self,
        base: Triple<S>,
        [mirrored, scattered]: [Triple<S>; 2],
        [gain, edge]: [f32x16<S>; 2],
    ) {
        let simd = gain.simd;
        let (metallic, occlusion) = (self.metallic.load(simd), self.occlusion.load(simd));
        // What one bounce loses between facets comes out after more, tinted again.
        let lost = 1.0 / (gain + edge) - 1.0;
        let dielectric = gain.fma(DIELECTRIC, edge) * lost.fma(DIELECTRIC, 1.0);
        let transmitted = (1.0 - dielectric) * (1.0 - metallic) * occlusion;
        self.reflectance.store(dielectric);
        for i in 0..3 {
            let metal = gain.fma(base[i], edge) * lost.fma(base[i], 1.0);
            self.specular[i].store(mix(dielectric, metal, metallic) * occlusion * mirrored[i]);
            self.diffuse[i].store(base[i] * transmitted * scattered[i]);
        }
    }

    /// Adds a light that has no size.
    #[cfg_attr(optimized, inline(always))]
    pub fn add<S: Simd>(&mut self, base: Triple<S>, color: [f32; 3], light: Arrival<S>) {
        let simd = light.strength.simd;
        let (normal, view) =
            (load_triple(simd, &self.normal), load_triple(simd, &self.towards_camera));
        let (to_light, to_camera) = (at_least(dot(normal, light.towards), 0.0), self.facing(simd));
        let alpha = at_least(self.alpha(simd), LEAST_ROUGHNESS * LEAST_ROUGHNESS);

        // The halfway vector is left unnormalised, and its sine comes from a cross product: one
        // less a cosine squared would lose a narrow highlight in rounding.
        let halfway = each!(i in [0, 1, 2] => light.towards[i] + view[i]);
        let (squared, aside) = (at_least(dot(halfway, halfway), 1e-6), cross(normal, halfway));
        let along = dot(normal, halfway) * alpha;
        let spread = along.fma(along, dot(aside, aside));
        let shadowing = mix(to_light * to_camera * 4.0, (to_light + to_camera) * 2.0, alpha);
        let peak = alpha * squared;
        let lobe = at_most((peak * peak) / (spread * spread * shadowing), 1e8);

        let off_axis = at_least((squared * inverse_root(squared)).fma(-0.5, 1.0), 0.0);
        let fresnel = (off_axis * off_axis) * (off_axis * off_axis) * off_axis;
        let metallic = self.metallic.load(simd);
        let arriving = at_least(to_light * light.strength * FRAC_1_PI, 0.0);
        let transmitted = (1.0 - fresnel) * (1.0 - DIELECTRIC) * (1.0 - metallic) * arriving;
        let reflected = lobe * arriving;
        for i in 0..3 {
            let head_on = (base[i] - DIELECTRIC).fma(metallic, DIELECTRIC);
            let specular = (1.0 - head_on).fma(fresnel, head_on) * reflected;
            self.specular[i].store(specular.fma(color[i], self.specular[i].load(simd)));
            self.diffuse[i]
                .store((base[i] * transmitted).fma(color[i], self.diffuse[i].load(simd)));
        }
    }
}
