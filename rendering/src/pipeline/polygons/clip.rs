//! Clipping, for the few triangles that cross the near plane or leave the guard band.
//!
//! Only positions are clipped: DrawSpan interpolates from the original corners. Two triangles that
//! share an edge cut it at the same point, as the cut always runs from the inside outwards.

use super::project::GUARD_BAND;
use crate::simd::LANES;

#[derive(Clone, Copy, Default)]
pub(super) struct ClipVertex {
    /// X, Y, W, D and the distance inside the near plane.
    pub homogeneous: [f64; 5],
    /// The cluster's vertex that this is, unless it was made by a cut.
    pub original: Option<usize>,
}

/// Five planes make at most 8 corners of a triangle; the rest is room for rounding's mischief.
pub(super) struct Polygon {
    corners: [ClipVertex; LANES],
    count: usize,
}

impl Polygon {
    pub fn clip(triangle: [ClipVertex; 3]) -> Self {
        const GUARD: f64 = GUARD_BAND as f64;
        // The near plane comes last. It may be closer than a cut can resolve, and by then the others
        // have removed all that lies behind the eye.
        let planes: [fn([f64; 5]) -> f64; 5] = [
            |[x, _, w, ..]| GUARD * w + x,
            |[x, _, w, ..]| GUARD * w - x,
            |[_, y, w, ..]| GUARD * w + y,
            |[_, y, w, ..]| GUARD * w - y,
            |[.., past_near]| past_near,
        ];
        let mut polygon = Self::empty();
        if triangle.iter().all(|corner| corner.homogeneous.iter().all(|value| value.is_finite())) {
            triangle.into_iter().for_each(|corner| polygon.push(corner));
        }
        for plane in planes {
            if polygon.corners().iter().any(|corner| plane(corner.homogeneous) < 0.0) {
                polygon = polygon.cut(plane);
            }
        }
        polygon
    }

    pub fn corners(&self) -> &[ClipVertex] {
        &self.corners[..self.count]
    }

    fn empty() -> Self {
        Self { corners: Default::default(), count: 0 }
    }

    fn push(&mut self, corner: ClipVertex) {
        if let Some(place) = self.corners.get_mut(self.count) {
            *place = corner;
            self.count += 1;
        }
    }

    fn cut(&self, plane: fn([f64; 5]) -> f64) -> Self {
        let mut kept = Self::empty();
        for (index, corner) in self.corners().iter().enumerate() {
            let ends = [corner.homogeneous, self.corners[(index + 1) % self.count].homogeneous];
            let inside = ends.map(|end| plane(end) >= 0.0);
            if inside[0] {
                kept.push(*corner);
            }
            if inside[0] != inside[1] {
                let [from, to] = if inside[0] { ends } else { [ends[1], ends[0]] };
                let along = plane(from) / (plane(from) - plane(to));
                let homogeneous = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * along);
                kept.push(ClipVertex { homogeneous, original: None });
            }
        }
        kept
    }
}

impl ClipVertex {
    /// The offset from the frame's centre, and the depth; or nothing, if the triangle was so vast
    /// that the cut lost every digit.
    pub fn project(&self, near: f32) -> Option<[f32; 3]> {
        let [x, y, w, d, _] = self.homogeneous;
        let offset = |value: f64| ((value / w) as f32).clamp(-GUARD_BAND, GUARD_BAND);
        (w > 0.0).then(|| [offset(x), offset(y), ((d / w) as f32).min(1.0 / near)])
    }
}
