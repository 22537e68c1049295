//! How much a model may ask for. A few bytes can describe a vast scene, so loaders add up what a
//! file declares, and refuse it before building anything.

use anyhow::{Result, ensure};
use cerium_rendering::DrawList;

pub(super) struct Limit {
    most: u64,
    what: &'static str,
}

pub(super) const BYTES: Limit = Limit { most: 1 << 32, what: "bytes in its files" };
pub(super) const TEXELS: Limit = Limit { most: 1 << 30, what: "texels in its textures" };
/// A line or a point counts as a triangle.
pub(super) const TRIANGLES: Limit = Limit { most: 1 << 27, what: "triangles in its meshes" };
pub(super) const VERTICES: Limit = Limit { most: 1 << 28, what: "vertices" };
pub(super) const CONCAVE_CORNERS: Limit =
    Limit { most: 1 << 14, what: "corners in a polygon that is not convex" };
pub(super) const DEFORMATIONS: Limit =
    Limit { most: 1 << 28, what: "entries in its skins and morph targets" };
pub(super) const KEYS: Limit = Limit { most: 1 << 28, what: "keys in its animations" };
pub(super) const NODES: Limit = Limit { most: 1 << 24, what: "nodes" };
pub(super) const NESTING: Limit = Limit { most: 1 << 20, what: "levels of nodes" };
pub(super) const OBJECTS: Limit =
    Limit { most: DrawList::MAX_OBJECTS as u64, what: "objects after instancing" };
pub(super) const INSTANCED_TRIANGLES: Limit =
    Limit { most: DrawList::MAX_TRIANGLES as u64, what: "triangles after instancing" };

impl Limit {
    /// Checks the sum of `amounts`.
    pub fn check(&self, amounts: impl IntoIterator<Item = u64>) -> Result<()> {
        let Self { most, what } = self;
        let total = amounts.into_iter().fold(0, u64::saturating_add);
        ensure!(total <= *most, "the model has {total} {what}; the limit is {most}");
        Ok(())
    }
}
