//! The originals that a model file describes. They are never drawn or moved: a scene copies them.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::Range;
use std::path::Path;

use cerium_rendering::glam::Affine3A;

use crate::formats;
use crate::model::{Model, Original};
use crate::{Error, LoadOptions, Result};

/// The nodes of one model file, with their meshes and textures ready to draw.
pub struct Library {
    /// In depth-first order, so that a subtree is a run.
    originals: Vec<Original>,
    by_name: HashMap<String, usize>,
    warnings: Vec<String>,
}

impl Library {
    /// Loads a `.gltf`, `.glb` or Cerium `.xml` file. Of a glTF file, that is its default scene.
    ///
    /// Meshes and textures are built on rayon's threads. The model may refer only to files in or
    /// below its own folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, LoadOptions::default())
    }

    /// As [`Library::load`], with options.
    pub fn load_with(path: impl AsRef<Path>, options: LoadOptions) -> Result<Self> {
        let path = path.as_ref();
        let Model { mut originals, warnings, .. } = formats::load(path, options)
            .map_err(|cause| Error::Load { path: path.to_owned(), cause: format!("{cause:#}") })?;
        // Backwards, so that the first of several namesakes wins.
        let named = originals.iter_mut().enumerate().rev();
        let by_name =
            named.filter_map(|(at, original)| Some((original.name.take()?, at))).collect();
        Ok(Self { originals, by_name, warnings })
    }

    /// What the file holds that will not be drawn as it was meant, a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn originals(&self) -> &[Original] {
        &self.originals
    }

    /// The indices of the original called `name` and of its descendants.
    pub(crate) fn subtree(&self, name: &str) -> Option<Range<usize>> {
        let top = *self.by_name.get(name)?;
        let later = self.originals[top + 1..].iter();
        let descendants = later.take_while(|original| original.parent >= Some(top)).count();
        Some(top..top + 1 + descendants)
    }

    pub(crate) fn world_transform(&self, index: usize) -> Affine3A {
        successors(Some(index), |&index| self.originals[index].parent)
            .fold(Affine3A::IDENTITY, |below, index| self.originals[index].transform * below)
    }
}
