//! Sources of light.

use glam::Vec3;

use crate::{Camera, Shading};

/// A source of light, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Linear colour times intensity.
    pub color: Vec3,
    /// Where the light comes from.
    pub kind: LightKind,
    /// Whether it casts shadows when the [look](crate::Look::shadows) has them.
    pub shadows: bool,
}

/// The shape of a light. Fall-off follows glTF's `KHR_lights_punctual`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// Parallel rays, as from the sun.
    Directional {
        /// The direction that the light shines in.
        direction: Vec3,
    },
    /// Rays from one point, fading with the square of the distance.
    Point {
        /// Where the light is.
        position: Vec3,
        /// The distance at which it has faded to nothing, which may be infinite.
        range: f32,
    },
    /// A point light confined to a cone.
    Spot {
        /// Where the light is.
        position: Vec3,
        /// The cone's axis.
        direction: Vec3,
        /// The distance at which it has faded to nothing, which may be infinite.
        range: f32,
        /// The angle from the axis at which it starts to fade, in radians.
        inner_angle: f32,
        /// The angle from the axis at which it has faded to nothing, in radians.
        outer_angle: f32,
    },
}

impl Light {
    /// Parallel rays that cast shadows.
    pub fn sun(color: Vec3, direction: Vec3) -> Self {
        Self { color, kind: LightKind::Directional { direction }, shadows: true }
    }

    /// A point light at the origin, without shadows.
    pub fn point(color: Vec3, range: f32) -> Self {
        Self { color, kind: LightKind::Point { position: Vec3::ZERO, range }, shadows: false }
    }

    /// Lights for a scene that has none: a key from over the camera's left shoulder, and a weak
    /// fill from its right unless there is an environment to do that.
    pub fn default_rig(camera: &Camera, shading: Shading) -> Vec<Light> {
        let [right, up, forward] = camera.axes();
        let white = |intensity, direction: Vec3, shadows| Light {
            color: Vec3::splat(intensity),
            kind: LightKind::Directional { direction: direction.normalize() },
            shadows,
        };
        let (key, fill) = (forward + 0.6 * right - 0.8 * up, 0.6 * forward - right + 0.2 * up);
        match shading {
            Shading::Lambert => vec![white(0.7, key, true), white(0.15, fill, false)],
            Shading::Pbr => vec![white(1.3, forward + right - 0.7 * up, true)],
        }
    }
}
