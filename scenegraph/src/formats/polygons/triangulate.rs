//! Cuts polygons into triangles: a convex one into a fan, and any other by clipping its ears.

use anyhow::{Result, ensure};
use cerium_rendering::glam::{DVec2, DVec3, Vec3Swizzles};
use earcut::Earcut;

use super::{Batch, Corners, point};
use crate::formats::limits;

/// Ears are clipped quickly from a polygon of up to this many corners, however it is tangled.
const FEW_CORNERS: usize = 256;
/// How many sides of a larger one are tested against all the others.
const SIDES_TESTED: usize = 32;

/// Replaces a batch's polygons with triangles that face as they did.
pub fn cut(batch: &mut Batch, positions: &[[f32; 3]]) -> Result<()> {
    let sizes = std::mem::take(&mut batch.sizes);
    if batch.corners.len() == 3 * sizes.len() {
        return Ok(());
    }
    let (mut triangles, mut polygon) = (Corners::default(), Vec::new());
    let (mut points, mut outline, mut ears) = (Vec::new(), Vec::new(), Vec::<u32>::new());
    let mut earcut = Earcut::new();
    let mut corners = batch.corners.iter();
    for size in sizes {
        polygon.clear();
        polygon.extend(corners.by_ref().take(size as usize));
        points.clear();
        points.extend(polygon.iter().map(|corner| point(positions, corner.position)));
        flatten(&points, &mut outline);
        if is_convex(&outline) {
            let fan = polygon[1..].windows(2).flat_map(|side| [polygon[0], side[0], side[1]]);
            triangles.extend(fan);
            continue;
        }
        limits::CONCAVE_CORNERS.check([size.into()])?;
        ensure!(!is_tangled(&outline), "a polygon of {size} corners crosses itself all over");
        earcut.earcut(outline.iter().map(DVec2::to_array), &[], &mut ears);
        for &[a, b, c] in ears.as_chunks().0 {
            let is_anticlockwise = turn([a, b, c].map(|at| outline[at as usize])) >= 0.0;
            let ear = if is_anticlockwise { [a, b, c] } else { [a, c, b] };
            triangles.extend(ear.map(|at| polygon[at as usize]));
        }
    }
    drop(corners);
    batch.corners = triangles;
    Ok(())
}

/// The polygon as it is seen along the axis that it most nearly faces, running anticlockwise.
fn flatten(points: &[DVec3], outline: &mut Vec<DVec2>) {
    let first = points[0];
    let normal: DVec3 =
        points.windows(2).map(|side| (side[0] - first).cross(side[1] - first)).sum();
    let axis = normal.abs().max_position();
    let drop_axis = [DVec3::yz, DVec3::zx, DVec3::xy][axis];
    let mirror = DVec2::new(normal[axis].signum(), 1.0);
    outline.clear();
    outline.extend(points.iter().map(|&point| drop_axis(point - first) * mirror));
}

/// One that is not finite counts as convex: there is nothing to clip, and it is never drawn.
fn is_convex(outline: &[DVec2]) -> bool {
    let corner = |at| [0, 1, 2].map(|step| outline[(at + step) % outline.len()]);
    // A corner given twice would hide a turn inwards, but then the fan folds over.
    let blade = |side: &[DVec2]| [outline[0], side[0], side[1]];
    let corners = (0..outline.len()).map(corner);
    let mut turns = corners.chain(outline.windows(2).map(blade)).map(turn);
    !turns.any(|turn| turn < 0.0) || !outline.iter().all(|point| point.is_finite())
}

/// Whether a large polygon has more crossings than sides. It then has no inside to speak of, and
/// looking for its ears takes cubic time.
fn is_tangled(outline: &[DVec2]) -> bool {
    let parts = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| turn([a, b, c]) * turn([a, b, d]) < 0.0;
    let sides = || outline.array_windows().copied();
    let crossings =
        |side| sides().filter(|&other| parts(side, other) && parts(other, side)).count();
    outline.len() > FEW_CORNERS && {
        let tested = sides().step_by(outline.len() / SIDES_TESTED);
        tested.map(crossings).sum::<usize>() > 2 * SIDES_TESTED
    }
}

/// Positive for a turn to the left.
fn turn([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - b)
}
