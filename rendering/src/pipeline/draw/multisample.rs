//! Shading once for each triangle in a pixel, when a pixel has several samples.
//!
//! A step along an edge belongs to several triangles at once, so it cannot hold its own attributes.
//! Instead each triangle's part of a step goes into the first vector that has those lanes free. No
//! lane moves, so this costs no permute, and the two sides of an edge fill each other's gaps.

use super::{
    Canvas,
    interpolate::{Interpolator, Owners, with_constant_needs, write_detail},
};
use crate::{
    pipeline::{SAMPLES, STEP_WIDTH, places_in},
    shading::{Detail, Fragment, MAX_FRAGMENTS, Needs, Stroke, Varying},
    simd::*,
};

const MAX_STROKES: usize = 128;

/// One surface's fragments, on their way to being painted.
pub(super) struct Gathering {
    /// The lanes in use in each slot of the varyings.
    used: [u16; MAX_FRAGMENTS],
    strokes: [Stroke; MAX_STROKES],
    count: usize,
}

impl Default for Gathering {
    fn default() -> Self {
        Self { used: [0; MAX_FRAGMENTS], strokes: [Stroke::default(); MAX_STROKES], count: 0 }
    }
}

impl Gathering {
    /// Interpolates the `triangles` that have been set up, wherever they own a sample.
    #[simd]
    pub fn gather<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        triangles: usize,
        needs: Needs,
    ) {
        with_constant_needs!(needs => self.gather_what(simd, canvas, triangles, needs));
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather_what<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        triangles: usize,
        needs: Needs,
    ) {
        let (mut used, mut count) = (u16x32::load_array_ref(simd, &self.used), self.count);
        for lane in 0..triangles {
            let interpolator = Interpolator::new(simd, canvas.planes, lane, needs);
            let fetched = &canvas.fetcher.fetched;
            let (order, steps) = (lane.pick_word(simd, &fetched.order), fetched.steps(lane));
            let mut column = fetched.columns(simd, lane, steps.start);
            for step in steps {
                let mut samples = [mask32x16::splat(simd, false); N];
                for (owned, nearest) in samples.iter_mut().zip(canvas.region.samples(step)) {
                    *owned = nearest.order.load(simd).simd_eq(order);
                }
                let owned = any_sample(samples);
                let bits = owned.to_bitmask() as u16;
                if bits != 0 {
                    let mut free = (used & bits).simd_eq(0).to_bitmask();
                    if free == 0 || count == MAX_STROKES {
                        (self.used, self.count) = (used.to_array(), count);
                        self.paint(simd, canvas);
                        (used, count, free) = (u16x32::splat(simd, 0), 0, 1);
                    }
                    let first_free = mask16x32::from_bitmask(simd, free & free.wrapping_neg());
                    used = first_free.select(used | bits, used);
                    let slot = free.trailing_zeros() as usize % MAX_FRAGMENTS;
                    self.strokes[count % MAX_STROKES] = stroke(slot, step, samples);
                    count += 1;

                    let Canvas { region, planes, varyings, .. } = &mut *canvas;
                    let (varying, detail) =
                        (&mut varyings.basic[slot], &mut varyings.details[slot]);
                    interpolator.write(column, Some(owned), varying);
                    if needs.detail() {
                        write_detail(planes, lane, needs, column, owned, detail);
                    }
                    if needs.depth {
                        let mut depths = [column; N];
                        for (depth, nearest) in depths.iter_mut().zip(region.samples(step)) {
                            *depth = nearest.depth.load(simd).bitcast();
                        }
                        write_sample(step, samples, depths, varying, detail);
                    }
                }
                column += STEP_WIDTH as f32;
            }
        }
        (self.used, self.count) = (used.to_array(), count);
    }

    /// Paints what has been gathered.
    #[simd]
    pub fn paint<S: Simd, const N: usize>(&mut self, simd: S, canvas: &mut Canvas<N>) {
        let used = std::mem::take(&mut self.used);
        let strokes = &self.strokes[..std::mem::take(&mut self.count)];
        let fragments: [Fragment; MAX_FRAGMENTS] =
            std::array::from_fn(|slot| Fragment { slot: slot as u8, step: 0, lanes: used[slot] });
        let count = u16x32::load_array_ref(simd, &used).simd_ne(0).to_bitmask().count_ones();
        if count > 0 {
            canvas.painter.paint(
                simd,
                &fragments[..count as usize],
                strokes,
                &canvas.varyings,
                None,
            );
        }
    }
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn any_sample<S: Simd, const N: usize>(samples: [mask32x16<S>; N]) -> mask32x16<S> {
    let mut any = samples[0];
    for &lanes in &samples[1..] {
        any |= lanes;
    }
    any
}

#[cfg_attr(optimized, inline(always))]
pub(super) fn stroke<S: Simd, const N: usize>(
    fragment: usize,
    step: usize,
    samples: [mask32x16<S>; N],
) -> Stroke {
    let mut stroke = Stroke { fragment: fragment as u8, step: step as u8, ..Stroke::default() };
    for (bits, lanes) in stroke.lanes.iter_mut().zip(samples) {
        *bits = lanes.to_bitmask() as u16;
    }
    stroke
}

/// Places each pixel at the first of its `samples`. Its centre may be off the triangle, and a
/// position there would be in the wrong shadow.
#[cfg_attr(optimized, inline(always))]
pub(super) fn write_sample<S: Simd, const N: usize>(
    step: usize,
    samples: [mask32x16<S>; N],
    depths: [f32x16<S>; N],
    varying: &mut Varying,
    detail: &mut Detail,
) {
    let simd = depths[0].simd;
    let centre = places_in(simd, step);
    let (mut depth, mut offset) =
        (depths[N - 1], each!(axis in [0, 1] => f32x16::splat(simd, SAMPLES[N - 1][axis])));
    for sample in (0..N - 1).rev() {
        let lanes = samples[sample];
        depth = lanes.select(depths[sample], depth);
        offset =
            each!(i in [0, 1] => lanes.select(f32x16::splat(simd, SAMPLES[sample][i]), offset[i]));
    }
    let lanes = any_sample(samples);
    varying.depth.update(lanes, depth);
    for axis in 0..2 {
        detail.sample[axis].update(lanes, centre[axis] + offset[axis]);
    }
}
