//! Giving colours to fragments.
//!
//! The [`Painter`] works on up to [`MAX_FRAGMENTS`] vectors of one surface at once, in several short
//! loops: address, fetch and filter, light. One long chain of dependent instructions for each
//! vector would leave most of the processor waiting.
//!
//! A lighting model ([`lambert`], [`pbr`]) and its colour type ([`levels`], [`radiance`]) are all
//! that differs between shadings. Fog, blending and users' programs are written once, in [`layer`].

mod addressing;
mod brdf;
mod color;
mod filters;
mod fragments;
mod lambert;
mod layer;
mod levels;
mod light_table;
mod lights;
mod painter;
mod pbr;
mod radiance;
mod sampling;
mod shadows;
mod sources;
mod srgb;
mod surroundings;
mod tile_cache;

pub(crate) use color::Rgba;
pub(crate) use filters::Decoding;
pub(crate) use fragments::{
    Coordinates, Detail, Fragment, MAX_FRAGMENTS, Needs, Stroke, Varying, Varyings,
};
pub(crate) use levels::Fractions;
pub(crate) use light_table::Lighting;
pub(crate) use painter::Painter;
pub(crate) use shadows::ShadowRecord;
pub(crate) use sources::{FLOAT_FRAGMENTS, Sources};
pub(crate) use srgb::{from_bytes, to_bytes};
pub(crate) use surroundings::Surroundings;
pub(crate) use tile_cache::MAX_CACHED_TILES;
