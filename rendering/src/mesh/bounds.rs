//! Boxes around points.

use glam::Vec3;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bounds {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around those of `points` that are finite, if any is.
    #[inline]
    pub fn around_finite(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        let mut bounds = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        for point in points {
            // Zero times anything else is NaN. This takes one branch, where `is_finite` takes three.
            if point.dot(Vec3::ZERO) == 0.0 {
                bounds = bounds.union(Self { min: point, max: point });
            }
        }
        bounds.min.is_finite().then_some(bounds)
    }

    /// All eight of its corners.
    #[inline]
    pub fn corners(&self) -> [Vec3; 8] {
        let pick = |index: usize, axis: usize| [self.min, self.max][index >> axis & 1][axis];
        std::array::from_fn(|index| [0, 1, 2].map(|axis| pick(index, axis)).into())
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The centre and the half extent, widened to cover the rounding of any transform.
    pub(crate) fn centre_and_reach(&self) -> [[f32; 3]; 2] {
        let (centre, reach) = (self.min * 0.5 + self.max * 0.5, self.max * 0.5 - self.min * 0.5);
        [centre.to_array(), (reach + (centre.abs() + reach) * 4e-6).to_array()]
    }
}
