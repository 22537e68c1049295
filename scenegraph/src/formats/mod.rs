//! Model files. Each format's module turns bytes into a [`Model`], from pieces that all share.
//!
//! A loader first checks the file's counts against the [`limits`], and only then builds meshes and
//! textures, in parallel, and only those that the scene uses. An error gathers its place in the
//! file as it rises: `mesh 2: primitive 0: POSITION: accessor 7: ...`.

mod files;
mod gltf;
mod hierarchy;
mod limits;
mod textures;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use rayon::prelude::*;

use crate::model::Model;
use files::Folder;

/// Choices that are made while a file is loaded.
///
/// The default loads everything. Switch off what the pictures will not use, and it is never built.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions<'a> {
    /// A folder in and below which the model may read files, besides its own.
    pub root: Option<&'a Path>,
    /// Whether to load the maps that only [`Shading::Pbr`](cerium_rendering::Shading::Pbr) reads.
    pub pbr_maps: bool,
    /// Whether to load animations. Without them a model keeps its pose of rest.
    pub animations: bool,
    /// Draws every texture from this tapestry, whatever its distance: 0 is the full image, and each
    /// level has half the width and height of the one before.
    pub tapestry: Option<u8>,
}

impl Default for LoadOptions<'_> {
    fn default() -> Self {
        Self { root: None, pbr_maps: true, animations: true, tapestry: None }
    }
}

/// The extensions of the model files that this build reads, in lower case.
pub const EXTENSIONS: &[&str] = &["gltf", "glb", "xml"];

pub(crate) fn load(path: &Path, options: LoadOptions) -> Result<Model> {
    let folder = Folder::of(path);
    let read = || -> Result<Vec<u8>> {
        let bytes = folder.read_model()?;
        ensure!(!bytes.is_empty(), "the file is empty");
        Ok(bytes)
    };
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(&read()?, &folder, options),
        Some("xml") => xml::load(&read()?, options),
        _ => bail!("unknown format: the name must end in .gltf, .glb or .xml"),
    }
}

/// Maps `items` in parallel. Of several errors it returns the first, not the soonest, so that a bad
/// file always gets the same message.
fn try_map<T: Sync, U: Send>(items: &[T], map: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
    items.par_iter().map(&map).collect::<Vec<_>>().into_iter().collect()
}

/// Decodes base64, wrapped anyhow.
fn decode_base64(text: &str) -> Result<Vec<u8>> {
    let symbols: String = text.split_ascii_whitespace().collect();
    STANDARD_PAD_INDIFFERENT.decode(symbols).context("bad base64")
}
