//! Meshes whose vertices move: clustered once, and posed as often as need be.
//!
//! The clusters are runs of consecutive triangles. Those serve for blending too, so a pose has one
//! set to fill, and they do not depend on a shape that is about to change. They have no normal
//! cones, which would cost more to find for every pose than they save.

use std::fmt;

use glam::Vec3;

use super::{
    Geometry, Mesh,
    assembly::{Assembly, Share},
    cores::Cores,
    plan::Plan,
    weld::Welding,
};
use crate::Result;

/// A geometry that is ready to take new positions and normals, as skins and morph targets need.
///
/// ```
/// use cerium_rendering::{Deformable, Geometry, glam::Vec3};
///
/// let positions = vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
/// let triangles = vec![[0, 1, 2]];
/// let geometry = Geometry { positions: positions.clone(), triangles, ..Geometry::default() };
/// let doubled = Deformable::new(geometry)?.pose(|i| [Vec3::from(positions[i]) * 2.0, Vec3::ZERO]);
/// assert_eq!(doubled.bounds().max, Vec3::new(2.0, 2.0, 0.0));
/// # Ok::<(), cerium_rendering::Error>(())
/// ```
pub struct Deformable {
    geometry: Geometry,
    plans: Vec<Plan>,
}

impl Deformable {
    /// Splits a geometry into clusters, on this thread. No vertices are welded.
    pub fn new(geometry: Geometry) -> Result<Self> {
        geometry.validate()?;
        Ok(Self { plans: Plan::consecutive(&geometry, Welding::ByIndex, Cores::One), geometry })
    }

    /// Makes a mesh on this thread, in time linear in the vertices. `vertex` is as for
    /// [`PoseShare::fill`].
    pub fn pose(&self, vertex: impl Fn(usize) -> [Vec3; 2]) -> Mesh {
        let mut pose = self.begin_pose();
        pose.shares().for_each(|share| share.fill(&vertex));
        pose.finish()
    }

    /// Begins a mesh whose work can be divided between tasks.
    pub fn begin_pose(&self) -> Pose<'_> {
        Pose {
            deformable: self,
            assembly: Assembly::new(&self.geometry, &self.plans, false, Cores::One),
        }
    }
}

impl fmt::Debug for Deformable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deformable").field("vertices", &self.geometry.positions.len()).finish()
    }
}

/// A mesh in the making. [Fill](PoseShare::fill) every one of its shares, then finish it.
pub struct Pose<'a> {
    deformable: &'a Deformable,
    assembly: Assembly<'a>,
}

impl Pose<'_> {
    /// Independent parts of the work, of some thousands of vertices each.
    pub fn shares(&mut self) -> impl Iterator<Item = PoseShare<'_>> {
        self.assembly.shares().map(PoseShare)
    }

    /// The posed mesh.
    pub fn finish(self) -> Mesh {
        Mesh::from_clusters(&self.deformable.geometry, self.assembly.finish(), true)
    }
}

impl fmt::Debug for Pose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pose").field(self.deformable).finish()
    }
}

/// The part of a [`Pose`] that one task fills.
pub struct PoseShare<'a>(Share<'a>);

impl PoseShare<'_> {
    /// Moves the share's vertices. `vertex` takes an index into the geometry's positions, and
    /// returns the new position and normal. It may be asked for a vertex more than once.
    ///
    /// Where the geometry had no normal, triangles stay flat and the new one is ignored.
    pub fn fill(self, vertex: impl Fn(usize) -> [Vec3; 2]) {
        self.0.fill(vertex);
    }
}

impl fmt::Debug for PoseShare<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PoseShare").finish_non_exhaustive()
    }
}
