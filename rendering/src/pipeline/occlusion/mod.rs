//! Occlusion culling: skipping objects and clusters that lie behind large opaque ones.
//!
//! The largest things on screen are drawn first, through the same three tasks, into a coarse
//! [`DepthMap`]. Every depth in it is one that the frame itself will hold or improve on, so
//! whatever lies wholly behind the map cannot be seen. Nothing is carried over from another frame
//! but a [`Hint`] about whether this is worth doing.

mod depth_map;
mod filter;
mod hint;

pub(crate) use depth_map::{BLOCK_SIDE, DepthMap};
pub(crate) use filter::{Filter, Occlusion};
pub(crate) use hint::{Hint, Tally};

/// The least part of the frame that an occluder's box covers, in each pass. The first pass finds
/// the walls, which spares the second the furniture behind them.
pub(crate) const OCCLUDER_SIZES: [f32; 2] = [1.0 / 4.0, 1.0 / 128.0];
