//! One triangle's attributes at the pixels of a step.

use super::planes::{Plane, Planes, UvPlanes};
use crate::{
    pipeline::{LANE_COLUMNS, LANE_ROWS, STEP_WIDTH, span_pack::Triangle},
    shading::{Coordinates, Detail, Fractions, Needs, Varying},
    simd::*,
};

/// Compiles `$body` once for each common set of [`Needs`], so that its loops have no branches.
macro_rules! with_constant_needs {
    ($needs:ident => $body:expr) => {
        match ($needs.uv, $needs.normal, $needs.color || $needs.detail()) {
            (true, true, false) => with_constant_needs!(@ $needs, true, true, $body),
            (true, false, false) => with_constant_needs!(@ $needs, true, false, $body),
            (false, true, false) => with_constant_needs!(@ $needs, false, true, $body),
            _ => $body,
        }
    };
    (@ $needs:ident, $uv:literal, $normal:literal, $body:expr) => {{
        let $needs = Needs { uv: $uv, normal: $normal, depth: $needs.depth, ..Needs::default() };
        $body
    }};
}
pub(super) use with_constant_needs;

/// One plane along the eight rows of the band.
#[derive(Clone, Copy)]
struct Ramp<S: Simd> {
    per_column: f32x16<S>,
    at_anchor: f32x16<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(simd: S, plane: &Plane, lane: usize) -> Self {
        let [per_column, per_row, value] =
            each!(term in [0, 1, 2] => plane[term].splat(simd, lane));
        Self { per_column, at_anchor: LANE_ROWS.load(simd).fma(per_row, value) }
    }

    #[inline(always)]
    fn at(&self, column: f32x16<S>) -> f32x16<S> {
        column.fma(self.per_column, self.at_anchor)
    }
}

/// One set of texture coordinates along the eight rows of the band.
struct UvRamps<S: Simd> {
    uv: [Ramp<S>; 2],
    first: [f32x16<S>; 2],
    footprint_across: f32x16<S>,
    footprint_down: [f32x16<S>; 3],
}

impl<S: Simd> UvRamps<S> {
    #[inline(always)]
    fn new(simd: S, planes: &UvPlanes, lane: usize) -> Self {
        let [across, footprint_down] = each!(way in [0, 1] => {
            each!(term in [0, 1, 2] => planes.footprint[way][term].splat(simd, lane))
        });
        Self {
            uv: each!(axis in [0, 1] => Ramp::new(simd, &planes.uv[axis], lane)),
            first: each!(axis in [0, 1] => planes.first[axis].splat(simd, lane)),
            footprint_across: quadratic(across, LANE_ROWS.load(simd)),
            footprint_down,
        }
    }

    #[inline(always)]
    fn write(
        &self,
        column: f32x16<S>,
        correction: f32x16<S>,
        lanes: Option<mask32x16<S>>,
        out: &mut Coordinates,
    ) {
        for axis in 0..2 {
            set(
                &mut out.uv[axis],
                lanes,
                self.uv[axis].at(column).fma(correction, self.first[axis]),
            );
        }
        let (down, squared) = (quadratic(self.footprint_down, column), correction * correction);
        set(&mut out.footprint, lanes, at_least(self.footprint_across, down) * (squared * squared));
    }
}

pub(super) struct Interpolator<S: Simd> {
    needs: Needs,
    weight: Ramp<S>,
    uv: UvRamps<S>,
    normal: [Ramp<S>; 3],
    color: [Ramp<S>; 4],
}

impl<S: Simd> Interpolator<S> {
    #[inline(always)]
    pub fn new(simd: S, planes: &Planes, lane: usize, needs: Needs) -> Self {
        Self {
            needs,
            weight: Ramp::new(simd, &planes.weight, lane),
            uv: UvRamps::new(simd, &planes.uvs[0], lane),
            normal: each!(axis in [0, 1, 2] => Ramp::new(simd, &planes.normal[axis], lane)),
            color: each!(channel in [0, 1, 2, 3] => Ramp::new(simd, &planes.color[channel], lane)),
        }
    }

    /// The columns of the triangle's first step, counted from its anchor.
    #[inline(always)]
    pub fn first_column(&self, triangle: &Triangle) -> f32x16<S> {
        let columns = LANE_COLUMNS.load(self.weight.per_column.simd);
        let offset = triangle.steps().start * STEP_WIDTH - triangle.anchor();
        if offset == 0 { columns } else { columns + offset as f32 }
    }

    /// Writes the attributes at `column` into some lanes of `varying`, or into all of them.
    #[inline(always)]
    pub fn write(&self, column: f32x16<S>, lanes: Option<mask32x16<S>>, varying: &mut Varying) {
        let correction = 1.0 / self.weight.at(column);
        if self.needs.uv {
            self.uv.write(column, correction, lanes, &mut varying.coordinates);
        }
        if self.needs.normal {
            // Its length is of no account, so it needs no correction.
            for axis in 0..3 {
                set(&mut varying.normal[axis], lanes, self.normal[axis].at(column));
            }
        }
        if self.needs.color {
            let color =
                each!(channel in [0, 1, 2, 3] => self.color[channel].at(column) * correction);
            let tint = Fractions::of_linear(color).to_lines();
            for (stored, half) in varying.tint.iter_mut().zip(tint) {
                set(stored, lanes, half);
            }
        }
    }
}

/// Writes the rarer attributes. They are read straight from the planes, to spare registers.
#[inline(always)]
pub(super) fn write_detail<S: Simd>(
    planes: &Planes,
    lane: usize,
    needs: Needs,
    column: f32x16<S>,
    lanes: mask32x16<S>,
    detail: &mut Detail,
) {
    let simd = column.simd;
    if needs.second_uv {
        let correction = 1.0 / Ramp::new(simd, &planes.weight, lane).at(column);
        let ramps = UvRamps::new(simd, &planes.uvs[1], lane);
        ramps.write(column, correction, Some(lanes), &mut detail.second);
    }
    if needs.tangent.is_some() {
        for (stored, axis) in detail.tangent_axis.iter_mut().zip(&planes.tangents.axis) {
            stored.update(lanes, axis.splat(simd, lane));
        }
        detail.handedness.update(lanes, planes.tangents.handedness.splat(simd, lane));
    }
}

#[inline(always)]
fn quadratic<S: Simd>([a, b, c]: [f32x16<S>; 3], at: f32x16<S>) -> f32x16<S> {
    at.fma(at.fma(a, b), c)
}

#[inline(always)]
fn set<S: Simd>(stored: &mut Floats, lanes: Option<mask32x16<S>>, value: f32x16<S>) {
    match lanes {
        Some(lanes) => stored.update(lanes, value),
        None => stored.store(value),
    }
}
