//! Editing, playing, posing and drawing scenes, against answers worked out by other means.

#![expect(clippy::disallowed_methods, reason = "the platform's maths gives independent answers")]

mod actions;
mod animation;
mod behaviors;
mod collisions;
mod gltf;
mod library;
mod same_bytes;
mod screen;
mod support;
mod tree;
mod views;
