//! Where a frame's objects lie, as far as fitting shadow maps needs to know.

use glam::{Mat3A, Vec3, Vec4};

use crate::{
    Bounds, Light, LightKind, Object, ObjectChunk, Parts,
    pipeline::{Form, View},
};

/// Within a large object, detail is looked for down to this part of its size.
const DETAIL: f32 = 0.02;

#[derive(Clone, Copy)]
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
    const NOWHERE: Bounds = Bounds { min: Vec3::MAX, max: Vec3::MIN };
    pub const NOTHING: Self = Self {
        all: Self::NOWHERE,
        seen: Self::NOWHERE,
        distances: [f32::MAX, f32::MIN],
        nearest_detail: f32::MAX,
    };

    pub fn of_chunk(parts: &Parts, chunk: &ObjectChunk, view: &View) -> Self {
        let extent_of = |object: &Object| {
            let (part, transform) = (&parts.table[object.part.index()], object.transform());
            let centre = transform.transform_point3(part.centre.into());
            let reach = Mat3A::abs(&transform.matrix3) * Vec3::from(part.reach);
            let matters = part.solid != 0 || parts.surfaces[part.surface as usize].lit != 0;
            let exists = object.opacity > 0.0 && (centre.abs() + reach).is_finite();
            (matters && exists).then(|| Self::of_box(centre, reach, view))
        };
        chunk.objects.iter().filter_map(extent_of).fold(Self::NOTHING, Self::union)
    }

    fn of_box(centre: Vec3, reach: Vec3, view: &View) -> Self {
        let all = Bounds { min: centre - reach, max: centre + reach };
        if !in_frustum(view, centre, |normal| normal.abs().dot(reach)) {
            return Self { all, ..Self::NOTHING };
        }
        let forward = view.steps[2];
        let (middle, depth) = ((centre - view.eye).dot(forward), forward.abs().dot(reach));
        let nearest_detail = (middle - depth).max(DETAIL * reach.length());
        Self { all, seen: all, distances: [middle - depth, middle + depth], nearest_detail }
    }

    fn union(self, other: Self) -> Self {
        let ([least, most], [other_least, other_most]) = (self.distances, other.distances);
        Self {
            all: self.all.union(other.all),
            seen: self.seen.union(other.seen),
            distances: [least.min(other_least), most.max(other_most)],
            nearest_detail: self.nearest_detail.min(other.nearest_detail),
        }
    }

    /// That of all the chunks, cut to the camera's range. Nothing if no object is in view.
    pub fn of_frame(chunks: impl IntoIterator<Item = Self>, view: &View) -> Option<Self> {
        let whole = chunks.into_iter().fold(Self::NOTHING, Self::union);
        let ([least, most], [near, far]) = (whole.distances, view.projection.depth_range());
        (least <= most).then_some(Self {
            distances: [least.max(near), most.min(far)],
            nearest_detail: whole.nearest_detail.max(near),
            ..whole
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

/// Whether a body may be in view, given how far it reaches along a vector, times that one's length.
fn in_frustum(view: &View, centre: Vec3, reach: impl Fn(Vec3) -> f32) -> bool {
    !Form::FRUSTUM.into_iter().any(|form| {
        let plane = Vec4::from(view.forms.coefficients(form));
        plane.dot((centre - view.eye).extend(1.0)) + reach(plane.truncate()) < 0.0
    })
}
