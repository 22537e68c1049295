//! One picture of a scene, in one call.

use crate::Result;
use crate::rendering::{Frame, Renderer, RendererOptions};
use crate::scenegraph::{SceneGraph, View};
use crate::taskmanager::{Config, TaskManager};

/// Draws a scene through its active camera, or else from a three-quarter view that it fills.
///
/// This starts a worker for each core and stops them again. For many frames, keep a [`Renderer`].
pub fn render(scene: &mut SceneGraph, width: u32, height: u32) -> Result<Frame<'static>> {
    let (mut frame, mut view) = (Frame::new(width, height)?, View::new(width, height));
    if scene.active_camera().is_none() {
        view.camera = scene.framing_camera(width as f32 / height as f32);
    }
    let manager = TaskManager::new(Config::default())?;
    let list = scene.snapshot(&manager, &view)?;
    Renderer::new(manager, RendererOptions::default())?.draw(&list, &mut frame)?;
    Ok(frame)
}
