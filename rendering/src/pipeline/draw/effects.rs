//! Full-frame effects, which see a finished region as one more surface.

use super::{Canvas, multisample::write_sample};
use crate::{
    pipeline::places_in,
    shading::{FLOAT_FRAGMENTS, Fragment},
    simd::*,
};

#[simd]
pub(super) fn apply<S: Simd, const N: usize>(simd: S, canvas: &mut Canvas<N>) {
    let Canvas { view, region, varyings, spare_slots, painter, .. } = canvas;
    let raster = &view.raster;
    let per_pixel = raster.frame.map(|side| 1.0 / (side * raster.factor) as f32);

    for first in (0..region.steps).step_by(FLOAT_FRAGMENTS) {
        let mut fragments = [Fragment::default(); FLOAT_FRAGMENTS];
        let fragments = &mut fragments[..FLOAT_FRAGMENTS.min(region.steps - first)];
        for (index, fragment) in fragments.iter_mut().enumerate() {
            let (slot, step) = (*spare_slots + index, first + index);
            *fragment = Fragment { slot: slot as u8, step: step as u8, lanes: u16::MAX };
            let varying = &mut varyings.basic[slot];
            let place = places_in(simd, step);

            store_all(&mut varying.coordinates.uv, raster.frame_uv(region.origin, place));
            varying.coordinates.footprint = Floats([per_pixel[0] * per_pixel[1]; LANES]);
            store_all(&mut varying.normal, splat_triple(simd, [0.0, 1.0, 0.0]));
            varying.depth = bytemuck::cast(region.samples(step)[0].depth);
            if N > 1 {
                let (all, depth) = (mask32x16::splat(simd, true), varying.depth.load(simd));
                write_sample(step, [all], [depth], varying, &mut varyings.details[slot]);
            }
        }
        painter.apply_effects(simd, fragments, varyings);
    }
}
