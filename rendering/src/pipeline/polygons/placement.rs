//! A view as one object sees it, and boxes tested against that.
//!
//! The view's forms are carried into the object's own space, all at once, so that boxes need no
//! transform and a vertex needs only one.

use glam::{DMat3, DVec3, Vec3};

use crate::{
    Object, Space,
    mesh::ClusterBlock,
    pipeline::{
        View,
        view::{Form, Forms},
    },
    simd::*,
};

/// Sixteen boxes in an object's space.
pub(crate) struct Boxes<S: Simd> {
    pub centre: Triple<S>,
    pub reach: Triple<S>,
}

impl<S: Simd> Boxes<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn of_block(simd: S, block: &ClusterBlock) -> Self {
        Self {
            centre: load_triple(simd, &block.extents.centre),
            reach: load_triple(simd, &block.extents.reach),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn splat(simd: S, centre: [f32; 3], reach: [f32; 3]) -> Self {
        Self { centre: splat_triple(simd, centre), reach: splat_triple(simd, reach) }
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn that_exist(&self) -> u64 {
        (!self.centre[0].is_nan()).to_bitmask()
    }

    /// How far a linear function with these coefficients strays from its value at the centre.
    #[cfg_attr(optimized, inline(always))]
    pub fn spread(&self, [a, b, c]: Triple<S>) -> f32x16<S> {
        let [x, y, z] = self.reach;
        x.fma(a.abs(), y.fma(b.abs(), z * c.abs()))
    }
}

pub(crate) struct Placement {
    pub forms: Forms,
    /// As [`View::near`].
    pub near: f32,
    /// How many pixels past its box the object may draw.
    pub margin: f32,
}

impl Placement {
    #[cfg_attr(optimized, inline(always))]
    pub fn new<S: Simd>(simd: S, view: &View, object: &Object, space: Space) -> Self {
        let screen;
        let (forms, eye, near) = if space == Space::World {
            (&view.forms, view.eye, view.near)
        } else {
            screen = view.screen_forms(space);
            (&screen, Vec3::ZERO, 0.0)
        };
        let [x, y, z, constant] = each!(column in [0, 1, 2, 3] => forms.0[column].load(simd));
        let [a, b, c] = object.rows;
        let mut forms = Forms::default();
        for axis in 0..3 {
            let column = x.fma(a[axis], y.fma(b[axis], z * c[axis]));
            forms.0[axis].store(column);
        }
        let [dx, dy, dz] = [a[3] - eye.x, b[3] - eye.y, c[3] - eye.z];
        forms.0[3].store(x.fma(dx, y.fma(dy, z.fma(dz, constant))));
        Self { forms, near, margin: 0.0 }
    }

    /// Sets the margin, and moves the frustum's sides out by it.
    #[inline]
    pub fn widen(&mut self, margin: f32) {
        self.margin = margin;
        for Floats(column) in &mut self.forms.0 {
            for side in [Form::Left, Form::Right, Form::Top, Form::Bottom] {
                column[side as usize] += column[Form::W as usize] * margin;
            }
        }
    }

    /// One form's coefficients of x, y and z, in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn gradient<S: Simd>(&self, simd: S, form: Form) -> Triple<S> {
        each!(axis in [0, 1, 2] => self.forms.0[axis].splat(simd, form as usize))
    }

    /// Whether one box may reach into the frustum. The lanes are the planes.
    #[cfg_attr(optimized, inline(always))]
    pub fn sees_box<S: Simd>(&self, simd: S, centre: [f32; 3], reach: [f32; 3]) -> bool {
        const PLANES: u64 = 0b11_1111 << Form::Near as u32;
        let [a, b, c, constant] = each!(column in [0, 1, 2, 3] => self.forms.0[column].load(simd));
        let [x, y, z] = centre;
        let middle = a.fma(x, b.fma(y, c.fma(z, constant)));
        let spread = Boxes::splat(simd, centre, reach).spread([a, b, c]);
        may_be_positive(middle, spread, constant).to_bitmask() & PLANES == PLANES
    }

    /// Which of 16 boxes may reach into the frustum.
    #[cfg_attr(optimized, inline(always))]
    pub fn sees_boxes<S: Simd>(&self, boxes: &Boxes<S>) -> u64 {
        let simd = boxes.centre[0].simd;
        let mut inside = mask32x16::splat(simd, true);
        for plane in Form::FRUSTUM {
            let middle = self.forms.at(plane, boxes.centre);
            let constant = self.forms.0[3].splat(simd, plane as usize);
            inside &= may_be_positive(middle, boxes.spread(self.gradient(simd, plane)), constant);
        }
        inside.to_bitmask()
    }
}

/// A box's reach covers the rounding of its own terms; this adds that of the constant. A box so
/// vast that the sum is NaN may hold anything.
#[cfg_attr(optimized, inline(always))]
fn may_be_positive<S: Simd>(
    middle: f32x16<S>,
    spread: f32x16<S>,
    constant: f32x16<S>,
) -> mask32x16<S> {
    !constant.abs().fma(4e-6, middle + spread).simd_lt(0.0)
}

/// The inverse of the matrix with these rows, times its determinant.
#[inline]
pub(super) fn adjugate([a, b, c]: [DVec3; 3]) -> DMat3 {
    DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b))
}

/// The rows of the matrix that takes an object's normals to world space, at no particular scale,
/// and whether the object is mirrored.
#[inline]
pub(super) fn normal_rows(object: &Object) -> ([[f32; 3]; 3], bool) {
    let [a, b, c] = object.rows.map(|[x, y, z, _]| DVec3::new(x.into(), y.into(), z.into()));
    let cofactors = adjugate([a, b, c]);
    let mirrored = a.dot(cofactors.x_axis) < 0.0;
    let size = cofactors.x_axis.abs().max(cofactors.y_axis.abs()).max(cofactors.z_axis.abs());
    let scale = if mirrored { -1.0 } else { 1.0 } / size.element_sum();
    ((cofactors * scale).as_mat3().to_cols_array_2d(), mirrored)
}
