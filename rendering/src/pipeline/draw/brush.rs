//! Shading one surface's pixels where they lie, when a pixel has one sample.

use super::{
    Canvas,
    crowd::{Crowd, owners},
    interpolate::{Interpolator, Owners, with_constant_needs, write_detail},
};
use crate::{
    pipeline::{REGION_STEPS, STEP_WIDTH},
    shading::{Fragment, MAX_FRAGMENTS, Needs},
    simd::*,
};

/// For each step of the region, the bit mask of the lanes that the current surface owns.
type Coverage = [u16; REGION_STEPS];

/// Interpolates the `triangles` that have been set up, wherever they own a pixel.
#[simd]
pub(super) fn interpolate<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    triangles: usize,
    needs: Needs,
    coverage: &mut Coverage,
) {
    with_constant_needs!(needs => interpolate_what(simd, canvas, triangles, needs, coverage));
}

#[cfg_attr(optimized, inline(always))]
fn interpolate_what<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    triangles: usize,
    needs: Needs,
    coverage: &mut Coverage,
) {
    let crowd = Crowd::find(simd, canvas.fetcher.fetched, triangles);
    for step in crowd.steps() {
        let orders = canvas.region.samples(step)[0].order.load(simd);
        let brush = Brush::new(simd, canvas, owners(canvas.fetcher.fetched, orders), needs);
        brush.write(canvas, step, orders.simd_eq(brush.order), coverage);
    }
    // As in the depth test, narrow triangles have no branch to guess wrongly.
    let [first, last] = each!(end in [0, 1] => canvas.fetcher.fetched.steps[end].load(simd));
    let (alone, narrow) =
        (first_lanes(triangles) & !crowd.lanes, (last - first).simd_lt(2).to_bitmask());
    for lane in set_bits(alone & narrow) {
        let (brush, steps) =
            (Brush::new(simd, canvas, lane, needs), canvas.fetcher.fetched.steps(lane));
        for step in [steps.start, steps.end - 1] {
            brush.write(canvas, step, owned(canvas, step, brush.order), coverage);
        }
    }
    for lane in set_bits(alone & !narrow) {
        let brush = Brush::new(simd, canvas, lane, needs);
        for step in canvas.fetcher.fetched.steps(lane) {
            let owned = owned(canvas, step, brush.order);
            if owned.any_true() {
                brush.write(canvas, step, owned, coverage);
            }
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn owned<S: Simd, const N: usize>(
    canvas: &Canvas<N>,
    step: usize,
    order: i32x16<S>,
) -> mask32x16<S> {
    canvas.region.samples(step)[0].order.load(order.simd).simd_eq(order)
}

/// Writes triangles' attributes into the pixels that they own.
struct Brush<S: Simd, O> {
    interpolator: Interpolator<S>,
    order: i32x16<S>,
    /// The region's first step, counted from the anchor.
    columns: f32x16<S>,
    owners: O,
    needs: Needs,
}

impl<S: Simd, O: Owners<S>> Brush<S, O> {
    #[cfg_attr(optimized, inline(always))]
    fn new<const N: usize>(simd: S, canvas: &Canvas<N>, owners: O, needs: Needs) -> Self {
        let fetched = &canvas.fetcher.fetched;
        Self {
            interpolator: Interpolator::new(simd, canvas.planes, owners, needs),
            order: owners.pick_word(simd, &fetched.order),
            columns: fetched.columns(simd, owners, 0),
            owners,
            needs,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn write<const N: usize>(
        &self,
        canvas: &mut Canvas<N>,
        step: usize,
        owned: mask32x16<S>,
        coverage: &mut Coverage,
    ) {
        let (simd, Canvas { region, fetcher, planes, varyings, .. }) = (self.order.simd, canvas);
        let column = self.columns + (step * STEP_WIDTH) as i32 as f32;
        coverage[step % REGION_STEPS] |= owned.to_bitmask() as u16;
        self.interpolator.write(column, Some(owned), &mut varyings.basic[step]);
        if self.needs.detail() {
            write_detail(
                planes,
                self.owners,
                self.needs,
                column,
                owned,
                &mut varyings.details[step],
            );
        }
        if let Some(ids) = region.object_ids.get_mut(step) {
            ids.update(owned, self.owners.pick_word(simd, &fetcher.fetched.object_id).bitcast());
        }
    }
}

/// Paints what has been interpolated.
#[simd]
pub(super) fn shade_surface<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    needs: Needs,
    coverage: &Coverage,
) {
    let Canvas { region, varyings, painter, .. } = canvas;
    let mut fragments = [Fragment::default(); REGION_STEPS];
    let mut count = 0;
    for (quarter, lanes) in coverage.as_chunks().0.iter().enumerate() {
        for step in ones(u16x32::load_array_ref(simd, lanes).simd_ne(0).to_bitmask()) {
            let step = (32 * quarter + step) % REGION_STEPS;
            fragments[count % REGION_STEPS] =
                Fragment { slot: step as u8, step: step as u8, lanes: coverage[step] };
            count += 1;
        }
    }
    for fragments in fragments[..count].chunks(MAX_FRAGMENTS) {
        if needs.depth {
            for step in fragments.iter().map(|fragment| usize::from(fragment.step)) {
                varyings.basic[step].depth = bytemuck::cast(region.nearest[step].depth);
            }
        }
        painter.paint(simd, fragments, &[], varyings, None);
    }
}
