//! Whether drawing occluders is worth its time. The picture is the same either way.

use glam::Vec3;

use crate::DrawList;

/// After a frame in which it did not pay, occlusion culling rests for this many, or until a cut.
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
    last: Option<Shot>,
}

/// As much of a frame as shows a cut, after which what was learnt no longer holds.
#[derive(Clone, Copy)]
struct Shot {
    eye: Vec3,
    forward: Vec3,
    /// How far the eye has lately moved in a frame.
    pace: f32,
    triangles: u64,
}

impl Shot {
    fn is_cut_from(&self, last: &Self) -> bool {
        self.forward.dot(last.forward) < 0.9
            || self.eye.distance(last.eye) > 8.0 * last.pace
            || self.triangles.abs_diff(last.triangles) > last.triangles / 4
    }
}

/// What the occluders' passes cost when they find no occluder.
fn overhead(list: &DrawList, [width, height]: [u32; 2]) -> u64 {
    4096 + u64::from(width) * u64::from(height) / PIXELS_PER_UNIT
        + list.object_count() * UNITS_PER_OBJECT
}

impl Hint {
    /// Whether to draw occluders for this frame.
    pub fn advise(&mut self, list: &DrawList, size: [u32; 2]) -> bool {
        let triangles = list.triangle_count();
        if triangles < 2 * overhead(list, size) {
            return false;
        }
        let eye = Vec3::from(list.camera.pose.translation);
        let pace = self.last.map_or(0.0, |last| eye.distance(last.eye).max(last.pace / 2.0));
        let shot = Shot { eye, forward: list.camera.axes()[2], pace, triangles };
        let cut = self.last.replace(shot).is_none_or(|last| shot.is_cut_from(&last));
        self.resting = if cut { 0 } else { self.resting.saturating_sub(1) };
        self.resting == 0
    }

    pub fn learn(&mut self, list: &DrawList, size: [u32; 2], tally: Tally) {
        let cost = overhead(list, size) + tally.triangle_bands * UNITS_PER_TRIANGLE_BAND;
        self.resting = if tally.hidden_triangles < cost { REST_FRAMES } else { 0 };
    }
}
