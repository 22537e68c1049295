//! Model files. Each format's module turns bytes into a [`Model`], from pieces that all share.
//!
//! A loader first checks the file's counts against the [`limits`], and only then builds meshes and
//! textures, in parallel, and only those that the scene uses. An error gathers its place in the
//! file as it rises: `mesh 2: primitive 0: POSITION: accessor 7: ...`.

// The shared pieces serve formats that may be switched off.
#![cfg_attr(not(all(feature = "obj", feature = "ply", feature = "stl")), allow(dead_code))]

mod files;
mod gltf;
mod hierarchy;
mod images;
mod limits;
#[cfg(feature = "obj")]
mod obj;
mod origin;
mod plain;
#[cfg(feature = "ply")]
mod ply;
#[cfg(any(feature = "obj", feature = "ply"))]
mod polygons;
#[cfg(feature = "stl")]
mod stl;
mod text;
mod textures;
mod xml;

use std::path::Path;

use anyhow::{Context, Result, bail};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use rayon::prelude::*;

use crate::model::Model;
use files::Folder;

/// The extensions of the model files that this build reads, in lower case.
pub const EXTENSIONS: &[&str] = &[
    "gltf",
    "glb",
    #[cfg(feature = "obj")]
    "obj",
    #[cfg(feature = "stl")]
    "stl",
    #[cfg(feature = "ply")]
    "ply",
    "xml",
];

/// Any more warnings than this are only counted.
const MOST_WARNINGS: usize = 20;

/// Choices that are made while a file is loaded.
///
/// The default loads everything. Switch off what the pictures will not use, and it is never built.
#[derive(Clone, Copy, Debug)]
pub struct LoadOptions<'a> {
    /// A folder in and below which the model may read files, besides its own.
    pub root: Option<&'a Path>,
    /// Which of a glTF file's scenes to load, counted from 0, in place of its default one.
    pub scene: Option<usize>,
    /// Whether to load the maps that only [`Shading::Pbr`](cerium_rendering::Shading::Pbr) reads.
    pub pbr_maps: bool,
    /// Whether to load animations. Without them a model keeps its pose of rest.
    pub animations: bool,
    /// Leaves out the tapestries that have a longer side than this. They take most of a texture's
    /// time and memory, and a small picture of a whole model hardly reads them.
    pub texture_side: u32,
    /// Draws every texture from this tapestry, whatever its distance: 0 is the full image, and each
    /// level has half the width and height of the one before.
    pub tapestry: Option<u8>,
}

impl Default for LoadOptions<'_> {
    fn default() -> Self {
        Self {
            root: None,
            scene: None,
            pbr_maps: true,
            animations: true,
            texture_side: u32::MAX,
            tapestry: None,
        }
    }
}

pub(crate) fn load(path: &Path, options: LoadOptions) -> Result<Model> {
    let folder = Folder::of(path, options.root)?;
    let mut model = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(&folder.read_model()?, &folder, options),
        #[cfg(feature = "obj")]
        Some("obj") => obj::load(&folder, options),
        #[cfg(feature = "stl")]
        Some("stl") => stl::load(&folder),
        #[cfg(feature = "ply")]
        Some("ply") => ply::load(&folder, options),
        Some("xml") => xml::load(&folder.read_model()?, options),
        _ => bail!("unknown format: the name must end in .{}", EXTENSIONS.join(", .")),
    }?;
    if model.warnings.len() > MOST_WARNINGS {
        let untold = model.warnings.drain(MOST_WARNINGS..).count();
        model.warnings.push(format!("further warnings: {untold}"));
    }
    model.files = folder.into_files();
    Ok(model)
}

/// Reads the contents of a model file that is called `name`.
pub(crate) fn load_bytes(name: &Path, bytes: &[u8]) -> Result<Model> {
    let options = LoadOptions::default();
    match name.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("gltf" | "glb") => gltf::load(bytes, &Folder::none(name), options),
        Some("xml") => xml::load(bytes, options),
        _ => bail!("a model in memory must be .gltf, .glb or .xml"),
    }
}

/// Decodes an image file that a program names.
pub(crate) fn load_image(path: &Path) -> Result<image::DynamicImage> {
    let bytes = Folder::of(path, None)?.read_model()?;
    let file = images::ImageFile { bytes: bytes.into(), label: "the image".to_owned() };
    limits::TEXELS.check([file.texels()?])?;
    file.decode(Vec::new())
}

/// Maps `items` in parallel. Of several errors it returns the first, not the soonest, so that a bad
/// file always gets the same message.
fn try_map<'a, T: Sync, U: Send>(
    items: &'a [T],
    map: impl Fn(&'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    items.par_iter().map(&map).collect::<Vec<_>>().into_iter().collect()
}

/// Decodes base64, wrapped anyhow.
fn decode_base64(text: &str) -> Result<Vec<u8>> {
    let symbols: String = text.split_ascii_whitespace().collect();
    STANDARD_PAD_INDIFFERENT.decode(symbols).context("bad base64")
}
