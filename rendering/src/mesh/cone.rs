//! Bounds on the way a cluster's triangles face.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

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
    pub(super) const USELESS: Self =
        Self { axis: [0.0; 3], cosine: 0.0, sine: 0.0, thickness: 0.0, inradius: 0.0 };

    pub(super) fn around(triangles: impl Iterator<Item = [Vec3; 3]>, centre: Vec3) -> Self {
        let (mut normals, mut thickness, mut inradius) = (Vec::new(), 0.0, f64::INFINITY);
        for [a, b, c] in triangles.map(|corners| corners.map(|corner| corner.as_dvec3())) {
            let normal = (b - a).cross(c - a);
            inradius =
                inradius.min(normal.length() / (a.distance(b) + b.distance(c) + c.distance(a)));
            let normal = normal.normalize_or_zero();
            thickness = normal.dot(a - centre.as_dvec3()).abs().max(thickness);
            normals.push(normal);
        }
        let axis = normals.iter().sum::<DVec3>().normalize_or_zero();
        // A little wider, for the rounding of everything that is done with it.
        let cosine = normals.iter().map(|normal| normal.dot(axis)).fold(1.0, f64::min) - 1e-3;
        Self {
            axis: axis.as_vec3().into(),
            cosine: cosine as f32,
            sine: (1.0 - cosine * cosine).max(0.0).sqrt() as f32,
            thickness: thickness as f32,
            inradius: if cosine > 0.0 { inradius as f32 } else { 0.0 },
        }
    }
}
