//! Cerium's software rendering pipeline: a [`DrawList`] goes in, a [`Frame`] comes out.
//!
//! This crate knows nothing of files or of scene trees. Its output is the same, byte for byte,
//! for every worker count, [`SimdLevel`] and memory model.
//!
//! Structs that implement `Default`, such as [`Material`] and [`Look`], may gain fields. End their
//! literals with `..Default::default()`.
//!
//! ```
//! use std::sync::Arc;
//! use cerium_rendering::{glam::Affine3A, *};
//! use cerium_taskmanager::{Config, TaskManager};
//!
//! let mesh = Mesh::new(Geometry {
//!     positions: vec![[-1.0, -1.0, -2.0], [1.0, -1.0, -2.0], [0.0, 1.0, -2.0]],
//!     triangles: vec![[0, 1, 2]],
//!     ..Geometry::default()
//! })?;
//! let red = Material { color: [1.0, 0.0, 0.0, 1.0], unlit: true, ..Material::default() };
//! let mut parts = Parts::default();
//! let triangle = parts.add(Arc::new(mesh), Arc::new(red));
//!
//! let projection = Projection::Perspective { y_fov: 1.0, near: 0.1, far: 10.0 };
//! let mut list = DrawList::new(Camera { pose: Affine3A::IDENTITY, projection }, Arc::new(parts));
//! list.push(Object::new(triangle, Affine3A::IDENTITY));
//!
//! let manager = TaskManager::new(Config::default())?;
//! let mut frame = Frame::new(1, 1)?;
//! Renderer::new(manager, RendererOptions::default())?.draw(&list, &mut frame)?;
//! assert_eq!(frame.pixels(), [255, 0, 0, 255]);
//! # Ok::<(), Error>(())
//! ```

mod camera;
mod draw_list;
mod environment;
mod error;
mod frame;
mod light;
mod look;
mod material;
mod mesh;
mod pipeline;
mod renderer;
pub mod shader;
mod shading;
mod simd;
mod texture;

pub use camera::{Camera, Projection};
pub use draw_list::{DrawList, Object, ObjectChunk, PartId, Parts};
pub use environment::Environment;
pub use error::{Error, Result};
pub use frame::{Frame, Outputs, PixelFormat};
pub use glam;
pub use light::{Light, LightKind};
pub use look::{Antialiasing, Fog, Look, Shading};
pub use material::{AlphaMode, Map, Material, Space};
pub use mesh::{Bounds, Geometry, Mesh};
// These serve the scene graph and the benchmarks, and may change.
#[doc(hidden)]
pub use mesh::{Deformable, Pose, PoseShare};
#[doc(hidden)]
pub use pipeline::ShadowView;
pub use renderer::{Renderer, RendererOptions, Stream};
pub use shader::Program;
pub use simd::SimdLevel;
pub use texture::{Encoding, Filter, Mipmap, Sampler, Texture, Wrap, linear_from_srgb};
