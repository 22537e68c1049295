//! Where a camera sees things.

use cerium_rendering::glam::{Vec2, Vec3};
use cerium_rendering::{Camera, Projection};

/// The place of a point in a frame of `size` pixels, unless it is nearer than the near plane.
pub(crate) fn project(camera: &Camera, size: Vec2, point: Vec3) -> Option<Vec2> {
    let offset = point - Vec3::from(camera.pose.translation);
    let [right, up, depth] = camera.axes().map(|axis| axis.dot(offset));
    let across = Vec2::new(right, -up);
    let pixel = match camera.projection {
        Projection::Perspective { y_fov, .. } => {
            (size + across * size.y / (depth * libm::tanf(y_fov / 2.0))) / 2.0
        }
        Projection::Pinhole { focal, principal, .. } => {
            Vec2::from(principal) + 0.5 + across * Vec2::from(focal) / depth
        }
        Projection::Orthographic { half_height, .. } => {
            (size + across * size.y / half_height) / 2.0
        }
    };
    (depth >= camera.projection.depth_range()[0]).then_some(pixel)
}

/// The camera that sees `factor` times as far to each side. A calibrated one stays as it is.
pub(crate) fn zoomed_out(mut camera: Camera, factor: f32) -> Camera {
    match &mut camera.projection {
        Projection::Perspective { y_fov, .. } if factor != 1.0 => {
            *y_fov = 2.0 * libm::atanf(factor * libm::tanf(*y_fov / 2.0));
        }
        Projection::Orthographic { half_height, .. } => *half_height *= factor,
        _ => {}
    }
    camera
}
