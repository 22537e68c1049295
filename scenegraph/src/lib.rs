//! Cerium's scene graph, and the file formats that fill it.
//!
//! A [`Library`] holds the originals that a file describes. A [`SceneGraph`] holds copies of them,
//! which share the originals' meshes and textures, in a tree of inherited transforms. Sixty times a
//! second, [`SceneGraph::step`] runs the nodes' behaviours in tasks. Once a frame,
//! [`SceneGraph::snapshot`] walks the tree in tasks, and hands the renderer a DrawList.
//!
//! `docs/scene-graph.md` in the repository is the manual.

#![forbid(unsafe_code)]
// Only glTF files bring animations, skins, cameras and lights.
#![cfg_attr(not(feature = "gltf"), allow(unused))]

mod action;
mod animation;
mod collision;
mod error;
mod formats;
mod framing;
mod graph;
mod input;
mod lens;
mod library;
mod model;
mod node;
mod random;
mod screen;
mod shape;
mod snapshot;
mod step;
mod tasks;
mod tree;
mod walk;

pub use action::{Action, Easing};
pub use animation::Playback;
pub use collision::{Collider, Hit};
pub use error::{Error, Result};
#[cfg(feature = "images")]
pub use formats::load_texture;
pub use formats::{EXTENSIONS, LoadOptions, files_named_by};
pub use framing::{Fit, Framing};
pub use graph::SceneGraph;
pub use input::{Button, Buttons, Input, Mouse};
pub use library::{AnimationInfo, Id, Library, OriginalInfo, ids_module};
pub use node::Node;
pub use random::Random;
pub use screen::{Anchor, Background, Font, Label, Sprite, Text};
pub use shape::Shape;
pub use snapshot::View;
pub use step::{Behavior, STEP_SECONDS, STEPS_PER_SECOND, Tick};
pub use tree::NodeId;
