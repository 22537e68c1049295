//! Meshes that morph targets and joints bend.

use std::sync::Arc;

use cerium_rendering::glam::{Affine3A, Mat3A, Vec3, Vec3A};
use cerium_rendering::{Geometry, Mesh, Pose};

/// Up to four joints for each vertex of a geometry.
pub(crate) struct Influences {
    /// Indices into the skin's joints. One that is out of range counts for nothing.
    pub joints: Vec<[u16; 4]>,
    /// They need not add up to 1.
    pub weights: Vec<[f32; 4]>,
}

/// What is added to each vertex of a geometry at full weight. Either list may be empty.
pub(crate) struct MorphTarget {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
}

/// One pose of a rig. The default is the geometry as it is stored.
#[derive(Default, PartialEq)]
pub(super) struct Bend {
    joints: Vec<Affine3A>,
    /// The morph targets whose weights are not zero, with those weights.
    targets: Vec<(usize, f32)>,
}

impl Bend {
    pub fn new(joints: Vec<Affine3A>, weights: &[f32]) -> Self {
        let targets = weights.iter().copied().enumerate().filter(|(_, weight)| weight.is_normal());
        Self { joints, targets: targets.collect() }
    }
}

/// A geometry with all that bends it.
pub(crate) struct Deformable {
    clusters: cerium_rendering::Deformable,
    stored: Arc<Mesh>,
    positions: Vec<[f32; 3]>,
    /// Empty if it is flat-shaded.
    normals: Vec<[f32; 3]>,
    influences: Vec<Influences>,
    targets: Vec<MorphTarget>,
}

impl Deformable {
    /// Each list in `influences` and `targets` must be as long as the geometry's positions.
    pub fn new(
        geometry: Geometry,
        influences: Vec<Influences>,
        targets: Vec<MorphTarget>,
    ) -> cerium_rendering::Result<Self> {
        let (positions, normals) =
            (geometry.positions.clone(), geometry.normals.clone().unwrap_or_default());
        let clusters = cerium_rendering::Deformable::new(geometry)?;
        let stored = Arc::new(clusters.pose(|at| [read(&positions, at), read(&normals, at)]));
        Ok(Self { clusters, stored, positions, normals, influences, targets })
    }

    /// The mesh as it is stored, for the node's shape.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.stored
    }

    pub(super) fn begin_pose(&self) -> Pose<'_> {
        self.clusters.begin_pose()
    }

    /// A vertex's position and normal, morphed and then skinned.
    #[inline]
    pub(super) fn vertex(&self, index: usize, bend: &Bend) -> [Vec3; 2] {
        let (mut position, mut normal) = (read(&self.positions, index), read(&self.normals, index));
        for &(target, weight) in &bend.targets {
            if let Some(target) = self.targets.get(target) {
                position += read(&target.positions, index) * weight;
                normal += read(&target.normals, index) * weight;
            }
        }

        let (mut axes, mut offset, mut total) = (Mat3A::ZERO, Vec3A::ZERO, 0.0);
        for set in &self.influences {
            for (joint, weight) in set.joints[index].into_iter().zip(set.weights[index]) {
                if let Some(joint) = bend.joints.get(usize::from(joint)).filter(|_| weight > 0.0) {
                    axes += joint.matrix3 * weight;
                    offset += joint.translation * weight;
                    total += weight;
                }
            }
        }
        if total > 0.0 {
            position = (axes * position + Vec3::from(offset)) / total;
            // The inverse transpose, but for a factor that is about to be normalised away.
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = axes;
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            normal = cofactors * normal * x.dot(cofactors.x_axis).signum();
        }
        [position, normal.normalize_or_zero()]
    }
}

#[inline]
fn read(vectors: &[[f32; 3]], index: usize) -> Vec3 {
    vectors.get(index).map_or(Vec3::ZERO, |&vector| vector.into())
}
