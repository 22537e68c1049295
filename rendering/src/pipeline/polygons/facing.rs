//! Skipping clusters that face away, by their normal cones.
//!
//! Snapping can turn a sliver over, so facing away is not enough: a cluster is skipped only if
//! every triangle is sure to be wider on screen than snapping and rounding can undo. The picture is
//! then the same as if each had been tested.

use glam::Vec4;

use super::{
    Boxes, Placement,
    placement::adjugate,
    project::{GUARD_BAND, SUBPIXELS},
};
use crate::{mesh::Cone, pipeline::view::Form, simd::*};

/// The farthest that snapping moves a vertex, and a little more.
const SNAP: f32 = 0.8 / SUBPIXELS;
/// The rounding of a projection, relative to its terms.
const ROUNDING: f32 = 5e-7;

/// A triangle's area on screen, times its three Ws, is its normal dotted with
/// `spread * corner + sight`. Positive is facing away.
pub(super) struct Facing {
    spread: f32,
    sight: [f32; 3],
    /// Bounds on how fast X and Y together, and W, change in the object's space.
    screen_slope: f32,
    w_slope: f32,
}

impl Facing {
    #[inline]
    pub fn new(placement: &Placement, mirrored: bool) -> Self {
        let [x, y, w] = [Form::X, Form::Y, Form::W]
            .map(|form| Vec4::from(placement.forms.coefficients(form)).as_dvec4());
        let [a, b, c] = [x, y, w].map(|form| form.truncate());
        let screen_slope = (a.length_squared() + b.length_squared()).sqrt();
        // Dividing by the slope here keeps every later product within range.
        let scale = if mirrored { -1.0 } else { 1.0 } / screen_slope;
        let adjugate = adjugate([a, b, c]) * scale;
        Self {
            spread: a.dot(adjugate.x_axis) as f32,
            sight: (adjugate * glam::dvec3(x.w, y.w, w.w)).as_vec3().into(),
            screen_slope: screen_slope as f32,
            w_slope: c.length() as f32,
        }
    }

    /// Which of 16 clusters have no triangle that could be drawn from the front.
    #[cfg_attr(optimized, inline(always))]
    pub fn turned_away<S: Simd>(
        &self,
        placement: &Placement,
        boxes: &Boxes<S>,
        cones: &Cone<Floats>,
    ) -> u64 {
        let (simd, forms) = (boxes.centre[0].simd, &placement.forms);
        let sight =
            each!(axis in [0, 1, 2] => boxes.centre[axis].fma(self.spread, self.sight[axis]));
        let along = dot(sight, load_triple(simd, &cones.axis));
        let squared = dot(sight, sight);
        let aside = (squared.fma(1.000_01, -(along * along))).sqrt();
        let least_facing = along * cones.cosine.load(simd)
            - aside * cones.sine.load(simd)
            - cones.thickness.load(simd) * self.spread.abs();

        let radius = dot(boxes.reach, boxes.reach).sqrt();
        let [x, y, w, past_near] =
            each!(form in [Form::X, Form::Y, Form::W, Form::Near] => forms.at(form, boxes.centre));
        let (most_w, least_w) = (radius.fma(self.w_slope, w), radius.fma(-self.w_slope, w));
        let per_w = 1.0 / least_w;
        let off_centre = radius.fma(self.screen_slope, x.abs() + y.abs()) * per_w;
        let stretch = off_centre.fma(self.w_slope / self.screen_slope, 1.0);
        let [x0, y0, w0] =
            each!(form in [Form::X, Form::Y, Form::W] => forms.coefficients(form)[3].abs());
        let terms = (dot(boxes.centre, boxes.centre).sqrt() + radius) * stretch * self.screen_slope
            + off_centre.fma(w0, x0 + y0);
        let moved = (terms * per_w).fma(ROUNDING, SNAP);

        // A triangle's inradius on screen is twice its area over its perimeter.
        let needed = moved * stretch * (most_w * per_w) * (most_w * most_w);
        let wide_enough = (least_facing * cones.inradius.load(simd)).simd_gt(needed)
            & needed.is_normal()
            & squared.is_normal();
        let unclipped = past_near.simd_gt(boxes.spread(placement.gradient(simd, Form::Near)))
            & least_w.simd_gt(0.0)
            & off_centre.simd_lt(GUARD_BAND / 2.0);
        (wide_enough & unclipped).to_bitmask()
    }
}
