//! The grid of points at which one pass looks at the scene.

use super::{REGION_WIDTH, STEP_WIDTH};
use crate::{Antialiasing, Frame, Look, Shading, simd::*};

/// Where a multisampled pixel's samples lie, from its centre: Direct3D's and Vulkan's pattern.
pub(crate) const SAMPLES: [[f32; 2]; 4] =
    [[-0.125, -0.375], [0.375, -0.125], [-0.375, 0.125], [0.125, 0.375]];
/// How far from its centre they reach, along either axis.
pub(crate) const SAMPLE_REACH: f32 = 0.375;

/// Four samples a pixel, or colours of five floats, would fill the local store. So such a region
/// is filed and drawn as strips of this width.
const STRIP_WIDTH: usize = REGION_WIDTH / SAMPLES.len();

/// All or part of a frame. Its *pixels* are the frame's, or smaller ones when supersampling.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Raster {
    /// In its own pixels.
    pub size: [u32; 2],
    /// The size of the whole frame, and the frame's pixel at the top left.
    pub frame: [u32; 2],
    pub corner: [u32; 2],
    /// How many of its pixels lie along the side of one of the frame's.
    pub factor: u32,
    pub multisampled: bool,
    pub region_width: usize,
}

impl Raster {
    /// The centres of a frame's pixels.
    pub fn plain(frame: [u32; 2]) -> Self {
        let region_width = REGION_WIDTH;
        Self { size: frame, frame, corner: [0; 2], factor: 1, multisampled: false, region_width }
    }

    /// The rasters that colour a frame: one, unless supersampling makes it too large for that.
    pub fn cover(frame: [u32; 2], look: &Look) -> impl Iterator<Item = Self> + use<> {
        let factor = match look.antialiasing {
            Antialiasing::Off | Antialiasing::Msaa4 => 1,
            Antialiasing::Ssaa4 => 2,
            Antialiasing::Ssaa16 => 4,
        };
        let multisampled = look.antialiasing == Antialiasing::Msaa4;
        let in_strips = multisampled || look.shading == Shading::Pbr;
        let region_width = if in_strips { STRIP_WIDTH } else { REGION_WIDTH };
        let side = Frame::MAX_SIDE / factor;
        let starts = move |axis: usize| (0..frame[axis]).step_by(side as usize);
        starts(1).flat_map(move |top| starts(0).map(move |left| [left, top])).map(move |corner| {
            let size = [0, 1].map(|axis| (frame[axis] - corner[axis]).min(side) * factor);
            Self { size, frame, corner, factor, multisampled, region_width }
        })
    }

    /// Where a place in the frame lies on the raster, if pixel centres are whole numbers in both.
    pub fn place(&self, axis: usize, in_frame: f32) -> f32 {
        let factor = self.factor as f32;
        (in_frame - self.corner[axis] as f32) * factor + (factor - 1.0) / 2.0
    }

    /// From places in the region at `origin` to the frame's own 0 to 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn frame_uv<S: Simd>(&self, origin: [usize; 2], place: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
        each!(axis in [0, 1] => {
            let corner = origin[axis] as f32 - self.place(axis, -0.5);
            (place[axis] + corner) * (1.0 / (self.frame[axis] * self.factor) as f32)
        })
    }

    /// The samples in a pixel.
    pub fn samples(&self) -> usize {
        if self.multisampled { SAMPLES.len() } else { 1 }
    }

    pub fn region_steps(&self) -> usize {
        self.region_width / STEP_WIDTH
    }

    pub fn is_in_strips(&self) -> bool {
        self.region_width < REGION_WIDTH
    }
}
