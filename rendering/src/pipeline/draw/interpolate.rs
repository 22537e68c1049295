//! One triangle's attributes at the pixels of a step.

use super::planes::{Plane, Planes};
use crate::{
    pipeline::{LANE_COLUMNS, LANE_ROWS, STEP_WIDTH, span_pack::Triangle},
    shading::{Needs, Varying},
    simd::*,
};

/// Compiles `$body` once for each common set of [`Needs`], so that its loops have no branches.
macro_rules! with_constant_needs {
    ($needs:ident => $body:expr) => {
        match ($needs.uv, $needs.normal, $needs.color) {
            (true, true, false) => with_constant_needs!(@ $needs, true, true, $body),
            (true, false, false) => with_constant_needs!(@ $needs, true, false, $body),
            (false, true, false) => with_constant_needs!(@ $needs, false, true, $body),
            _ => $body,
        }
    };
    (@ $needs:ident, $uv:literal, $normal:literal, $body:expr) => {{
        let $needs = Needs { uv: $uv, normal: $normal, color: false, ..$needs };
        $body
    }};
}
pub(super) use with_constant_needs;

/// One plane along the eight rows of the band.
#[derive(Clone, Copy)]
struct Ramp<S: Simd> {
    per_column: f32x16<S>,
    per_row: f32x16<S>,
    at_anchor: f32x16<S>,
}

impl<S: Simd> Ramp<S> {
    #[inline(always)]
    fn new(simd: S, plane: &Plane, lane: usize) -> Self {
        let [per_column, per_row, value] =
            each!(term in [0, 1, 2] => plane[term].splat(simd, lane));
        Self { per_column, per_row, at_anchor: LANE_ROWS.load(simd).fma(per_row, value) }
    }

    #[inline(always)]
    fn at(&self, column: f32x16<S>) -> f32x16<S> {
        column.fma(self.per_column, self.at_anchor)
    }
}

pub(super) struct Interpolator<S: Simd> {
    needs: Needs,
    weight: Ramp<S>,
    uv: [Ramp<S>; 2],
    first_uv: [f32x16<S>; 2],
    normal: [Ramp<S>; 3],
    color: [Ramp<S>; 4],
}

impl<S: Simd> Interpolator<S> {
    #[inline(always)]
    pub fn new(simd: S, planes: &Planes, lane: usize, needs: Needs) -> Self {
        Self {
            needs,
            weight: Ramp::new(simd, &planes.weight, lane),
            uv: each!(axis in [0, 1] => Ramp::new(simd, &planes.uv[axis], lane)),
            first_uv: each!(axis in [0, 1] => planes.first_uv[axis].splat(simd, lane)),
            normal: each!(axis in [0, 1, 2] => Ramp::new(simd, &planes.normal[axis], lane)),
            color: each!(channel in [0, 1, 2, 3] => Ramp::new(simd, &planes.color[channel], lane)),
        }
    }

    /// The columns of the triangle's first step, counted from its anchor.
    #[inline(always)]
    pub fn first_column(&self, triangle: &Triangle) -> f32x16<S> {
        let offset = triangle.steps().start * STEP_WIDTH - triangle.anchor();
        LANE_COLUMNS.load(self.weight.per_row.simd) + offset as i32 as f32
    }

    /// Writes the attributes at `column` into some lanes of `varying`, or into all of them.
    #[inline(always)]
    pub fn write(&self, column: f32x16<S>, lanes: Option<mask32x16<S>>, varying: &mut Varying) {
        let correction = 1.0 / self.weight.at(column);
        if self.needs.uv {
            let [u, v] = each!(axis in [0, 1] => self.uv[axis].at(column) * correction);
            set(&mut varying.uv[0], lanes, u + self.first_uv[0]);
            set(&mut varying.uv[1], lanes, v + self.first_uv[1]);
            // The quotient rule, with its common factor applied once at the end.
            let (weight, [du, dv]) = (&self.weight, &self.uv);
            let [across, down] = each!([weight, du, dv] in [
                [weight.per_column, du.per_column, dv.per_column],
                [weight.per_row, du.per_row, dv.per_row]
            ] => {
                let (du, dv) = (u.fms(weight, du), v.fms(weight, dv));
                du.fma(du, dv * dv)
            });
            let footprint = at_least(across, down) * (correction * correction);
            set(&mut varying.footprint, lanes, footprint);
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
            let tint = crate::shading::Fractions::of_linear(color).to_lines();
            for half in 0..2 {
                set(&mut varying.tint[half], lanes, tint[half]);
            }
        }
    }
}

#[inline(always)]
fn set<S: Simd>(stored: &mut Floats, lanes: Option<mask32x16<S>>, value: f32x16<S>) {
    match lanes {
        Some(lanes) => stored.update(lanes, value),
        None => stored.store(value),
    }
}
