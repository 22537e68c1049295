//! A model file as a scene: upright, and near the origin, where 32-bit floats are fine enough.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cerium::glam::{Affine3A, DAffine3, DVec3, Mat3, Vec3};
use cerium::scenegraph::{Library, LoadOptions, SceneGraph, files_named_by};
use clap::{Args, value_parser};

use crate::messages;

#[derive(Args)]
#[command(next_help_heading = "Loading")]
pub struct ModelOptions {
    /// The model's axis that points up, such as +Z [default: +Z for STL, or else +Y].
    #[arg(long, value_name = "AXIS", value_parser = upright, allow_hyphen_values = true)]
    up: Option<Mat3>,
    /// Draws every texture from this tapestry: 0 is the full image, and each level halves it.
    #[arg(long, value_name = "LEVEL", value_parser = value_parser!(u8).range(0..=14))]
    pub tapestry: Option<u8>,
    #[command(flatten)]
    source: Source,
}

/// What of a model is read.
#[derive(Args)]
pub struct Source {
    /// The scene of this index in a glTF file [default: the one that the file names].
    #[arg(long, value_name = "N")]
    scene: Option<usize>,
    /// The folder in or below which a model may read files [default: its own].
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl ModelOptions {
    /// The other files that belong to a model, found without loading it.
    pub fn files_named_by(&self, model: &Path) -> Vec<PathBuf> {
        files_named_by(model, self.source.root.as_deref())
    }
}

impl Source {
    /// Loads a file, and prints its warnings.
    pub fn load(&self, path: &Path, options: LoadOptions) -> Result<Library> {
        let options = LoadOptions { root: self.root.as_deref(), scene: self.scene, ..options };
        let library = Library::load_with(path, options)?;
        for warning in library.warnings() {
            messages::warning(path, warning);
        }
        Ok(library)
    }
}

pub struct Model {
    pub library: Library,
    pub scene: SceneGraph,
    /// From the file's axes to the world's.
    pub upright: Mat3,
    /// Where the world's origin is in the file.
    origin: DVec3,
}

impl Model {
    /// `needs` says which parts of the file will be used.
    pub fn load(path: &Path, options: &ModelOptions, needs: LoadOptions) -> Result<Self> {
        let library =
            options.source.load(path, LoadOptions { tapestry: options.tapestry, ..needs })?;
        let mut scene = SceneGraph::new();
        // The root comes last, so that the file's own nodes have the ids from 1.
        let (tops, root) = (scene.spawn_all(&library), scene.add_empty());
        for top in tops {
            scene.add_child(root, top)?;
        }
        let origin = library.origin() - scene.recenter().as_dvec3();
        let upright = options.up.unwrap_or(if library.is_z_up() { Z_UP } else { Mat3::IDENTITY });
        scene[root].transform = Affine3A::from_mat3(upright) * scene[root].transform;
        Ok(Self { library, scene, upright, origin })
    }

    pub fn prepare_for_wireframe(&self) {
        for shape in self.scene.nodes().filter_map(|node| self.scene.shape(node).ok()) {
            shape.parts().iter().for_each(|(mesh, _)| mesh.prepare_for_wireframe());
        }
    }

    /// From the file's coordinates to the world's.
    pub fn file_to_world(&self) -> DAffine3 {
        DAffine3::from_mat3(self.upright.as_dmat3()) * DAffine3::from_translation(-self.origin)
    }

    /// The name of each node that has geometry, by its id in a frame.
    pub fn node_names(&self) -> BTreeMap<u32, Option<&str>> {
        let scene = &self.scene;
        let drawn =
            scene.nodes().filter(|&node| scene.shape(node).is_ok_and(|it| !it.parts().is_empty()));
        drawn.map(|node| (scene[node].number(), scene.name(node))).collect()
    }
}

/// As in Blender and most CAD programs, the front is then -Y.
const Z_UP: Mat3 = Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y);

/// The turn that takes an axis to +Y. It is written out, since sines would not be exact.
fn upright(axis: &str) -> Result<Mat3> {
    Ok(match axis.to_ascii_uppercase().trim_start_matches('+') {
        "X" => Mat3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z),
        "-X" => Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z),
        "Y" => Mat3::IDENTITY,
        "-Y" => Mat3::from_cols(Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z),
        "Z" => Z_UP,
        "-Z" => Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y),
        _ => bail!("expected +X, -X, +Y, -Y, +Z or -Z"),
    })
}
