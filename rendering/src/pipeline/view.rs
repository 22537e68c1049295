//! A camera and a raster, as the numbers that the tasks need.

use glam::{Vec3, Vec4};

use super::Raster;
use crate::{Camera, Projection, Space, simd::*};

/// The affine functions of position that a view is made of.
///
/// A point appears `(X / W, Y / W)` pixels from the frame's centre, at *depth* `D / W`. Depth is
/// affine on screen and larger when nearer: `1 / distance` in perspective, and from 1 at the near
/// plane to 0 at the far plane otherwise. The rest are the frustum's planes, positive inside.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    X,
    Y,
    W,
    D,
    Near,
    Far,
    Left,
    Right,
    Top,
    Bottom,
}

impl Form {
    pub const FRUSTUM: [Self; 6] =
        [Self::Near, Self::Far, Self::Left, Self::Right, Self::Top, Self::Bottom];
}

/// Every [`Form`], one to a lane: the coefficients of x, y and z, then the constants.
#[derive(Clone, Copy, Default)]
pub(crate) struct Forms(pub [Floats; 4]);

impl Forms {
    #[cfg_attr(optimized, inline(always))]
    pub fn coefficients(&self, form: Form) -> [f32; 4] {
        let [x, y, z, constant] = &self.0;
        let lane = form as usize;
        [x.0[lane], y.0[lane], z.0[lane], constant.0[lane]]
    }

    /// One form's value at 16 points.
    #[cfg_attr(optimized, inline(always))]
    pub fn at<S: Simd>(&self, form: Form, [x, y, z]: [f32x16<S>; 3]) -> f32x16<S> {
        let [a, b, c, constant] = self.coefficients(form);
        x.fma(a, y.fma(b, z.fma(c, constant)))
    }

    /// Adds the sides of a raster's frustum to X, Y, W, D and the near and the far plane.
    fn new([x, y, w, d, near, far]: [Vec4; 6], size: [u32; 2]) -> Self {
        let [across, down] = size.map(|side| w * (side as f32 / 2.0));
        let all = [x, y, w, d, near, far, across + x, across - x, down + y, down - y];
        let mut forms = Self::default();
        for (lane, form) in all.into_iter().enumerate() {
            for (column, coefficient) in forms.0.iter_mut().zip(form.to_array()) {
                column.0[lane] = coefficient;
            }
        }
        forms
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub raster: Raster,
    /// The middle of the raster, in screen coordinates.
    pub centre: [f32; 2],
    /// Where the camera's axis meets the raster.
    axis: [f32; 2],
    /// Positions are taken relative to this before anything is rounded.
    pub eye: Vec3,
    pub forms: Forms,
    /// The near plane is where D times this equals W.
    pub near: f32,
    pub far_depth: f32,
    /// One pixel right, one pixel down and one unit forward, where W is 1.
    pub steps: [Vec3; 3],
    pub projection: Projection,
}

impl View {
    pub fn new(camera: &Camera, raster: Raster) -> Self {
        let [right, up, forward] = camera.axes();
        let middle = |size: [u32; 2]| size.map(|side| side as f32 / 2.0 - 0.5);
        let half_height = raster.frame[1] as f32 / 2.0;
        let (scale, axis) = match camera.projection {
            Projection::Perspective { y_fov, .. } => {
                ([half_height / libm::tanf(y_fov / 2.0); 2], middle(raster.frame))
            }
            Projection::Pinhole { focal, principal, .. } => (focal, principal),
            Projection::Orthographic { half_height: shown, .. } => {
                ([half_height / shown; 2], middle(raster.frame))
            }
        };
        let scale = scale.map(|scale| scale * raster.factor as f32);
        let (axis, centre) = ([0, 1].map(|i| raster.place(i, axis[i])), middle(raster.size));
        let (w, d, near, far_depth) = match camera.projection.depth_range() {
            [near, far] if camera.projection.is_orthographic() => {
                (Vec4::W, (-forward).extend(far) / (far - near), 1.0, 0.0)
            }
            [near, far] => (forward.extend(0.0), Vec4::W, near, 1.0 / far),
        };
        let x = (right * scale[0]).extend(0.0) + w * (axis[0] - centre[0]);
        let y = (up * -scale[1]).extend(0.0) + w * (axis[1] - centre[1]);
        Self {
            raster,
            centre,
            axis,
            eye: camera.pose.translation.into(),
            forms: Forms::new([x, y, w, d, w - d * near, d - w * far_depth], raster.size),
            near,
            far_depth,
            steps: [right / scale[0], up / -scale[1], forward],
            projection: camera.projection,
        }
    }

    /// The forms of what lies on the screen, all at one depth: behind the world, or in front.
    pub fn screen_forms(&self, space: Space) -> Forms {
        const FARTHEST: f32 = 1e-30;
        let depth = match space {
            Space::Backdrop => self.far_depth.next_up().max(FARTHEST),
            _ => 1.0 / FARTHEST,
        };
        let [x, y] = [0, 1].map(|axis| {
            let edge = self.raster.place(axis, -0.5) - self.centre[axis];
            Vec4::AXES[axis] * self.raster.factor as f32 + Vec4::W * edge
        });
        Forms::new([x, y, Vec4::W, Vec4::W * depth, Vec4::W, Vec4::W], self.raster.size)
    }

    /// The distance along the camera's axis at which points have this depth.
    #[cfg_attr(optimized, inline(always))]
    pub fn distance<S: Simd>(&self, depth: f32x16<S>) -> f32x16<S> {
        match self.projection {
            Projection::Orthographic { near, far, .. } => depth.fma(near - far, far),
            _ => 1.0 / depth,
        }
    }

    /// The positions, relative to the eye, of the points seen at these pixels and depths.
    #[cfg_attr(optimized, inline(always))]
    pub fn unproject<S: Simd>(&self, pixel: [f32x16<S>; 2], depth: f32x16<S>) -> [f32x16<S>; 3] {
        let distance = self.distance(depth);
        let (mut x, mut y) = (pixel[0] - self.axis[0], pixel[1] - self.axis[1]);
        if !self.projection.is_orthographic() {
            (x, y) = (x * distance, y * distance);
        }
        let [right, down, forward] = self.steps;
        each!(axis in [0, 1, 2] => {
            x.fma(right[axis], y.fma(down[axis], distance * forward[axis]))
        })
    }

    /// The corners of the raster at a distance along the camera's axis, in world space.
    pub fn corners(&self, distance: f32) -> [Vec3; 4] {
        let w = if self.projection.is_orthographic() { 1.0 } else { distance };
        let [xs, ys] = [0, 1].map(|axis| {
            let ends = [-0.5, self.raster.size[axis] as f32 - 0.5];
            ends.map(|end| self.steps[axis] * ((end - self.axis[axis]) * w))
        });
        [0, 1, 2, 3].map(|i| self.eye + self.steps[2] * distance + xs[i % 2] + ys[i / 2])
    }

    /// The unit vectors towards the camera from positions relative to the eye.
    #[cfg_attr(optimized, inline(always))]
    pub fn towards_camera<S: Simd>(&self, position: Triple<S>) -> Triple<S> {
        if self.projection.is_orthographic() {
            splat_triple(position[0].simd, (-self.steps[2]).into())
        } else {
            normalize(each!(axis in [0, 1, 2] => -position[axis]))
        }
    }
}
