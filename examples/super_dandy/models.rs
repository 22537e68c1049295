//! The models and textures, which `art/build.py` makes in Blender. They are built into the program.

use std::sync::LazyLock;

use cerium::prelude::*;
use cerium::scenegraph::Result;

pub static MODELS: LazyLock<Library> = LazyLock::new(|| {
    Library::from_bytes("models.xml", include_bytes!("models.xml")).expect("the tests load it")
});

/// Adds a copy of a model at `position`, and returns it to be set up.
pub fn spawn<'a>(scene: &'a mut SceneGraph, model: Id, position: Vec3) -> Result<&'a mut Node> {
    let copy = scene.spawn(&MODELS, model)?;
    Ok(scene[copy].place(position))
}
