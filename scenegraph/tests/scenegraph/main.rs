//! The loaders and the walk, against answers worked out by other means.

#![expect(clippy::disallowed_methods, reason = "the platform's maths gives independent answers")]

#[cfg(any(feature = "draco", feature = "meshopt"))]
mod compression;
#[cfg(all(feature = "draco", feature = "obj", feature = "ply", feature = "stl"))]
mod fuzz;
mod gltf_animation;
mod gltf_errors;
mod gltf_files;
mod gltf_materials;
mod gltf_meshes;
mod gltf_scenes;
mod graph;
mod images;
#[cfg(feature = "obj")]
mod mtl;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "ply")]
mod ply;
#[cfg(feature = "stl")]
mod stl;
mod support;
mod xml;
mod xml_additions;
