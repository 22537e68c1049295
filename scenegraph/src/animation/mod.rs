//! Animations from model files: clips that move nodes, and skins and morph targets that bend meshes.

#![allow(dead_code)]

mod clip;
mod deform;

#[allow(unused_imports)]
pub(crate) use clip::{Channel, Clip, Interpolation, Property};
#[allow(unused_imports)]
pub(crate) use deform::{Deformable, Influences, MorphTarget};
