//! Points of view, and their lenses.

use std::f32::consts::PI;

use glam::{Affine3A, Vec3};

use crate::{Error, Result};

/// A point of view. It takes the aspect ratio of the frame that it is drawn into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// Where the camera stands. It looks down its own -Z with +Y up, and scale is ignored.
    pub pose: Affine3A,
    /// The lens.
    pub projection: Projection,
}

/// How a camera maps space to the frame. Only what lies between `near` and `far` is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The vertical field of view, in radians.
        y_fov: f32,
        /// The distance to the near plane, above zero.
        near: f32,
        /// The distance to the far plane, which may be infinite.
        far: f32,
    },
    /// A calibrated camera, in OpenCV's terms. It suits one size of frame only.
    Pinhole {
        /// The focal lengths across and down, in pixels.
        focal: [f32; 2],
        /// Where the axis meets the frame. The top left pixel's centre is (0, 0).
        principal: [f32; 2],
        /// The distance to the near plane, above zero.
        near: f32,
        /// The distance to the far plane, which may be infinite.
        far: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// Half of the height that the frame shows, in world units.
        half_height: f32,
        /// The distance to the near plane.
        near: f32,
        /// The distance to the far plane.
        far: f32,
    },
}

impl Camera {
    /// The unit vectors that point right, up and forward on screen, whatever the pose's scale.
    pub fn axes(&self) -> [Vec3; 3] {
        let direction = |axis: glam::Vec3A| axis.as_dvec3().normalize();
        let forward = -direction(self.pose.z_axis);
        let right = forward.cross(direction(self.pose.y_axis)).normalize();
        [right, right.cross(forward), forward].map(|axis| axis.as_vec3())
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let require = |holds: bool, cause| holds.then_some(()).ok_or(Error::Camera(cause));
        require(
            self.pose.is_finite() && self.axes().iter().all(|axis| axis.is_finite()),
            "its pose is not finite, or has no direction",
        )?;
        match self.projection {
            Projection::Perspective { y_fov, .. } => {
                require(y_fov > 0.0 && y_fov < PI, "its field of view must be between 0 and pi")?;
            }
            Projection::Pinhole { focal, principal, .. } => {
                let positive = focal.iter().all(|length| length.is_normal() && *length > 0.0);
                require(positive, "its focal lengths must be above zero")?;
                let finite = principal.iter().all(|place| place.is_finite());
                require(finite, "its principal point must be finite")?;
            }
            Projection::Orthographic { half_height, .. } => {
                require(half_height.is_normal(), "its height must be finite and not zero")?;
            }
        }
        let [near, far] = self.projection.depth_range();
        if self.projection.is_orthographic() {
            require((far - near).is_finite(), "its near and far distances must be finite")?;
        } else {
            require(near.is_normal() && near > 0.0, "its near distance must be above zero")?;
        }
        require(far > near, "its far plane must lie beyond its near plane")
    }
}

impl Projection {
    /// The distances to the near plane and to the far one.
    pub fn depth_range(&self) -> [f32; 2] {
        let (Self::Perspective { near, far, .. }
        | Self::Pinhole { near, far, .. }
        | Self::Orthographic { near, far, .. }) = *self;
        [near, far]
    }

    #[inline]
    pub(crate) fn is_orthographic(&self) -> bool {
        matches!(self, Self::Orthographic { .. })
    }
}
