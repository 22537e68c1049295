//! Editing, playing, posing and drawing scenes, against answers worked out by other means.

mod actions;
mod animation;
mod behaviors;
mod collisions;
mod library;
mod screen;
mod support;
mod tree;
mod views;
