//! Keeps the detail of models that lie far from their file's origin, as CAD and survey data do.
//!
//! Five thousand kilometres out, 32-bit floats are half a metre apart. So coordinates are read in
//! 64 bits, and a remote model's centre is taken out before they are rounded.

use cerium_rendering::glam::DVec3;
use rayon::prelude::*;

use super::lists::ITEMS_A_JOB;

/// Within this many times its size of the origin, rounding moves a model by well under a pixel.
const REMOTE: f64 = 100.0;

/// A box around points.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    min: DVec3,
    max: DVec3,
}

impl Extent {
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// Points that are not finite do not count.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().filter(|point| point.is_finite()).fold(Self::EMPTY, Self::with)
    }

    fn with(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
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

/// The [origin](Extent::origin) of some points. A box that is near stays so as it grows, so for most
/// models the first few settle it.
pub(super) fn choose(points: impl Iterator<Item = DVec3>) -> DVec3 {
    let grow = |extent: Extent, point| {
        Some(extent.with(point)).filter(|extent| extent.is_remote_from(DVec3::ZERO))
    };
    let remote = points.filter(|point| point.is_finite()).try_fold(Extent::EMPTY, grow);
    remote.map_or(DVec3::ZERO, |extent| extent.origin())
}

/// How many positions are not numbers, or were too large to round.
pub(super) fn count_lost(positions: &[[f32; 3]]) -> usize {
    let is_lost = |point: &&[f32; 3]| !point.iter().all(|it| it.is_finite());
    positions.par_iter().with_min_len(ITEMS_A_JOB).filter(is_lost).count()
}

/// The warning that is due if there are any.
pub(super) fn warn_of_lost(lost: usize) -> Option<String> {
    (lost > 0).then(|| {
        format!("what touches a vertex that is not finite is not drawn (vertices affected: {lost})")
    })
}
