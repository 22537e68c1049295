//! Dropping back faces, and triangles whose box holds no pixel centre, 16 at a time.

use super::triangle_list::TriangleList;
use crate::{
    pipeline::{
        Raster, View,
        polygon_pack::{PolygonPack, corner_values},
        raster::SAMPLE_REACH,
    },
    simd::*,
};

/// Marks the corners of a triangle that has a vertex outside the near plane or the guard band.
pub(super) const NEEDS_CLIPPING: u32 = 1 << 31;

/// The first pixel with a sample at or after the least coordinate, and the first with none before
/// the greatest.
#[cfg_attr(optimized, inline(always))]
fn centres<S: Simd>(
    [a, b, c]: [f32x16<S>; 3],
    raster: &Raster,
    axis: usize,
) -> (f32x16<S>, f32x16<S>) {
    let (mut least, mut most) = (a.min(b).min(c), a.max(b).max(c));
    if raster.multisampled {
        (least, most) = (least - SAMPLE_REACH, most + SAMPLE_REACH);
    }
    (at_least(least.ceil(), 0.0), at_most(most.ceil(), raster.size[axis] as f32))
}

/// Whether each triangle misses all of the 2×2 pixel centres from `first`. Half of the triangles
/// below a pixel do. Near the triangle, these products are exact.
#[cfg_attr(optimized, inline(always))]
fn misses_centres<S: Simd>(
    x: [f32x16<S>; 3],
    y: [f32x16<S>; 3],
    first: [f32x16<S>; 2],
    area: f32x16<S>,
) -> mask32x16<S> {
    let [x, y] = each!((values, origin) in [(x, first[0]), (y, first[1])] => {
        each!(corner in [0, 1, 2] => values[corner] - origin)
    });
    let sign = area.to_bits() & 1 << 31;
    let [a, b, c] = each!((from, to) in [(0, 1), (1, 2), (2, 0)] => {
        let terms = [x[from].fms(y[to], x[to] * y[from]), y[from] - y[to], x[to] - x[from]];
        let [inside, across, down]: Triple<S> =
            each!(i in [0, 1, 2] => (terms[i].to_bits() ^ sign).bitcast());
        [inside, inside + across, inside + down, inside + across + down]
    });
    let [p, q, r, s] = each!(centre in [0, 1, 2, 3] => a[centre].min(b[centre]).min(c[centre]));
    // A box that was cut to the frame may belong to a large triangle.
    let near =
        x[0].abs().max(x[1].abs()).max(x[2].abs()).max(y[0].abs().max(y[1].abs()).max(y[2].abs()));
    p.max(q).max(r.max(s)).simd_lt(0.0) & near.simd_le(2.0)
}

/// Keeps those of `triangles` (lines of corners and of source indices) that may be seen.
/// Returns how many, and whether any needs clipping.
#[cfg_attr(optimized, inline(always))]
pub(super) fn select<S: Simd>(
    simd: S,
    kept_list: &mut TriangleList,
    view: &View,
    pack: &PolygonPack,
    screen: &[Words],
    triangles: [&[Words]; 2],
    first_order: u32,
) -> (usize, bool) {
    // With y down, a front face has a negative area unless it is mirrored.
    let facing = match pack.flags {
        0 => -1.0,
        PolygonPack::MIRRORED => 1.0,
        _ => 0.0,
    };
    let may_miss = !view.raster.multisampled && pack.flags & PolygonPack::SQUARES == 0;
    let (mut count, mut any_clipped) = (0, 0);
    for (corners, sources) in triangles[0].iter().zip(triangles[1]) {
        let corners = corners.load(simd);
        let x = corner_values(screen, corners);
        let y = corner_values(&screen[pack.vertex_lines.into()..], corners);
        // Rounding can turn a small area into zero, which is kept, but never changes its sign.
        let area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
        let (left, right) = centres(x, &view.raster, 0);
        let (top, bottom) = centres(y, &view.raster, 1);
        let clipped = area.is_nan() & corners.simd_ne(0);
        let seen = (area * facing).simd_ge(0.0) & left.simd_lt(right) & top.simd_lt(bottom);
        if !(seen | clipped).any_true() {
            continue;
        }
        let tiny = seen & (right - left).max(bottom - top).simd_le(2.0);
        let mut kept = seen | clipped;
        if tiny.any_true() && may_miss {
            kept = kept & !(tiny & misses_centres(x, y, [left, top], area)) | clipped;
        }
        let rows = (top.to_int::<i32x16<S>>() | bottom.to_int::<i32x16<S>>() << 16).bitcast();
        let corners = clipped.select(corners | NEEDS_CLIPPING, corners);
        count = kept_list.append(count, [corners, sources.load(simd) + first_order, rows], kept);
        any_clipped |= clipped.to_bitmask();
    }
    (count, any_clipped != 0)
}
