//! Where a frame's objects lie, as far as fitting shadow maps needs to know.

use glam::{Mat3A, Vec3, Vec4};

use crate::{
    Bounds, DrawList, Light, LightKind,
    pipeline::{Form, View},
};

/// Within a large object, detail is looked for down to this part of its size.
const DETAIL: f32 = 0.02;

pub(super) struct Extent {
    /// Around all that can cast or receive a shadow, and around those that are in view.
    pub all: Bounds,
    pub seen: Bounds,
    /// The least and the greatest distance along the camera's axis at which anything is seen.
    pub distances: [f32; 2],
    /// The distance from which on shadows deserve a cascade of their own.
    pub nearest_detail: f32,
}

impl Extent {
    /// Nothing if no object is in view.
    pub fn of(list: &DrawList, view: &View) -> Option<Self> {
        let nowhere = Bounds { min: Vec3::MAX, max: Vec3::MIN };
        let (mut all, mut seen) = (nowhere, nowhere);
        let (mut least, mut most, mut nearest_detail) = (f32::MAX, f32::MIN, f32::MAX);
        let forward = view.steps[2];
        for object in list.objects() {
            let (part, transform) = (&list.parts.table[object.part.index()], object.transform());
            let centre = transform.transform_point3(part.centre.into());
            let reach = Mat3A::abs(&transform.matrix3) * Vec3::from(part.reach);
            if part.solid == 0 || !(centre.abs() + reach).is_finite() {
                continue;
            }
            let bounds = Bounds { min: centre - reach, max: centre + reach };
            all = all.union(bounds);
            if in_frustum(view, centre, |normal| normal.abs().dot(reach)) {
                seen = seen.union(bounds);
                let (middle, depth) = ((centre - view.eye).dot(forward), forward.abs().dot(reach));
                (least, most) = (least.min(middle - depth), most.max(middle + depth));
                nearest_detail = nearest_detail.min((middle - depth).max(DETAIL * reach.length()));
            }
        }
        let [near, far] = view.projection.depth_range();
        let distances = [least.max(near), most.min(far)];
        (least <= most).then_some(Self {
            all,
            seen,
            distances,
            nearest_detail: nearest_detail.max(near),
        })
    }

    pub fn may_be_lit(&self, light: &Light, view: &View) -> bool {
        let reaches = match light.kind {
            LightKind::Directional { .. } => true,
            LightKind::Point { position, range } | LightKind::Spot { position, range, .. } => {
                position.max(self.seen.min).min(self.seen.max).distance(position) < range
                    && in_frustum(view, position, |normal| normal.length() * range)
            }
        };
        reaches && light.color != Vec3::ZERO
    }
}

pub(super) fn corners(bounds: &Bounds) -> [Vec3; 8] {
    let pick = |index: usize, axis: usize| [bounds.min, bounds.max][index >> axis & 1][axis];
    std::array::from_fn(|index| [0, 1, 2].map(|axis| pick(index, axis)).into())
}

/// Whether a body may be in view, given how far it reaches along a vector, times that one's length.
fn in_frustum(view: &View, centre: Vec3, reach: impl Fn(Vec3) -> f32) -> bool {
    !Form::FRUSTUM.into_iter().any(|form| {
        let plane = Vec4::from(view.forms.coefficients(form));
        plane.dot((centre - view.eye).extend(1.0)) + reach(plane.truncate()) < 0.0
    })
}
