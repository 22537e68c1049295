//! Whether drawing occluders is worth its time. The picture is the same either way.

use crate::DrawList;

/// After a frame in which it did not pay, occlusion culling rests for this many.
const REST_FRAMES: u32 = 63;

// Rough costs, in units of one triangle that is not culled.
const PIXELS_PER_UNIT: u64 = 12;
const UNITS_PER_OBJECT: u64 = 8;
const UNITS_PER_TRIANGLE_BAND: u64 = 4;

/// What occlusion culling did in one frame.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// Triangles that the frame's own pass skipped.
    pub hidden_triangles: u64,
    /// Bands of triangles that the occluders' passes drew.
    pub triangle_bands: u64,
}

#[derive(Default)]
pub(crate) struct Hint {
    resting: u32,
}

/// What the occluders' passes cost when they find no occluder.
fn overhead(list: &DrawList, [width, height]: [u32; 2]) -> u64 {
    let objects: usize = list.chunks.iter().map(|chunk| chunk.objects.len()).sum();
    4096 + u64::from(width) * u64::from(height) / PIXELS_PER_UNIT
        + objects as u64 * UNITS_PER_OBJECT
}

impl Hint {
    /// Whether to draw occluders for this frame.
    pub fn advise(&mut self, list: &DrawList, size: [u32; 2]) -> bool {
        let rested = self.resting == 0;
        self.resting = self.resting.saturating_sub(1);
        let triangles: u64 = list.chunks.iter().map(|chunk| chunk.triangles).sum();
        rested && triangles > 2 * overhead(list, size)
    }

    pub fn learn(&mut self, list: &DrawList, size: [u32; 2], tally: Tally) {
        let cost = overhead(list, size) + tally.triangle_bands * UNITS_PER_TRIANGLE_BAND;
        self.resting = if tally.hidden_triangles < cost { REST_FRAMES } else { 0 };
    }
}
