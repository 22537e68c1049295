//! Moving, turning and sizing a node. Places and axes are those of its parent, and it turns and
//! grows about its own origin, the pivot.

use cerium_rendering::glam::{Mat3A, Quat, Vec3, Vec3A};

use super::Node;

impl Node {
    /// Where its pivot is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    /// Moves it to `position`. A frame between two steps shows it on its way there.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) {
        self.transform.translation = position.into();
    }

    /// Puts it at `position` at once: no frame shows it on its way there.
    #[inline]
    pub fn place(&mut self, position: Vec3) -> &mut Self {
        self.set_position(position);
        self.has_jumped = true;
        self
    }

    /// Moves it by `offset`.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.transform.translation += Vec3A::from(offset);
    }

    /// How it is turned. A node that has been scaled to nothing has lost its rotation.
    pub fn rotation(&self) -> Quat {
        let axes = self.transform.matrix3 * Mat3A::from_diagonal(self.scale().recip());
        if axes.is_finite() { Quat::from_mat3a(&axes).normalize() } else { Quat::IDENTITY }
    }

    /// Turns it to `rotation`, and keeps its scale.
    pub fn set_rotation(&mut self, rotation: Quat) {
        self.transform.matrix3 = Mat3A::from_quat(rotation) * Mat3A::from_diagonal(self.scale());
    }

    /// Turns it further.
    pub fn rotate(&mut self, rotation: Quat) {
        let before = self.transform.matrix3;
        // Rounding would otherwise add up, step after step, to a change of size.
        self.transform.matrix3 =
            with_column_lengths(Mat3A::from_quat(rotation) * before, column_lengths(&before));
    }

    /// Turns it about the X axis, by an angle in radians.
    pub fn rotate_x(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_x(angle));
    }

    /// Turns it about the Y axis, by an angle in radians.
    pub fn rotate_y(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_y(angle));
    }

    /// Turns it about the Z axis, by an angle in radians.
    pub fn rotate_z(&mut self, angle: f32) {
        self.rotate(Quat::from_rotation_z(angle));
    }

    /// Turns its -Z, the way that cameras look, towards `target`, with its +Y as near to `up` as
    /// may be. If it is at the target, it stays as it is.
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        if let Some(back) = (self.position() - target).try_normalize() {
            let right = up.cross(back).try_normalize().unwrap_or(back.any_orthonormal_vector());
            self.set_rotation(Quat::from_rotation_axes(right, back.cross(right), back));
        }
    }

    /// The unit vector along its -Z.
    pub fn forward(&self) -> Vec3 {
        (-self.transform.z_axis).normalize_or_zero().into()
    }

    /// Its size along its own axes. A mirrored node has a negative x.
    pub fn scale(&self) -> Vec3 {
        let scale = column_lengths(&self.transform.matrix3);
        if self.transform.matrix3.determinant() < 0.0 { scale.with_x(-scale.x) } else { scale }
    }

    /// Sizes it to `scale`, and keeps its rotation.
    ///
    /// To mirror it, make only x negative. A transform cannot tell a negative y or z from that and
    /// a half turn, so setting one again would turn the node.
    pub fn set_scale(&mut self, scale: Vec3) {
        self.transform.matrix3 = Mat3A::from_quat(self.rotation()) * Mat3A::from_diagonal(scale);
    }

    /// Multiplies its size along its own axes.
    pub fn scale_by(&mut self, factor: Vec3) {
        self.transform.matrix3 *= Mat3A::from_diagonal(factor);
    }
}

/// How much `matrix` stretches each axis.
#[inline]
pub(crate) fn column_lengths(matrix: &Mat3A) -> Vec3 {
    Vec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length())
}

pub(crate) fn with_column_lengths(matrix: Mat3A, lengths: Vec3) -> Mat3A {
    let factors = lengths / column_lengths(&matrix);
    matrix * Mat3A::from_diagonal(Vec3::select(factors.is_finite_mask(), factors, Vec3::ONE))
}
