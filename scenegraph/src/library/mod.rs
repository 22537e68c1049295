//! The originals that a model file describes. They are never drawn or moved: a scene copies them.

mod ids;
mod info;

use std::collections::HashMap;
use std::fmt;
use std::iter::successors;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cerium_rendering::glam::{Affine3A, DVec3};

use crate::error::nearest;
use crate::model::{Model, Original};
use crate::{Error, LoadOptions, Result, Shape, formats};
pub use ids::{Id, ids_module};
pub use info::{AnimationInfo, OriginalInfo};

/// The nodes of one model file, with their meshes and textures ready to draw.
///
/// A clone shares all of it, so a behaviour can keep one.
#[derive(Clone)]
pub struct Library(Arc<Contents>);

struct Contents {
    model: Model,
    /// Made on first use: drawing a whole file needs no names.
    by_name: OnceLock<HashMap<String, Vec<usize>>>,
}

impl Library {
    /// Loads a model file, in the format that its extension names. Of a glTF file, that is its
    /// default scene.
    ///
    /// Meshes and textures are built on rayon's threads. The model may refer only to files in or
    /// below its own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// As [`Library::load`], with options.
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        Self::of(path.as_ref(), formats::load(path.as_ref(), options))
    }

    /// Reads a glTF or Cerium XML file from memory, as `include_bytes!` gives it, so that a game is
    /// one program. `name` tells the format, and appears in errors.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        Self::of(name.as_ref(), formats::load_bytes(name.as_ref(), bytes))
    }

    /// The canonical paths of the files that it was loaded from.
    pub fn files(&self) -> &[PathBuf] {
        &self.model().files
    }

    /// What the file holds that will not be drawn as it was meant, a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.model().warnings
    }

    /// Where the model's (0, 0, 0) is in its file's coordinates. It is not zero for a model so far
    /// from the origin that 32-bit floats would have lost its detail.
    pub fn origin(&self) -> DVec3 {
        self.model().origin
    }

    /// Whether files of its format usually have Z up, as STL files do.
    pub fn is_z_up(&self) -> bool {
        self.model().z_up
    }

    /// The shape of one original, without its descendants'. It may be empty.
    pub fn shape<'a>(&self, id: impl Into<Id<'a>>) -> Result<Shape> {
        let parts = self.model().originals[self.find(id.into())?].content.shape.clone();
        Ok(parts.map(Shape::of).unwrap_or_default())
    }

    fn of(path: &Path, loaded: anyhow::Result<Model>) -> Result<Self> {
        let model = loaded.map_err(|cause| Error::load(path, cause))?;
        Ok(Self(Arc::new(Contents { model, by_name: OnceLock::new() })))
    }

    pub(crate) fn model(&self) -> &Model {
        &self.0.model
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The index of an original.
    pub(crate) fn find(&self, id: Id) -> Result<usize> {
        let by_name = self.0.by_name.get_or_init(|| {
            let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
            for (index, original) in self.model().originals.iter().enumerate() {
                if let Some(name) = &original.name {
                    by_name.entry(name.clone()).or_default().push(index);
                }
            }
            by_name
        });
        let found = by_name.get(id.name).and_then(|namesakes| namesakes.get(id.namesake));
        found.copied().ok_or_else(|| Error::UnknownName {
            name: id.to_string(),
            near: nearest(id.name, by_name.keys().map(String::as_str)),
        })
    }

    /// The indices of an original and of its descendants.
    pub(crate) fn subtree(&self, top: usize) -> Range<usize> {
        let is_below = |original: &&Original| original.parent >= Some(top);
        top..top + 1 + self.model().originals[top + 1..].iter().take_while(is_below).count()
    }

    pub(crate) fn world_transform(&self, index: usize) -> Affine3A {
        let originals = &self.model().originals;
        successors(Some(index), |&index| originals[index].parent)
            .fold(Affine3A::IDENTITY, |below, index| originals[index].transform * below)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let originals = self.model().originals.len();
        f.debug_struct("Library").field("originals", &originals).finish_non_exhaustive()
    }
}
