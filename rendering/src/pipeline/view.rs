//! A camera and a frame size, as the numbers that the tasks need.

use glam::{Vec3, Vec4};

use crate::{Camera, Projection, simd::*};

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
    #[inline(always)]
    pub fn coefficients(&self, form: Form) -> [f32; 4] {
        let [x, y, z, constant] = &self.0;
        let lane = form as usize;
        [x.0[lane], y.0[lane], z.0[lane], constant.0[lane]]
    }

    /// One form's value at 16 points.
    #[inline(always)]
    pub fn at<S: Simd>(&self, form: Form, [x, y, z]: [f32x16<S>; 3]) -> f32x16<S> {
        let [a, b, c, constant] = self.coefficients(form);
        x.fma(a, y.fma(b, z.fma(c, constant)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    pub size: [u32; 2],
    /// The middle of the frame, in screen coordinates.
    pub centre: [f32; 2],
    /// Where the camera's axis meets the frame.
    axis: [f32; 2],
    /// Positions are taken relative to this before anything is rounded.
    pub eye: Vec3,
    pub forms: Forms,
    /// The near plane is where D times this equals W.
    pub near: f32,
    pub far_depth: f32,
    /// One pixel right, one pixel down and one unit forward, where W is 1.
    steps: [Vec3; 3],
    projection: Projection,
}

impl View {
    pub fn new(camera: &Camera, size: [u32; 2]) -> Self {
        let [right, up, forward] = camera.axes();
        let [half_width, half_height] = size.map(|side| side as f32 / 2.0);
        let centre = [half_width - 0.5, half_height - 0.5];
        let (scale, axis) = match camera.projection {
            Projection::Perspective { y_fov, .. } => {
                ([half_height / libm::tanf(y_fov / 2.0); 2], centre)
            }
            Projection::Pinhole { focal, principal, .. } => (focal, principal),
            Projection::Orthographic { half_height: shown, .. } => {
                ([half_height / shown; 2], centre)
            }
        };
        let (w, d, near, far_depth) = match camera.projection.range() {
            [near, far] if camera.projection.is_orthographic() => {
                (Vec4::W, (-forward).extend(far) / (far - near), 1.0, 0.0)
            }
            [near, far] => (forward.extend(0.0), Vec4::W, near, 1.0 / far),
        };
        let x = (right * scale[0]).extend(0.0) + w * (axis[0] - centre[0]);
        let y = (up * -scale[1]).extend(0.0) + w * (axis[1] - centre[1]);
        let (across, down) = (w * half_width, w * half_height);
        let planes = [w - d * near, d - w * far_depth, across + x, across - x, down + y, down - y];
        let mut forms = Forms::default();
        for (lane, form) in [x, y, w, d].into_iter().chain(planes).enumerate() {
            for (column, coefficient) in forms.0.iter_mut().zip(form.to_array()) {
                column.0[lane] = coefficient;
            }
        }
        Self {
            size,
            centre,
            axis,
            eye: camera.pose.translation.into(),
            forms,
            near,
            far_depth,
            steps: [right / scale[0], up / -scale[1], forward],
            projection: camera.projection,
        }
    }

    /// The distance along the camera's axis at which points have this depth.
    #[inline(always)]
    pub fn distance<S: Simd>(&self, depth: f32x16<S>) -> f32x16<S> {
        match self.projection {
            Projection::Orthographic { near, far, .. } => depth.fma(near - far, far),
            _ => 1.0 / depth,
        }
    }

    /// The positions, relative to the eye, of the points seen at these pixels and depths.
    #[inline(always)]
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
}
