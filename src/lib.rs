//! Cerium draws 3D where there is no GPU, and gives the same bytes on every machine.
//!
//! ```
//! use std::rc::Rc;
//!
//! use cerium::prelude::*;
//!
//! # fn main() -> cerium::Result<()> {
//! let library = Library::load("models/universe.xml")?;
//! let mut scene = SceneGraph::new();
//! let earth = scene.spawn(&library, "Earth")?;
//! let moon = scene.spawn(&library, "Moon")?;
//! scene.add_child(earth, moon)?;
//! scene[earth].transform *= Affine3A::from_rotation_y(0.5); // The Moon follows.
//!
//! let manager = Rc::new(TaskManager::new(Config::default())?);
//! let mut renderer = Renderer::new(Rc::clone(&manager), Default::default())?;
//! let mut frame = Frame::new(640, 480)?;
//! let camera = scene.framing_camera(640.0 / 480.0).expect("the scene has triangles");
//! renderer.draw(&scene.draw_list(&manager, camera)?, &mut frame)?;
//! assert_eq!(frame.pixels().len(), 640 * 480 * 4);
//! # Ok(())
//! # }
//! ```
//!
//! Data moves one way: a file becomes a [`scenegraph`], which emits a DrawList, which [`rendering`]
//! turns into a frame by tasks that the [`taskmanager`] runs.

mod error;
#[cfg(feature = "game")]
pub mod options;
#[cfg(feature = "output")]
pub mod output;

pub use cerium_rendering as rendering;
pub use cerium_rendering::glam;
pub use cerium_scenegraph as scenegraph;
pub use cerium_taskmanager as taskmanager;
pub use error::{Error, Result};

/// The names that most programs need.
pub mod prelude {
    pub use crate::glam::{Affine3A, Quat, Vec3};
    pub use crate::rendering::{Camera, DrawList, Frame, Light, Look, Projection, Renderer};
    pub use crate::scenegraph::{Library, LoadOptions, Node, NodeId, SceneGraph};
    pub use crate::taskmanager::{Config, MemoryModel, TaskManager};
}
