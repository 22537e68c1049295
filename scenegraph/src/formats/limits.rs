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
pub(super) const TRIANGLES: Limit = Limit { most: 1 << 27, what: "triangles in its meshes" };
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
