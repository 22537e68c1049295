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
//!
//! | feature | adds | default |
//! |---|---|---|
//! | `output` | PNG encoding, and files that are written whole or not at all | yes |
//! | `game` | the game loop, its options, input and replays | yes |
//! | `console` | `--display drm` and `--display fbdev`, on Linux | yes |
//! | `terminal` | `--display terminal` | yes |
//! | `sdl`, `sdl-bundled` | `--display window`, with the system's SDL2 or a static one | no |
//! | `cli` | the `cerium` command | yes |

#[cfg(feature = "game")]
mod display;
mod error;
#[cfg(feature = "game")]
pub mod game;
#[cfg(feature = "game")]
pub mod input;
#[cfg(feature = "game")]
pub mod options;
pub mod output;

pub use cerium_rendering as rendering;
pub use cerium_rendering::glam;
pub use cerium_scenegraph as scenegraph;
pub use cerium_taskmanager as taskmanager;
pub use error::{Error, Result};
#[cfg(feature = "game")]
pub use game::{play, run};

/// The names that most programs need.
pub mod prelude {
    #[cfg(feature = "game")]
    pub use crate::game::{Game, GameOptions};
    pub use crate::glam::{Affine3A, Quat, Vec2, Vec3};
    pub use crate::rendering::{
        AlphaMode, Antialiasing, Camera, DrawList, Fog, Frame, Light, Look, Material, Projection,
        Renderer, Shading,
    };
    pub use crate::scenegraph::{
        Action, Anchor, Background, Behavior, Button, Buttons, Collider, Easing, Hit, Id, Input,
        Library, LoadOptions, Node, NodeId, Playback, STEP_SECONDS, SceneGraph, Shape, Sprite,
        Text, Tick,
    };
    pub use crate::taskmanager::{Config, MemoryModel, TaskManager};
}

#[cfg(all(doctest, feature = "game"))]
#[doc = include_str!("../docs/first-game.md")]
struct FirstGame;

#[cfg(all(doctest, feature = "game"))]
#[doc = include_str!("../docs/games.md")]
struct Games;
