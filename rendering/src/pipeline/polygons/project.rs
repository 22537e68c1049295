//! Vertices to the screen, 16 at a time.

use super::Placement;
use crate::{
    pipeline::{View, view::Form},
    simd::*,
};

/// Vertices snap to this fraction of a pixel, and from there on coverage is exact.
pub(super) const SUBPIXELS: f32 = 256.0;

/// How far from the frame's centre a vertex may lie, in pixels, before its triangles are clipped.
/// Within it, snapped coordinates and their differences are exact in an `f32`.
pub(crate) const GUARD_BAND: f32 = 32767.0;

/// X, Y, W and D of 16 vertices, and how far each is inside the near plane.
#[cfg_attr(optimized, inline(always))]
pub(super) fn homogeneous<S: Simd>(
    simd: S,
    placement: &Placement,
    positions: &[Words],
    line: usize,
) -> [f32x16<S>; 5] {
    let lines = positions.len() / 3;
    let point = each!(axis in [0, 1, 2] => positions[axis * lines + line].load(simd).bitcast());
    let [x, y, w, d] =
        each!(form in [Form::X, Form::Y, Form::W, Form::D] => placement.forms.at(form, point));
    [x, y, w, d, d.fma(-placement.near, w)]
}

/// Writes the x, y and depth of a cluster's vertices. A vertex that needs clipping gets an x of
/// NaN, which finds its way into its triangles' areas at no cost.
#[cfg_attr(optimized, inline(always))]
pub(super) fn project<S: Simd>(
    simd: S,
    view: &View,
    placement: &Placement,
    positions: &[Words],
    screen: &mut [Words],
) {
    let lines = positions.len() / 3;
    for line in 0..lines {
        let [x, y, w, d, past_near] = homogeneous(simd, placement, positions, line);
        let shrink = 1.0 / w;
        let (x, y) = (x * shrink, y * shrink);
        // A pixel short of the clipper's planes, so that it agrees that these are inside.
        let limit = GUARD_BAND - 1.0;
        let inside = past_near.simd_ge(0.0) & x.abs().simd_lt(limit) & y.abs().simd_lt(limit);
        let x = inside.select(snap(x, view.centre[0]), f32x16::splat(simd, f32::NAN));
        screen[line].store(x.bitcast());
        screen[lines + line].store(snap(y, view.centre[1]).bitcast());
        screen[2 * lines + line].store((d * shrink).bitcast());
    }
}

/// From an offset from the frame's centre to a snapped screen coordinate.
#[cfg_attr(optimized, inline(always))]
pub(super) fn snap<S: Simd>(offset: f32x16<S>, centre: f32) -> f32x16<S> {
    (offset * SUBPIXELS).round_ties_even().fma(1.0 / SUBPIXELS, centre)
}
