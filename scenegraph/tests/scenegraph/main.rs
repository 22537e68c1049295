//! The loaders and the walk, against answers worked out by other means.

#![expect(clippy::disallowed_methods, reason = "the platform's maths gives independent answers")]

mod compression;
mod fuzz;
mod gltf_animation;
mod gltf_errors;
mod gltf_files;
mod gltf_materials;
mod gltf_meshes;
mod gltf_scenes;
mod graph;
mod images;
mod mtl;
mod obj;
mod ply;
mod same_bytes;
mod stl;
mod support;
mod xml;
mod xml_additions;
