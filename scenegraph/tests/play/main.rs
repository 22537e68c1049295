//! Editing, playing, posing and drawing scenes, against answers worked out by other means.

#![expect(clippy::disallowed_methods, reason = "the platform's maths gives independent answers")]

mod actions;
mod animation;
mod behaviors;
mod collisions;
mod library;
mod screen;
mod support;
mod tree;
mod views;
