//! Key frames, and the values between them.

use std::sync::Arc;

/// One animation of a model file.
pub(crate) struct Clip {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
}

/// How one property of one node changes.
pub(crate) struct Channel {
    /// The index of the node's original.
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// In seconds: at least one, all finite, and none before the one before it.
    pub times: Arc<[f32]>,
    /// The keys, one after another: 3 numbers each, 4 for a rotation, or one for each morph target.
    /// A cubic key is three of those: the tangent in, the value, and the tangent out.
    pub values: Arc<[f32]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    /// A quaternion, as x, y, z, w.
    Rotation,
    Scale,
    /// Of the node's morph targets.
    Weights,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}
