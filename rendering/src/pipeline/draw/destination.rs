//! What a pass draws into.

use std::sync::MutexGuard;

use crate::{
    Outputs,
    frame::{Band, Layout, Target},
    pipeline::{BAND_ROWS, Raster, occlusion::DepthMap},
    simd::Floats,
};

/// An image that lends its bands to tasks.
#[derive(Clone, Copy)]
pub(crate) enum Destination<'a> {
    /// Some of a target's outputs.
    Frame(&'a Target<'a>, Outputs),
    /// Depths as they are, in a target's image of distances.
    ShadowMap(&'a Target<'a>),
    /// The farthest depth in each block, for occlusion culling.
    Blocks(&'a DepthMap),
}

/// One band of a [`Destination`].
pub(super) enum Outlet<'a> {
    /// The layout names the outputs that this pass writes.
    Frame(Layout, Band<'a>),
    ShadowMap(Band<'a>),
    Blocks(MutexGuard<'a, Vec<Floats>>),
}

impl<'a> Destination<'a> {
    pub fn outputs(self) -> Outputs {
        match self {
            Self::Frame(_, outputs) => outputs,
            Self::ShadowMap(_) | Self::Blocks(_) => Outputs::default(),
        }
    }

    pub(super) fn open(self, raster: &Raster, band: usize) -> Outlet<'a> {
        let height = BAND_ROWS / raster.factor as usize;
        let top = raster.corner[1] as usize + band * height;
        match self {
            Self::Frame(target, outputs) => {
                Outlet::Frame(Layout { outputs, ..target.layout }, target.band(top..top + height))
            }
            Self::ShadowMap(target) => Outlet::ShadowMap(target.band(top..top + height)),
            Self::Blocks(map) => Outlet::Blocks(map.band(band)),
        }
    }
}
