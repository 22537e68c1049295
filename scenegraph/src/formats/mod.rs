//! Model files. Each format's module turns bytes into a [`Model`], from pieces that all share.
//!
//! A loader first checks the file's counts against the [`limits`], and only then builds meshes and
//! textures, in parallel, and only those that the scene uses. An error gathers its place in the
//! file as it rises: `mesh 2: primitive 0: POSITION: accessor 7: ...`.

// The shared pieces serve formats that may be switched off.
#![cfg_attr(
    not(all(feature = "gltf", feature = "obj", feature = "ply", feature = "stl")),
    allow(unused)
)]

mod files;
#[cfg(feature = "gltf")]
mod gltf;
mod hierarchy;
#[cfg(feature = "images")]
mod images;
mod limits;
mod lists;
#[cfg(feature = "obj")]
mod obj;
mod open_file;
mod origin;
mod plain;
#[cfg(feature = "ply")]
mod ply;
#[cfg(any(feature = "obj", feature = "ply"))]
mod polygons;
#[cfg(feature = "stl")]
mod stl;
mod text;
#[cfg(feature = "images")]
mod textures;
#[cfg(feature = "xml")]
mod xml;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use crate::model::Model;
use files::Folder;
#[cfg(feature = "images")]
pub use textures::load_texture;

/// The extensions of the model files that this build reads, in lower case.
pub const EXTENSIONS: &[&str] = &[
    #[cfg(feature = "gltf")]
    "gltf",
    #[cfg(feature = "gltf")]
    "glb",
    #[cfg(feature = "obj")]
    "obj",
    #[cfg(feature = "stl")]
    "stl",
    #[cfg(feature = "ply")]
    "ply",
    #[cfg(feature = "xml")]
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
    let mut model: Model = match &*extension(path) {
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => gltf::load(&folder.read_model()?, &folder, options),
        #[cfg(feature = "obj")]
        "obj" => obj::load(&folder, options),
        #[cfg(feature = "stl")]
        "stl" => stl::load(&folder),
        #[cfg(feature = "ply")]
        "ply" => ply::load(&folder, options),
        #[cfg(feature = "xml")]
        "xml" => xml::load(&folder.read_model()?, options),
        _ => Err(unknown_format()),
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
    match &*extension(name) {
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => gltf::load(bytes, &Folder::none(name), options),
        #[cfg(feature = "xml")]
        "xml" => xml::load(bytes, options),
        "obj" | "stl" | "ply" => bail!("a model in memory must be .gltf, .glb or .xml"),
        _ => Err(unknown_format()),
    }
}

/// The other files that belong to a model: its buffers, material libraries and images, even those
/// that no picture of it uses, or that it may not read. `root` is as in [`LoadOptions`].
///
/// It builds nothing, so a program can learn quickly what it must not write over. Of a model that
/// is damaged, it gives what can still be found.
pub fn files_named_by(model: &Path, root: Option<&Path>) -> Vec<PathBuf> {
    let Ok(folder) = Folder::of(model, root) else { return Vec::new() };
    let names: Result<Vec<String>> = match &*extension(model) {
        #[cfg(feature = "gltf")]
        "gltf" | "glb" => gltf::file_names(&folder),
        #[cfg(feature = "obj")]
        "obj" => obj::file_names(&folder),
        #[cfg(feature = "ply")]
        "ply" => ply::file_names(&folder),
        _ => Ok(Vec::new()),
    };
    names.iter().flatten().filter_map(|name| folder.path_of(name)).collect()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn unknown_format() -> anyhow::Error {
    match EXTENSIONS {
        [] => anyhow!("unknown format: the Cargo feature of every format is off"),
        known => anyhow!("unknown format: the name must end in .{}", known.join(", .")),
    }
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
#[cfg(any(feature = "gltf", feature = "xml"))]
fn decode_base64(text: &str) -> Result<Vec<u8>> {
    use base64::Engine;
    use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64;

    let unwrapped = |_| BASE64.decode(String::from_iter(text.split_ascii_whitespace()));
    BASE64.decode(text).or_else(unwrapped).context("bad base64")
}
