//! Meshes that morph targets and joints bend.
//!
//! Each vertex is moved once, and then copied to the two or three clusters that have it.

use std::sync::Arc;

use cerium_rendering::glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use cerium_rendering::{Geometry, Mesh};
use cerium_taskmanager::TaskManager;

use crate::{Result, tasks};

/// How many vertices one task moves.
const BATCH: usize = 4096;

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
    /// With four lanes to a column, which the compiler blends as vectors.
    joints: Vec<Mat4>,
    /// The morph targets whose weights are not zero, with those weights.
    targets: Vec<(usize, f32)>,
}

impl Bend {
    pub fn new(joints: Vec<Mat4>, weights: &[f32]) -> Self {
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

    /// Whether it is worth several tasks.
    pub(super) fn is_large(&self) -> bool {
        self.positions.len() > 2 * BATCH
    }

    /// The mesh, morphed and then skinned.
    pub(super) fn pose(&self, manager: Option<&TaskManager>, bend: &Bend) -> Result<Mesh> {
        let batches =
            tasks::map(manager, "Deform", (0..self.positions.len()).step_by(BATCH), |start| {
                let mut batch = self.morph(start, bend);
                self.skin(start, &mut batch, &bend.joints);
                batch
            })?;
        let mut pose = self.clusters.begin_pose();
        tasks::for_each(manager, "Pose", pose.shares().collect(), |share| {
            share.fill(|index| {
                let Batch { positions, normals } = &batches[index / BATCH];
                [read(positions, index % BATCH), read(normals, index % BATCH)]
            });
        })?;
        Ok(pose.finish())
    }

    fn morph(&self, start: usize, bend: &Bend) -> Batch {
        let run = |all| batch_of(all, start);
        let (mut positions, mut normals) =
            (run(&self.positions).to_vec(), run(&self.normals).to_vec());
        for &(target, weight) in &bend.targets {
            let Some(target) = self.targets.get(target) else { continue };
            for (sums, offsets) in
                [(&mut positions, &target.positions), (&mut normals, &target.normals)]
            {
                let pairs = sums.as_flattened_mut().iter_mut().zip(run(offsets).as_flattened());
                pairs.for_each(|(sum, offset)| *sum += offset * weight);
            }
        }
        Batch { positions, normals }
    }

    /// It also gives each normal a length of 1.
    fn skin(&self, start: usize, Batch { positions, normals }: &mut Batch, joints: &[Mat4]) {
        for (index, position) in positions.iter_mut().enumerate() {
            let Some((blend, total)) = self.blend(start + index, joints) else { continue };
            let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: origin } = blend;
            let apply = |[x, y, z]: [Vec4; 3], [a, b, c]: [f32; 3]| x * a + y * b + z * c;
            *position = ((apply([x, y, z], *position) + origin) / total).truncate().into();
            if let Some(normal) = normals.get_mut(index) {
                // The inverse transpose, but for a factor that is about to be normalised away.
                let cofactors = [cross(y, z), cross(z, x), cross(x, y)];
                let sign = x.truncate().dot(cofactors[0].truncate()).signum();
                *normal = (apply(cofactors, *normal) * sign).truncate().into();
            }
        }
        normals.iter_mut().for_each(|it| *it = Vec3::from(*it).normalize_or_zero().into());
    }

    /// The weighted sum of a vertex's joints, and the sum of their weights, if it has any.
    #[inline(always)]
    fn blend(&self, vertex: usize, joints: &[Mat4]) -> Option<(Mat4, f32)> {
        let (mut blend, mut total) = (Mat4::ZERO, 0.0);
        for set in &self.influences {
            for (joint, weight) in set.joints[vertex].into_iter().zip(set.weights[vertex]) {
                if let Some(joint) = joints.get(usize::from(joint)).filter(|_| weight > 0.0) {
                    (blend, total) = (blend + *joint * weight, total + weight);
                }
            }
        }
        (total > 0.0).then_some((blend, total))
    }
}

/// The vertices that one task moves.
struct Batch {
    positions: Vec<[f32; 3]>,
    /// Empty if it is flat-shaded.
    normals: Vec<[f32; 3]>,
}

/// Nothing, of a list that is empty.
fn batch_of(all: &[[f32; 3]], start: usize) -> &[[f32; 3]] {
    all.get(start..all.len().min(start + BATCH)).unwrap_or_default()
}

#[inline(always)]
fn cross(a: Vec4, b: Vec4) -> Vec4 {
    a.yzxw() * b.zxyw() - b.yzxw() * a.zxyw()
}

#[inline]
fn read(vectors: &[[f32; 3]], index: usize) -> Vec3 {
    vectors.get(index).map_or(Vec3::ZERO, |&vector| vector.into())
}
