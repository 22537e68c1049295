//! The three tasks, the packs that pass between them, and the graph that joins them.
//!
//! ```text
//! DrawList ─ polygons ─▶ PolygonPacks ─ spans ─▶ SpanPacks ─ draw ─▶ Frame
//!            per share                  per stripe           per band
//! ```
//!
//! Each stage's `run` takes plain data and effective addresses, and reaches main memory only
//! through its SPE, so one body serves both memory models. [`pass`] owns the buffers, and spawns
//! the tasks.
//!
//! Screen coordinates are in pixels, y down, with pixel centres at whole numbers.

mod draw;
mod graph;
mod occlusion;
mod outline;
mod pass;
mod polygon_pack;
mod polygons;
mod pool;
mod raster;
mod shadows;
mod shares;
mod span_pack;
mod spans;
mod stripe;
mod triangle;
mod view;

pub(crate) use graph::{Earlier, InFlight, Pipeline};
pub(crate) use raster::{Raster, SAMPLES};
pub(crate) use shadows::ShadowMaps;
pub use shadows::ShadowView;
pub(crate) use view::{Form, View};

use crate::simd::{Floats, Simd, f32x16};

/// The rows of a band, and so the spans in a vector.
pub(crate) const BAND_ROWS: usize = 8;
/// The width of the region that DrawSpan draws at once.
pub(crate) const REGION_WIDTH: usize = 256;
/// A region is walked in *steps* of 2 columns by 8 rows: one vector, lane `8 * column + row`.
pub(crate) const STEP_WIDTH: usize = 2;
pub(crate) const REGION_STEPS: usize = REGION_WIDTH / STEP_WIDTH;

/// Each lane's column within a step.
pub(crate) const LANE_COLUMNS: Floats =
    Floats([0., 0., 0., 0., 0., 0., 0., 0., 1., 1., 1., 1., 1., 1., 1., 1.]);
/// Each lane's row within a band.
pub(crate) const LANE_ROWS: Floats =
    Floats([0., 1., 2., 3., 4., 5., 6., 7., 0., 1., 2., 3., 4., 5., 6., 7.]);

/// The column and the row of each lane of a step, from the region's corner.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn places_in<S: Simd>(simd: S, step: usize) -> [f32x16<S>; 2] {
    [LANE_COLUMNS.load(simd) + (step * STEP_WIDTH) as i32 as f32, LANE_ROWS.load(simd)]
}

/// What a task returns.
pub(crate) type TaskResult<T = ()> = Result<T, cerium_taskmanager::spe_sim::Error>;
