//! Cerium draws 3D where there is no GPU, and gives the same bytes on every machine.
//!
//! ```no_run
//! use cerium::prelude::*;
//!
//! fn main() -> cerium::Result<()> {
//!     let mut scene = SceneGraph::new();
//!     scene.spawn_model(&Library::load("models/universe.xml")?);
//!     scene.look.shading = Shading::Pbr;
//!     scene.look.antialiasing = Antialiasing::Msaa4;
//!     let frame = cerium::render(&mut scene, 640, 480)?;
//!     cerium::output::save_png(&frame, "universe.png")
//! }
//! ```
//!
//! Data moves one way: a file becomes a [`scenegraph`], which emits a DrawList, which [`rendering`]
//! turns into a frame by tasks that the [`taskmanager`] runs. [`render`] does all of that once. For
//! many frames, keep the workers and the buffers:
//!
//! ```
//! use cerium::prelude::*;
//!
//! # fn main() -> cerium::Result<()> {
//! let library = Library::load("models/universe.xml")?;
//! let mut scene = SceneGraph::new();
//! let earth = scene.spawn(&library, "Earth")?;
//!
//! let manager = TaskManager::new(Config::default())?;
//! let mut renderer = Renderer::new(manager, RendererOptions::default())?;
//! let mut frame = Frame::new(640, 480)?;
//! for _ in 0..10 {
//!     scene[earth].rotate_y(0.1);
//!     let list = scene.snapshot(renderer.manager(), &View::new(640, 480))?;
//!     renderer.draw(&list, &mut frame)?;
//!     assert_eq!(frame.pixels().len(), 640 * 480 * 4);
//! }
//! # Ok(())
//! # }
//! ```
//!
//! Unoptimised, Cerium is a hundred times slower. Build with `--release`, or keep your own code
//! easy to debug by putting this in `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package."*"]
//! opt-level = 2
//! debug-assertions = false
//! ```
//!
//! # Features
//!
//! A program that only draws needs no default feature, and names the formats that it reads.
//!
//! | feature | adds | default |
//! |---|---|---|
//! | `gltf`, `obj`, `ply`, `stl`, `xml` | one model format each | yes |
//! | `draco`, `meshopt`, `webp` | glTF's compressed meshes, and WebP textures | yes |
//! | `images` | PNG, JPEG, BMP and TGA textures, and `load_texture`; every format but `stl` brings it | yes |
//! | `formats` | all of the above | yes |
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
mod still;

pub use cerium_rendering as rendering;
pub use cerium_rendering::glam;
pub use cerium_scenegraph as scenegraph;
pub use cerium_taskmanager as taskmanager;
// It is shared with the `cerium` command, and is no part of the API.
#[cfg(feature = "game")]
#[doc(hidden)]
pub use display::signals::is_ignored as is_signal_ignored;
pub use error::{Error, Result};
#[cfg(feature = "game")]
pub use game::{play, run};
pub use still::render;

/// The names that most programs need.
pub mod prelude {
    #[cfg(feature = "game")]
    pub use crate::game::{Game, GameOptions};
    pub use crate::glam::{Affine3A, Quat, Vec2, Vec3};
    pub use crate::rendering::{
        AlphaMode, Antialiasing, Camera, DrawList, Fog, Frame, Light, Look, Material, Projection,
        Renderer, RendererOptions, Shading,
    };
    pub use crate::scenegraph::{
        Action, Anchor, Background, Behavior, Button, Buttons, Collider, Easing, Hit, Id, Input,
        Library, LoadOptions, Node, NodeId, Playback, STEP_SECONDS, SceneGraph, Shape, Sprite,
        Text, Tick, View,
    };
    pub use crate::taskmanager::{Config, MemoryModel, TaskManager};
}

#[cfg(all(doctest, feature = "game"))]
#[doc = include_str!("../docs/first-game.md")]
struct FirstGame;

#[cfg(all(doctest, feature = "game"))]
#[doc = include_str!("../docs/games.md")]
struct Games;

#[cfg(doctest)]
#[doc = include_str!("../docs/shading.md")]
struct Shading;

#[cfg(doctest)]
#[doc = include_str!("../docs/tasks.md")]
struct Tasks;

#[cfg(doctest)]
#[doc = include_str!("../docs/scene-graph.md")]
struct SceneGraph;
