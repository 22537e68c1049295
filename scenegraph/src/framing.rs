//! A camera for a scene that brings none.
//!
//! The direction of view is fixed. Each of the frustum's six planes is pushed inward until it
//! touches a vertex, and the camera goes where the side planes then meet. A bounding sphere would
//! be simpler, but leaves a long or flat model small in the picture.

use cerium_rendering::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use cerium_rendering::{Camera, Mesh, Projection};
use rayon::prelude::*;

const AZIMUTH: f32 = 35f32.to_radians();
const ELEVATION: f32 = 22f32.to_radians();
const Y_FOV: f32 = 30f32.to_radians();
/// The share of the frame's width or height that the model takes.
const FILL: f32 = 0.9;
/// Within this many times its size of the origin, rounding moves a model by well under a pixel.
const REMOTE: f32 = 100.0;

/// How far the vertices reach along the outward normal of each plane, in the camera's axes.
#[derive(Clone, Copy)]
struct Reach {
    /// Right, top and near.
    positive: Vec3,
    /// Left, bottom and far.
    negative: Vec3,
}

impl Reach {
    const NONE: Self = Self { positive: Vec3::NEG_INFINITY, negative: Vec3::NEG_INFINITY };

    /// The reach of one point, for side planes that spread by `slope` per unit of distance.
    fn of(point: Vec3, slope: Vec2) -> Self {
        let spread = (slope * point.z).extend(0.0);
        let reach = Self { positive: spread + point, negative: spread - point };
        if reach.positive.is_finite() && reach.negative.is_finite() { reach } else { Self::NONE }
    }

    fn union(self, other: Self) -> Self {
        Self {
            positive: self.positive.max(other.positive),
            negative: self.negative.max(other.negative),
        }
    }
}

/// The middle of the meshes, if that is far from the origin for their size.
pub(crate) fn remote_center(meshes: &[(&Mesh, Affine3A)]) -> Option<Vec3> {
    let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for (mesh, world) in meshes {
        // Two opposite corners of each box are estimate enough.
        let corners = [mesh.bounds().min, mesh.bounds().max].map(|at| world.transform_point3(at));
        for corner in corners.into_iter().filter(|corner| corner.is_finite()) {
            (min, max) = (min.min(corner), max.max(corner));
        }
    }
    let center = min.midpoint(max);
    let is_remote = center.abs().max_element() > REMOTE * (max - min).max_element();
    (center.is_finite() && is_remote).then_some(center)
}

pub(crate) fn three_quarter_view(meshes: &[(&Mesh, Affine3A)], aspect: f32) -> Option<Camera> {
    let rotation = Quat::from_euler(EulerRot::YXZ, AZIMUTH, -ELEVATION, 0.0);
    let world_to_view = Affine3A::from_quat(rotation.inverse());
    let slope = Vec2::new(aspect, 1.0) * libm::tanf(Y_FOV / 2.0) * FILL;
    let reach_of = |(mesh, world): &(&Mesh, Affine3A)| {
        let to_view = world_to_view * *world;
        let points = mesh.positions().map(|position| to_view.transform_point3(position));
        points.map(|point| Reach::of(point, slope)).fold(Reach::NONE, Reach::union)
    };
    let Reach { positive, negative } =
        meshes.par_iter().map(reach_of).reduce(|| Reach::NONE, Reach::union);

    let (nearest, farthest) = (positive.z, -negative.z);
    let apex = ((positive + negative).xy() / (2.0 * slope)).max_element();
    // A model that points at the camera could otherwise touch it.
    let z = apex.max(nearest + (nearest - farthest) / 8.0);
    let eye = ((positive - negative).xy() / 2.0).extend(z);
    let near = (z - nearest) / 2.0;
    (eye.is_finite() && near > 0.0).then(|| Camera {
        pose: Affine3A::from_rotation_translation(rotation, rotation * eye),
        projection: Projection::Perspective { y_fov: Y_FOV, near, far: f32::INFINITY },
    })
}
