//! A camera that circles a model. It is kept in the model's own measure, so that it stays put when
//! the model is reloaded or the window is resized.

use std::f32::consts::FRAC_PI_2;

use cerium::glam::EulerRot;
use cerium::prelude::*;
use cerium::rendering::Bounds;
use cerium::scenegraph::Framing;

pub const ZOOM_IN: Button = Button::R1;
pub const ZOOM_OUT: Button = Button::L1;

const Y_FOV: f32 = 30f32.to_radians();
/// The tangent of half of that.
const SLOPE: f32 = 0.267_949_2;
/// Radians for a drag as long as the frame is high, and for a second of a key.
const TURN_BY_DRAG: f32 = 4.0;
const TURN_BY_KEY: f32 = 2.0;
/// Heights of the frame in a second of a key.
const PAN_BY_KEY: f32 = 0.8;
/// The share of the distance that a notch of the wheel takes off, and the notches in a second of a key.
const ZOOM_BY_NOTCH: f32 = 0.12;
const NOTCHES_BY_KEY: f32 = 12.0;

#[derive(Clone, Copy)]
struct Pose {
    /// Azimuth and elevation.
    angles: Vec2,
    /// What it looks at, in the model's radii from the model's centre.
    target: Vec3,
    /// Its distance, over the one at which the whole model just fits.
    remoteness: f32,
}

/// The poses before and after the latest step.
pub struct Orbit([Pose; 2]);

impl Default for Orbit {
    fn default() -> Self {
        let Framing { azimuth, elevation, .. } = Framing::default();
        Self(
            [Pose { angles: Vec2::new(azimuth, elevation), target: Vec3::ZERO, remoteness: 1.0 };
                2],
        )
    }
}

impl Orbit {
    /// The model moves the way that the keys point and the mouse drags.
    pub fn steer(&mut self, input: &Input, aspect_ratio: f32) {
        let mut pose = self.0[1];
        let drag = |buttons: &[Button]| match buttons.iter().any(|&button| input.held(button)) {
            true => input.mouse.motion * Vec2::new(1.0, -1.0),
            false => Vec2::ZERO,
        };
        pose.angles -= drag(&[Button::MouseLeft]) * TURN_BY_DRAG
            + input.direction() * TURN_BY_KEY * STEP_SECONDS;
        pose.angles.y = pose.angles.y.clamp(-FRAC_PI_2, FRAC_PI_2);

        let pan = drag(&[Button::MouseRight, Button::MouseMiddle])
            + input.right_stick * PAN_BY_KEY * STEP_SECONDS;
        let frame_height = 2.0 * SLOPE * pose.distance(aspect_ratio);
        pose.target -= pose.rotation() * (pan * frame_height).extend(0.0);

        let zoom = f32::from(input.held(ZOOM_IN)) - f32::from(input.held(ZOOM_OUT));
        let notches = input.mouse.wheel + zoom * NOTCHES_BY_KEY * STEP_SECONDS;
        let factor = 1.0 + ZOOM_BY_NOTCH * notches.abs();
        pose.remoteness *= if notches > 0.0 { factor.recip() } else { factor };
        pose.remoteness = pose.remoteness.clamp(1e-3, 100.0);
        self.0 = [self.0[1], pose];
    }

    /// The camera at this `fraction` of the latest step.
    pub fn camera(&self, bounds: Bounds, aspect_ratio: f32, fraction: f32) -> Camera {
        let [before, after] = self.0;
        let pose = Pose {
            angles: before.angles.lerp(after.angles, fraction),
            target: before.target.lerp(after.target, fraction),
            remoteness: before.remoteness + (after.remoteness - before.remoteness) * fraction,
        };
        // In doubles, since the square of a microscopic model's size is below a float's range.
        let radius = (bounds.max - bounds.min).as_dvec3().length() as f32 / 2.0;
        let (rotation, distance) = (pose.rotation(), pose.distance(aspect_ratio));
        let eye = bounds.min.midpoint(bounds.max)
            + (pose.target + rotation * Vec3::Z * distance) * radius;
        let near = distance * radius / 100.0;
        Camera {
            pose: Affine3A::from_rotation_translation(rotation, eye),
            projection: Projection::Perspective { y_fov: Y_FOV, near, far: f32::INFINITY },
        }
    }
}

impl Pose {
    fn rotation(self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.angles.x, -self.angles.y, 0.0)
    }

    /// In the model's radii.
    fn distance(self, aspect_ratio: f32) -> f32 {
        self.remoteness / (SLOPE * aspect_ratio.min(1.0))
    }
}
