//! Cerium's scene graph, and the file formats that fill it.
//!
//! A [`Library`] holds the originals that a file describes. A [`SceneGraph`] holds copies of them,
//! which share the originals' meshes and textures, in a tree of inherited transforms. Once a frame,
//! [`SceneGraph::draw_list`] walks the tree in tasks, and hands the renderer a snapshot.

#![forbid(unsafe_code)]

mod animation;
mod content;
mod error;
mod formats;
mod framing;
mod graph;
mod library;
#[allow(dead_code)]
mod model;
mod tree;
mod walk;

pub use error::{Error, Result};
pub use formats::{EXTENSIONS, LoadOptions};
pub use graph::{Node, SceneGraph};
pub use library::Library;
pub use tree::NodeId;
