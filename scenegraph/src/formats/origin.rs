//! Keeps the detail of models that lie far from their file's origin, as CAD and survey data do.
//!
//! Five thousand kilometres out, 32-bit floats are half a metre apart. So coordinates are read in
//! 64 bits, and a remote model's centre is taken out before they are rounded.

use cerium_rendering::glam::DVec3;

/// Within this many times its size of the origin, rounding moves a model by well under a pixel.
const REMOTE: f64 = 100.0;

/// A box around points.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    min: DVec3,
    max: DVec3,
}

impl Extent {
    /// Points that are not finite do not count.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
        let grow = |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) };
        points.into_iter().filter(|point| point.is_finite()).fold(empty, grow)
    }

    /// Whether `point` is too far from the box to serve as its origin.
    pub fn is_remote_from(&self, point: DVec3) -> bool {
        let distance = (self.min.midpoint(self.max) - point).abs().max_element();
        distance.is_finite() && distance > REMOTE * (self.max - self.min).max_element()
    }

    /// What to take from every point: the centre of a remote box, and nothing from any other.
    pub fn origin(&self) -> DVec3 {
        if self.is_remote_from(DVec3::ZERO) { self.min.midpoint(self.max) } else { DVec3::ZERO }
    }
}

/// Rounds points to 32 bits about `origin`.
pub(super) fn round(points: &[DVec3], origin: DVec3) -> Vec<[f32; 3]> {
    points.iter().map(|&point| (point - origin).as_vec3().into()).collect()
}

/// The warning that is due if some positions are not numbers, or were too large to round.
pub(super) fn warn_of_lost(positions: &[[f32; 3]]) -> Option<String> {
    let lost = positions.iter().filter(|point| !point.iter().all(|it| it.is_finite())).count();
    (lost > 0).then(|| {
        format!("what touches a vertex that is not finite is not drawn (vertices affected: {lost})")
    })
}
