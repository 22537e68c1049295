//! What is measured: a generated scene or a user's file, its views and its frame size.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cerium::prelude::{Affine3A, Camera};

use super::model::{SavedModel, VIEWS};
use super::options::Size;
use super::scene::Scene;
use super::scenes::{RECIPES, Recipe};
use super::style::Style;

/// PBR shading takes llvmpipe so long that only one in this many views is drawn.
const PBR_STRIDE: usize = 3;

pub enum Source<'a> {
    Generated(&'static Recipe),
    File(&'a Path),
}

impl<'a> Source<'a> {
    pub fn find(argument: &'a Path) -> Result<Self> {
        if let Some(recipe) = RECIPES.iter().find(|recipe| argument == recipe.name) {
            return Ok(Self::Generated(recipe));
        }
        let names = RECIPES.map(|recipe| recipe.name).join(", ");
        ensure!(argument.is_file(), "{argument:?} is neither a file nor one of {names}");
        Ok(Self::File(argument))
    }
}

pub struct Subject {
    pub name: String,
    pub path: PathBuf,
    pub size: Size,
    /// Whether the views are the file's cameras, rather than an orbit.
    pub own_cameras: bool,
    /// Keeps a generated scene's file in existence.
    _saved: Option<SavedModel>,
}

impl Subject {
    pub fn new(source: Source, size: Option<Size>, own_cameras: bool) -> Result<Self> {
        Ok(match source {
            Source::Generated(recipe) => {
                let saved = (recipe.build)().save()?;
                let (name, size) = (recipe.name.to_owned(), size.unwrap_or(recipe.size));
                Self { name, path: saved.path(), size, own_cameras: true, _saved: Some(saved) }
            }
            Source::File(path) => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let name = stem.replace(char::is_control, "_");
                let size = size.unwrap_or(Size::FULL_HD);
                Self { name, path: path.to_owned(), size, own_cameras, _saved: None }
            }
        })
    }

    /// The scene, with at least one view.
    pub fn load(&self, style: Style) -> Result<Scene> {
        let (mut scene, path) = (Scene::load(&self.path)?, &self.path);
        if !self.own_cameras {
            let views = orbit(&mut scene, self.size.0 as f32 / self.size.1 as f32);
            scene.views = views.with_context(|| format!("{path:?} has no triangles to draw"))?;
        }
        ensure!(!scene.views.is_empty(), "{path:?} has no cameras: leave out --cameras");
        if style != Style::Lambert {
            scene.views = scene.views.into_iter().step_by(PBR_STRIDE).collect();
        }
        style.apply(&mut scene)?;
        Ok(scene)
    }
}

/// Views from all round, each filled by the model.
///
/// The scene graph frames from one direction only, so the model is turned to face it, and the
/// camera is then turned back.
fn orbit(Scene { graph, roots, .. }: &mut Scene, aspect_ratio: f32) -> Option<Vec<Camera>> {
    let rest: Vec<_> = roots.iter().map(|&root| (root, graph[root].transform)).collect();
    let view = |index| {
        let turn = Affine3A::from_rotation_y(TAU * index as f32 / VIEWS as f32);
        rest.iter().for_each(|&(root, transform)| graph[root].transform = turn * transform);
        let camera = graph.framing_camera(aspect_ratio)?;
        Some(Camera { pose: turn.inverse() * camera.pose, ..camera })
    };
    let views = (0..VIEWS).map(view).collect();
    rest.iter().for_each(|&(root, transform)| graph[root].transform = transform);
    views
}
