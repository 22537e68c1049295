//! Shading one surface's pixels where they lie, when a pixel has one sample.

use super::{
    Canvas,
    interpolate::{Interpolator, with_constant_needs, write_detail},
};
use crate::{
    pipeline::{LANE_COLUMNS, REGION_STEPS, STEP_WIDTH, span_pack::Triangle},
    shading::{Fragment, MAX_FRAGMENTS, Needs},
    simd::*,
};

/// For each step of the region, the bit mask of the lanes that the current surface owns.
type Coverage = [u16; REGION_STEPS];

/// Interpolates triangles that have been set up, wherever they own a pixel.
#[simd]
pub(super) fn interpolate<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    triangles: &[Triangle],
    needs: Needs,
    coverage: &mut Coverage,
) {
    with_constant_needs!(needs => interpolate_what(simd, canvas, triangles, needs, coverage));
}

#[inline(always)]
fn interpolate_what<S: Simd, const N: usize>(
    simd: S,
    canvas: &mut Canvas<N>,
    triangles: &[Triangle],
    needs: Needs,
    coverage: &mut Coverage,
) {
    // As in the depth test, narrow triangles go first, with no branch to guess wrongly.
    let narrow = triangles.iter().rfold(0, |bits, it| bits << 1 | u64::from(it.steps().len() <= 2));
    for lane in set_bits(narrow) {
        let (brush, steps) =
            (Brush::new(simd, canvas, &triangles[lane], lane, needs), triangles[lane].steps());
        for step in [steps.start, steps.end - 1] {
            brush.write(canvas, step, brush.owned(canvas, step), coverage);
        }
    }
    for lane in set_bits(first_lanes(triangles.len()) & !narrow) {
        let brush = Brush::new(simd, canvas, &triangles[lane], lane, needs);
        for step in triangles[lane].steps() {
            let owned = brush.owned(canvas, step);
            if owned.any_true() {
                brush.write(canvas, step, owned, coverage);
            }
        }
    }
}

/// Writes one triangle's attributes into the pixels that it owns.
struct Brush<S: Simd> {
    interpolator: Interpolator<S>,
    order: i32x16<S>,
    anchor: i32,
    lane: usize,
    needs: Needs,
}

impl<S: Simd> Brush<S> {
    #[inline(always)]
    fn new<const N: usize>(
        simd: S,
        canvas: &Canvas<N>,
        triangle: &Triangle,
        lane: usize,
        needs: Needs,
    ) -> Self {
        let interpolator = Interpolator::new(simd, canvas.planes, lane, needs);
        Self {
            interpolator,
            order: i32x16::splat(simd, triangle.order),
            anchor: triangle.anchor() as i32,
            lane,
            needs,
        }
    }

    #[inline(always)]
    fn owned<const N: usize>(&self, canvas: &Canvas<N>, step: usize) -> mask32x16<S> {
        canvas.region.samples(step)[0].order.load(self.order.simd).simd_eq(self.order)
    }

    #[inline(always)]
    fn write<const N: usize>(
        &self,
        canvas: &mut Canvas<N>,
        step: usize,
        owned: mask32x16<S>,
        coverage: &mut Coverage,
    ) {
        let (simd, Canvas { region, fetcher, planes, varyings, .. }) = (self.order.simd, canvas);
        let column = LANE_COLUMNS.load(simd) + ((step * STEP_WIDTH) as i32 - self.anchor) as f32;
        coverage[step % REGION_STEPS] |= owned.to_bitmask() as u16;
        self.interpolator.write(column, Some(owned), &mut varyings.basic[step]);
        if self.needs.detail() {
            write_detail(planes, self.lane, self.needs, column, owned, &mut varyings.details[step]);
        }
        if let Some(ids) = region.object_ids.get_mut(step) {
            ids.update(owned, u32x16::splat(simd, fetcher.fetched.objects[self.lane].id));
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
        let mut steps = u16x32::load_array_ref(simd, lanes).simd_ne(0).to_bitmask();
        while steps != 0 {
            let step = (32 * quarter + steps.trailing_zeros() as usize) % REGION_STEPS;
            steps &= steps - 1;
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
