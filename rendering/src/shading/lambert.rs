//! The `lambert` shading: `texel × √(colour × vertex colour) × √min(1, ambient + Σ light × N·L)`,
//! on stored 8-bit levels.

use cerium_taskmanager::spe_sim::{Ea, Spe};

use super::{
    Decoding, Fractions, Fragment, MAX_FRAGMENTS, Needs, Sources, Varyings,
    layer::Model,
    levels::{Levels, WHOLE, pair, to_fraction},
    lights::{LIGHTS_PER_TRANSFER, Lights},
};
use crate::{pipeline::TaskResult, simd::*};

pub(super) struct Lambert<'a> {
    /// The light on each fragment: red, green and blue, or only the first if it is white.
    sums: &'a mut [[Floats; 3]; MAX_FRAGMENTS],
}

impl<'a> Model<'a> for Lambert<'a> {
    type Color = Levels;

    fn new(spe: &'a Spe) -> TaskResult<Self> {
        Ok(Self { sums: spe.alloc_one()? })
    }

    #[inline]
    fn needs(sources: &mut Sources) -> Needs {
        Needs { depth: sources.lights.lighting.positional, ..Needs::default() }
    }

    #[simd]
    fn shade<S: Simd>(
        &mut self,
        simd: S,
        sources: &mut Sources<'a>,
        fragments: &[Fragment],
        varyings: &Varyings,
        colors: &mut [Levels],
    ) {
        sources.request_levels(simd, fragments, varyings);
        if sources.surface.lit != 0 {
            self.gather(simd, &mut sources.lights, fragments, varyings);
        }
        sources.fetch_levels(simd, fragments, varyings, Decoding::Levels, colors);
        let (tint, white) = (sources.tint(simd), sources.lights.lighting.white);
        if sources.surface.lit == 0 {
            if sources.surface.color != [1.0; 4] {
                colors.iter_mut().for_each(|color| color.store(color.load(simd).times(tint)));
            }
            return;
        }
        let whole = i32x16::splat(simd, WHOLE);
        for (color, light) in colors.iter_mut().zip(&*self.sums) {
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

impl Lambert<'_> {
    /// Sets the sums to the ambient and diffuse light on each fragment.
    #[simd]
    fn gather<S: Simd>(
        &mut self,
        simd: S,
        lights: &mut Lights,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        match (lights.lighting.positional, lights.lighting.white) {
            (true, _) => self.sum_arrivals(simd, lights, fragments, varyings),
            (false, true) => self.sum_distant::<S, 1>(simd, lights, fragments, varyings),
            (false, false) => self.sum_distant::<S, 3>(simd, lights, fragments, varyings),
        }
    }

    /// Directional lights without shadows are the same everywhere, so sums can stay in registers.
    #[cfg_attr(optimized, inline(always))]
    fn sum_distant<S: Simd, const CHANNELS: usize>(
        &mut self,
        simd: S,
        lights: &mut Lights,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        let ambient = f32x16::splat(simd, lights.lighting.ambient);
        let transfers = Ea::new(&lights.lighting.records[..]).chunks(LIGHTS_PER_TRANSFER);
        for (round, transfer) in transfers.enumerate() {
            let records = lights.inbox.get(transfer);
            for (fragment, sums) in fragments.iter().zip(&mut *self.sums) {
                let normal = load_triple(simd, &varyings.of(fragment).normal);
                let mut direct = [f32x16::splat(simd, 0.0); CHANNELS];
                for light in records {
                    let incidence = at_least(dot(normal, splat_triple(simd, light.towards)), 0.0);
                    for (direct, color) in direct.iter_mut().zip(light.color) {
                        *direct = incidence.fma(color, *direct);
                    }
                }
                let per_length = per_length(normal);
                for (sum, direct) in sums.iter_mut().zip(direct) {
                    let before = if round == 0 { ambient } else { sum.load(simd) };
                    sum.store(direct.fma(per_length, before));
                }
            }
        }
    }

    #[simd]
    fn sum_arrivals<S: Simd>(
        &mut self,
        simd: S,
        lights: &mut Lights,
        fragments: &[Fragment],
        varyings: &Varyings,
    ) {
        lights.locate(simd, fragments, varyings);
        let sums = &mut self.sums[..fragments.len()];
        sums.fill(Default::default());
        let mut cursor = 0;
        while let Some(light) = lights.next(&mut cursor) {
            lights.cast_shadows(simd, &light, 0..fragments.len(), fragments, varyings);
            for (index, (fragment, sums)) in fragments.iter().zip(&mut *sums).enumerate() {
                if let Some(arrival) = lights.arrival(&light, index, fragment.mask(simd)) {
                    let normal = load_triple(simd, &varyings.of(fragment).normal);
                    let incidence = at_least(dot(normal, arrival.towards) * arrival.strength, 0.0);
                    for (sum, color) in sums.iter_mut().zip(light.color) {
                        sum.store(incidence.fma(color, sum.load(simd)));
                    }
                }
            }
        }
        for (fragment, sums) in fragments.iter().zip(sums) {
            let per_length = per_length(load_triple(simd, &varyings.of(fragment).normal));
            for sum in sums {
                sum.store(sum.load(simd).fma(per_length, lights.lighting.ambient));
            }
        }
    }
}
