//! A model, loaded and ready for its frames. `render` and `bench` both draw from here, so they
//! cannot differ.

use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use cerium::prelude::*;

use crate::messages;
use crate::options::Look;

/// Which of a file's cameras to look through.
#[derive(Clone, Copy)]
pub enum CameraChoice {
    One(usize),
    /// Each in turn, one a frame.
    All,
}

impl FromStr for CameraChoice {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text {
            "all" => Ok(Self::All),
            _ => text.parse().map(Self::One).ok().context("expected an index from 0, or 'all'"),
        }
    }
}

enum View {
    Framed(Camera),
    /// Indices of the scene's own cameras.
    Cameras(Range<usize>),
}

pub struct Stage<'a> {
    model: &'a Path,
    scene: SceneGraph,
    view: View,
    look: &'a Look,
}

impl<'a> Stage<'a> {
    /// Without a choice of camera, the model is framed automatically.
    pub fn load(model: &'a Path, choice: Option<CameraChoice>, look: &'a Look) -> Result<Self> {
        let library = Library::load_with(
            model,
            LoadOptions { tapestry: look.tapestry, ..LoadOptions::default() },
        )?;
        let mut scene = SceneGraph::new();
        scene.spawn_all(&library);
        for warning in library.warnings() {
            messages::warning(model, warning);
        }
        let view = view(&mut scene, choice, look).with_context(|| model.display().to_string())?;
        Ok(Self { model, scene, view, look })
    }

    /// How many frames it takes to look through every chosen camera.
    pub fn camera_count(&self) -> usize {
        match &self.view {
            View::Framed(_) => 1,
            View::Cameras(indices) => indices.len(),
        }
    }

    /// Walks the scene for the frame of this number.
    pub fn draw_list(&self, manager: &TaskManager, frame: usize) -> Result<DrawList> {
        let camera = match &self.view {
            View::Framed(camera) => *camera,
            View::Cameras(indices) => {
                let camera = self.scene.camera(camera_of(frame, indices));
                camera.expect("the indices were checked on loading")
            }
        };
        let mut list = self.scene.draw_list(manager, camera)?;
        list.look.ambient = self.look.ambient;
        list.look.background = self.look.background;
        Ok(list)
    }

    /// Draws the frame of this number, and warns if it shows only the background.
    pub fn draw(
        &self,
        manager: &TaskManager,
        renderer: &mut Renderer,
        number: usize,
    ) -> Result<Frame<'static>> {
        let mut frame = self.look.size.frame()?;
        self.draw_list(manager, number)
            .and_then(|list| Ok(renderer.draw(&list, &mut frame)?))
            .with_context(|| self.model.display().to_string())?;
        if frame.pixels().as_chunks().0.iter().all(|pixel| *pixel == self.look.background) {
            let camera = match &self.view {
                View::Framed(_) => "the camera".to_owned(),
                View::Cameras(indices) => format!("camera {}", camera_of(number, indices)),
            };
            let warning = format!("the picture is blank: no visible surface faces {camera}");
            messages::warning(self.model, &warning);
        }
        Ok(frame)
    }
}

fn camera_of(frame: usize, indices: &Range<usize>) -> usize {
    indices.start + frame % indices.len()
}

fn view(scene: &mut SceneGraph, choice: Option<CameraChoice>, look: &Look) -> Result<View> {
    match (choice, scene.camera_count()) {
        (None, _) => {
            scene.recenter();
            let camera = scene.framing_camera(look.size.width as f32 / look.size.height as f32);
            camera
                .map(View::Framed)
                .context("nothing to draw: the scene has no triangles of any size")
        }
        (Some(_), 0) => bail!("it has no cameras: leave out --camera to frame it automatically"),
        (Some(CameraChoice::All), count) => Ok(View::Cameras(0..count)),
        (Some(CameraChoice::One(index)), count) if index < count => {
            Ok(View::Cameras(index..index + 1))
        }
        (Some(CameraChoice::One(index)), count) => {
            bail!("it has no camera {index}: its cameras are 0 to {}", count - 1)
        }
    }
}
