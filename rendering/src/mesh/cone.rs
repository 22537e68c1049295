//! Bounds on the way a cluster's triangles face.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use super::Cluster;

/// For one cluster, or for one in each lane.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub(crate) struct Cone<T> {
    /// Every normal is within an angle of this unit vector.
    pub axis: [T; 3],
    pub cosine: T,
    pub sine: T,
    /// The farthest that any triangle's plane passes from the centre of the cluster's box.
    pub thickness: T,
    /// The radius of a circle that fits in every triangle. Zero if the cone is of no use.
    pub inradius: T,
}

#[allow(unsafe_code)]
// SAFETY: every field is a `T` or an array of them, so there is no padding.
unsafe impl<T: Pod> Pod for Cone<T> {}

impl Cone<f32> {
    /// The clusters of a smaller mesh face every way.
    pub const WORTHWHILE_TRIANGLES: usize = 512;

    pub(super) fn around(triangles: impl Iterator<Item = [Vec3; 3]>, centre: Vec3) -> Self {
        let mut normals = [DVec3::ZERO; Cluster::MAX_TRIANGLES];
        let (mut count, mut thickness, mut slenderness) = (0, 0.0, 0.0);
        for (stored, [a, b, c]) in normals.iter_mut().zip(triangles) {
            let (a, b, c) = (a.as_dvec3(), b.as_dvec3(), c.as_dvec3());
            let normal = (b - a).cross(c - a);
            let per_length = 1.0 / normal.length();
            if per_length.is_infinite() {
                return Self::zeroed();
            }
            // The inradius is the normal's length over the perimeter, whose square is at most this.
            let sides =
                3.0 * (a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a));
            *stored = normal * per_length;
            slenderness = larger(slenderness, sides * per_length * per_length);
            thickness = larger(thickness, stored.dot(a - centre.as_dvec3()).abs());
            count += 1;
        }
        let normals = &normals[..count];
        let axis = normals.iter().sum::<DVec3>().normalize_or_zero();
        // A little wider, for the rounding of everything that is done with it.
        let cosine = -normals.iter().map(|normal| -normal.dot(axis)).fold(-1.0, larger) - 1e-3;
        Self {
            axis: axis.as_vec3().into(),
            cosine: cosine as f32,
            sine: (1.0 - cosine * cosine).max(0.0).sqrt() as f32,
            thickness: thickness as f32,
            inradius: if cosine > 0.0 { slenderness.sqrt().recip() as f32 } else { 0.0 },
        }
    }
}

/// One instruction, as it need not allow for NaN.
#[cfg_attr(optimized, inline(always))]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
