//! Clipping, for the few triangles and lines that cross the near plane or leave the guard band.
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

/// The coefficients of a vertex's five values in its distance inside a plane.
#[derive(Clone, Copy)]
struct Plane([f64; 5]);

impl Plane {
    /// The near plane comes last. It may be closer than a cut can resolve, and by then the others
    /// have removed all that lies behind the eye.
    fn all(guard_band: f32) -> [Self; 5] {
        let side = |x, y| Self([x, y, guard_band.into(), 0.0, 0.0]);
        [
            side(1.0, 0.0),
            side(-1.0, 0.0),
            side(0.0, 1.0),
            side(0.0, -1.0),
            Self([0.0, 0.0, 0.0, 0.0, 1.0]),
        ]
    }

    fn distance(self, vertex: &ClipVertex) -> f64 {
        self.0.iter().zip(vertex.homogeneous).map(|(a, b)| a * b).sum()
    }

    fn keeps(self, vertex: &ClipVertex) -> bool {
        self.distance(vertex) >= 0.0
    }

    /// Where an edge crosses it.
    fn cut(self, inside: &ClipVertex, outside: &ClipVertex) -> ClipVertex {
        let along = self.distance(inside) / (self.distance(inside) - self.distance(outside));
        let (from, to) = (inside.homogeneous, outside.homogeneous);
        let homogeneous = std::array::from_fn(|i| from[i] + (to[i] - from[i]) * along);
        ClipVertex { homogeneous, original: None }
    }
}

/// The part of a line that is inside the near plane and a guard band.
pub(super) fn clip_segment(ends: [ClipVertex; 2], guard_band: f32) -> Option<[ClipVertex; 2]> {
    let ends = ends.iter().all(ClipVertex::is_finite).then_some(ends)?;
    Plane::all(guard_band).into_iter().try_fold(ends, |[a, b], plane| {
        match (plane.keeps(&a), plane.keeps(&b)) {
            (true, true) => Some([a, b]),
            (true, false) => Some([a, plane.cut(&a, &b)]),
            (false, true) => Some([plane.cut(&b, &a), b]),
            (false, false) => None,
        }
    })
}

/// Five planes make at most 8 corners of a triangle; the rest is room for rounding's mischief.
pub(super) struct Polygon {
    corners: [ClipVertex; LANES],
    count: usize,
}

impl Polygon {
    pub fn clip(triangle: [ClipVertex; 3]) -> Self {
        let mut polygon = Self::empty();
        if triangle.iter().all(ClipVertex::is_finite) {
            triangle.into_iter().for_each(|corner| polygon.push(corner));
        }
        for plane in Plane::all(GUARD_BAND) {
            if polygon.corners().iter().any(|corner| !plane.keeps(corner)) {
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

    fn cut(&self, plane: Plane) -> Self {
        let mut kept = Self::empty();
        for (index, corner) in self.corners().iter().enumerate() {
            let next = &self.corners[(index + 1) % self.count];
            let inside = [corner, next].map(|end| plane.keeps(end));
            if inside[0] {
                kept.push(*corner);
            }
            if inside[0] != inside[1] {
                kept.push(if inside[0] {
                    plane.cut(corner, next)
                } else {
                    plane.cut(next, corner)
                });
            }
        }
        kept
    }
}

impl ClipVertex {
    fn is_finite(&self) -> bool {
        self.homogeneous.iter().all(|value| value.is_finite())
    }

    /// The offset from the frame's centre, and the depth; or nothing, if the triangle was so vast
    /// that the cut lost every digit.
    pub fn project(&self, near: f32) -> Option<[f32; 3]> {
        let [x, y, w, d, _] = self.homogeneous;
        let offset = |value: f64| ((value / w) as f32).clamp(-GUARD_BAND, GUARD_BAND);
        (w > 0.0).then(|| [offset(x), offset(y), ((d / w) as f32).min(1.0 / near)])
    }
}
