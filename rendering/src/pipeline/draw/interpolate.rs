//! Triangles' attributes at the pixels of a step.

use super::planes::{Plane, Planes, UvPlanes};
use crate::{
    pipeline::LANE_ROWS,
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

/// Which of 16 triangles each pixel takes its attributes from.
pub(super) trait Owners<S: Simd>: Copy {
    /// The owner's lane of `values`, in each pixel.
    fn pick(self, simd: S, values: &Floats) -> f32x16<S>;

    #[cfg_attr(optimized, inline(always))]
    fn pick_word(self, simd: S, values: &impl bytemuck::Pod) -> i32x16<S> {
        self.pick(simd, bytemuck::cast_ref(values)).bitcast()
    }
}

/// One for them all.
impl<S: Simd> Owners<S> for usize {
    #[cfg_attr(optimized, inline(always))]
    fn pick(self, simd: S, values: &Floats) -> f32x16<S> {
        values.splat(simd, self)
    }
}

impl<S: Simd> Owners<S> for u32x16<S> {
    #[cfg_attr(optimized, inline(always))]
    fn pick(self, _: S, values: &Floats) -> f32x16<S> {
        lookup_16(bytemuck::must_cast_ref(values), self).bitcast()
    }
}

/// One plane along the eight rows of the band.
#[derive(Clone, Copy)]
struct Ramp<S: Simd> {
    per_column: f32x16<S>,
    at_anchor: f32x16<S>,
}

impl<S: Simd> Ramp<S> {
    #[cfg_attr(optimized, inline(always))]
    fn new(simd: S, plane: &Plane, owners: impl Owners<S>) -> Self {
        let [per_column, per_row, value] =
            each!(term in [0, 1, 2] => owners.pick(simd, &plane[term]));
        Self { per_column, at_anchor: LANE_ROWS.load(simd).fma(per_row, value) }
    }

    #[cfg_attr(optimized, inline(always))]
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
    #[cfg_attr(optimized, inline(always))]
    fn new(simd: S, planes: &UvPlanes, owners: impl Owners<S>) -> Self {
        let [across, footprint_down] = each!(way in [0, 1] => {
            each!(term in [0, 1, 2] => owners.pick(simd, &planes.footprint[way][term]))
        });
        Self {
            uv: each!(axis in [0, 1] => Ramp::new(simd, &planes.uv[axis], owners)),
            first: each!(axis in [0, 1] => owners.pick(simd, &planes.first[axis])),
            footprint_across: quadratic(across, LANE_ROWS.load(simd)),
            footprint_down,
        }
    }

    #[cfg_attr(optimized, inline(always))]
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
    #[cfg_attr(optimized, inline(always))]
    pub fn new(simd: S, planes: &Planes, owners: impl Owners<S>, needs: Needs) -> Self {
        Self {
            needs,
            weight: Ramp::new(simd, &planes.weight, owners),
            uv: UvRamps::new(simd, &planes.uvs[0], owners),
            normal: each!(axis in [0, 1, 2] => Ramp::new(simd, &planes.normal[axis], owners)),
            color: each!(i in [0, 1, 2, 3] => Ramp::new(simd, &planes.color[i], owners)),
        }
    }

    /// Writes the attributes at `column` into some lanes of `varying`, or into all of them.
    #[cfg_attr(optimized, inline(always))]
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
#[cfg_attr(optimized, inline(always))]
pub(super) fn write_detail<S: Simd>(
    planes: &Planes,
    owners: impl Owners<S>,
    needs: Needs,
    column: f32x16<S>,
    lanes: mask32x16<S>,
    detail: &mut Detail,
) {
    let simd = column.simd;
    if needs.second_uv {
        let correction = 1.0 / Ramp::new(simd, &planes.weight, owners).at(column);
        let ramps = UvRamps::new(simd, &planes.uvs[1], owners);
        ramps.write(column, correction, Some(lanes), &mut detail.second);
    }
    if needs.tangent.is_some() {
        for (stored, axis) in detail.tangent_axis.iter_mut().zip(&planes.tangents.axis) {
            stored.update(lanes, owners.pick(simd, axis));
        }
        detail.handedness.update(lanes, owners.pick(simd, &planes.tangents.handedness));
    }
}

#[cfg_attr(optimized, inline(always))]
fn quadratic<S: Simd>([a, b, c]: [f32x16<S>; 3], at: f32x16<S>) -> f32x16<S> {
    at.fma(at.fma(a, b), c)
}

#[cfg_attr(optimized, inline(always))]
fn set<S: Simd>(stored: &mut Floats, lanes: Option<mask32x16<S>>, value: f32x16<S>) {
    match lanes {
        Some(lanes) => stored.update(lanes, value),
        None => stored.store(value),
    }
}
