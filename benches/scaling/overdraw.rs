//! Working memory must stay bounded, however many triangles cover each pixel.

use anyhow::Result;
use cerium::glam::{Vec3, vec3};
use cerium::rendering::{AlphaMode, Geometry};

use crate::common::model::{Model, Paint};
use crate::common::timing;
use crate::report::{self, Goal};
use crate::{Options, load, with_peak_megabytes};

const LAYERS: u32 = 20_000;
const MEGABYTES: Goal = Goal::AtMost(512.0);
/// As many as can be in flight.
const FRAMES: usize = 2;

pub fn blended(options: &Options) -> Result<()> {
    let paint = Paint { color: [0.9, 0.5, 0.1, 0.1], alpha: AlphaMode::Blend, ..Paint::default() };
    measure("20,000 blended layers, memory", paint, options)
}

pub fn opaque(options: &Options) -> Result<()> {
    measure("20,000 opaque layers, memory", Paint::default(), options)
}

/// Counts all but the scene: the workers, the renderer and its frames.
fn measure(case: &str, paint: Paint, options: &Options) -> Result<()> {
    let scene = load(layers(paint, options.size.0 as f32 / options.size.1 as f32))?;
    let (milliseconds, megabytes) = with_peak_megabytes(|| {
        let mut player = options.player()?;
        timing::milliseconds(|| player.play(FRAMES, |manager, at| scene.draw_list(manager, at)))
    })?;
    let workings = format!("{FRAMES} frames in flight, drawn in {:.1} s", milliseconds / 1e3);
    report::print(case, megabytes, MEGABYTES, " MB", &workings);
    Ok(())
}

/// One mesh of triangles that each cover the whole frame, the farthest first.
fn layers(paint: Paint, aspect_ratio: f32) -> Model {
    let layer = |index| {
        let distance = 20.0 - 10.0 * index as f32 / LAYERS as f32;
        // The frame's edges are at less than half the distance.
        let corners = [[-0.5, -0.5], [1.5, -0.5], [-0.5, 1.5]];
        corners.map(|[x, y]| (vec3(x * aspect_ratio, y, -1.0) * distance).to_array())
    };
    let geometry = Geometry {
        positions: (0..LAYERS).flat_map(layer).collect(),
        triangles: (0..LAYERS).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect(),
        ..Geometry::default()
    };
    let mut model = Model::sunlit();
    model.solid(&geometry, paint);
    model.flight(1.0, |_| [Vec3::ZERO, Vec3::NEG_Z]);
    model
}
