//! The loaders and the walk, against answers worked out by other means.

mod gltf_errors;
mod gltf_files;
mod gltf_meshes;
mod gltf_scenes;
mod graph;
mod support;
mod xml;
mod xml_additions;
