//! The maps of lights that have a position.

use std::f32::consts::{FRAC_PI_3, FRAC_PI_4};

use glam::{Affine3A, Mat3, Vec3};

use super::{extent::Extent, side_for, with_margin};
use crate::{Camera, LightKind, Projection};

/// A wider cone would waste its map's texels on the rim, so it gets a cube.
const WIDEST_SPOT: f32 = FRAC_PI_3;
const NEAR_PER_FAR: f32 = 1e-9;

/// The cameras of a point light or a spot, and the side of their maps.
pub(super) fn fit(kind: LightKind, extent: &Extent, pixels: f32) -> (Vec<Camera>, u32) {
    let (LightKind::Point { position, range } | LightKind::Spot { position, range, .. }) = kind
    else {
        unreachable!("a sun has cascades")
    };
    let (directions, half_angle, side) = match kind {
        LightKind::Spot { direction, outer_angle, .. } if outer_angle <= WIDEST_SPOT => {
            (vec![direction.normalize_or_zero()], outer_angle, side_for(pixels))
        }
        _ => (
            Vec3::AXES.iter().flat_map(|&it| [it, -it]).collect(),
            FRAC_PI_4,
            side_for(pixels / 3.0),
        ),
    };
    let offsets = extent.seen.corners().map(|corner| corner - position);
    let far = offsets.iter().fold(0.0, |most, it| it.length().max(most)).min(range) * 1.05;
    let y_fov = 2.0 * libm::atanf(libm::tanf(half_angle) * with_margin(side));
    let camera = |&forward: &Vec3| {
        let right = forward.any_orthonormal_vector();
        let axes = Mat3::from_cols(right, right.cross(forward), -forward);
        Camera {
            pose: Affine3A::from_mat3_translation(axes, position),
            projection: Projection::Perspective { y_fov, near: far * NEAR_PER_FAR, far },
        }
    };
    let faces_anything = |forward: &&Vec3| offsets.iter().any(|offset| offset.dot(**forward) > 0.0);
    (directions.iter().filter(faces_anything).map(camera).collect(), side)
}
