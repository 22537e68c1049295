//! What a model file describes, whatever its format: the plain data that a loader fills.
//!
//! Nodes refer to each other by their indices in [`Model::originals`]. A loader checks what each
//! field's comment promises, so that a bad file is refused there, with its place in the file.

use std::sync::Arc;

use cerium_rendering::glam::{Affine3A, DVec3, Quat, Vec3};
use cerium_rendering::{Light, Material, Mesh, Projection};

use crate::animation::{Clip, Deformable};

#[derive(Default)]
pub(crate) struct Model {
    /// In depth-first order.
    pub originals: Vec<Original>,
    pub clips: Vec<Clip>,
    /// Where the model's (0, 0, 0) is in the file's coordinates. A loader that subtracts an offset
    /// in 64 bits, to keep a distant model's detail, records it here.
    pub origin: DVec3,
    /// Whether files of this format usually have Z up.
    pub z_up: bool,
    pub warnings: Vec<String>,
    /// The canonical paths of all that was read.
    pub files: Vec<std::path::PathBuf>,
}

/// One node of a model file.
#[derive(Default)]
pub(crate) struct Original {
    pub name: Option<String>,
    /// The index of an earlier original.
    pub parent: Option<usize>,
    pub transform: Affine3A,
    /// The factors of `transform`, if the file gives them. A clip keeps those that it does not
    /// move.
    pub rest: Option<Pose>,
    pub content: Content,
}

/// A transform as its factors: scale, then rotation, then translation.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// Meshes that move as one, each with its material. Every copy of an original shares its shape.
pub(crate) type PartList = Arc<[(Arc<Mesh>, Arc<Material>)]>;

/// A node's load, in the node's own coordinates.
#[derive(Clone, Default)]
pub(crate) struct Content {
    pub shape: Option<PartList>,
    /// The shape is drawn once at each of these, within the node, instead of at the node itself.
    pub instances: Option<Arc<[Affine3A]>>,
    pub rig: Option<Arc<Rig>>,
    pub camera: Option<Projection>,
    /// The camera's own name, which stands in for a node's that is missing.
    pub camera_name: Option<Box<str>>,
    pub light: Option<Light>,
}

/// What bends a node's shape.
pub(crate) struct Rig {
    /// One for each part of the shape; `None` for a rigid part.
    pub parts: Vec<Option<Arc<Deformable>>>,
    pub skin: Option<Arc<Skin>>,
    /// The morph targets' weights at rest. Those that are left out are 0.
    pub weights: Vec<f32>,
}

/// The nodes that a skinned shape follows. The transform of the shape's own node does not count.
pub(crate) struct Skin {
    /// Each joint's original, and its inverse bind matrix.
    pub joints: Vec<(usize, Affine3A)>,
}
