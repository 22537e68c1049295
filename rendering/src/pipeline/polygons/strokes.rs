//! Lines and points: each becomes a rectangle on screen, 16 at a time. A line's is then two triangles
//! like any others, and a point's is one that stands for all of it.
//!
//! A line's rectangle stops at its ends. Reaching past them would fill the notch where two lines
//! meet, but its attributes there would be extrapolated, wildly so if it is short.

use super::{
    Placement,
    clip::{ClipVertex, clip_segment},
    project::{GUARD_BAND, homogeneous, snap},
};
use crate::{
    mesh::{Primitive, pack_corners},
    pipeline::{Raster, View},
    simd::*,
};

/// The widths in pixels, in a frame of up to [`REFERENCE_ROWS`]. Above that they grow with it.
const LINE_WIDTH: f32 = 1.0;
const POINT_WIDTH: f32 = 3.0;
const REFERENCE_ROWS: f32 = 720.0;

/// Ends are clipped this far from the raster's centre, so that corners stay in the guard band.
const REACH: f32 = GUARD_BAND / 2.0;

/// The lines that each coordinate of a group's corners takes.
pub(super) const CORNER_LINES: usize = 4;

/// The two triangles of each rectangle in turn. Corners lie in the order: first end, second end,
/// then the same on the other side. So each triangle begins and ends at one end, which is how
/// DrawSpan knows that it is part of a stroke.
const TRIANGLES: [Words; 2] = {
    let (mut triangles, mut index) = ([Words([0; LANES]); 2], 0);
    while index < 2 * LANES {
        let (stroke, line) = (index as u8 / 2, LANES as u8);
        let [a, b, c] = if index % 2 == 0 { [0, 1, 2] } else { [3, 2, 1] };
        triangles[index / LANES].0[index % LANES] =
            pack_corners([stroke + a * line, stroke + b * line, stroke + c * line]);
        index += 1;
    }
    triangles
};

/// The first triangle of each rectangle.
const HALVES: Words = {
    let (mut halves, mut lane) = (Words([0; LANES]), 0);
    while lane < LANES {
        halves.0[lane] = TRIANGLES[2 * lane / LANES].0[2 * lane % LANES];
        lane += 1;
    }
    halves
};

/// How one object's strokes are drawn.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub primitive: Primitive,
    /// In the raster's pixels.
    pub half_width: f32,
}

/// Up to 16 of a cluster's strokes.
pub(super) struct Group<'a> {
    /// The whole cluster's.
    pub positions: &'a [Words],
    /// Those, projected.
    pub screen: &'a [Words],
    /// Which line of each coordinate has the first ends.
    pub first_line: usize,
    pub count: usize,
}

impl Pen {
    /// Triangles have none.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(primitive: Primitive, raster: &Raster) -> Option<Self> {
        let width = match primitive {
            Primitive::Triangle => return None,
            Primitive::Line => LINE_WIDTH,
            Primitive::Point => POINT_WIDTH,
        };
        let scale = (raster.frame[1] as f32 / REFERENCE_ROWS).max(1.0) * raster.factor as f32;
        Some(Self { primitive, half_width: width * scale / 2.0 })
    }

    /// The triangles of a group's rectangles and their places in draw order, given each stroke's
    /// index in its mesh.
    #[cfg_attr(optimized, inline(always))]
    pub fn triangles<S: Simd>(self, sources: u32x16<S>, orders: &mut [Words; 2]) -> [&[Words]; 2] {
        let first = sources << 1;
        if self.primitive == Primitive::Point {
            orders[0].store(first);
            return [&[HALVES], &orders[..1]];
        }
        orders[0].store(first.zip_low(first + 1));
        orders[1].store(first.zip_high(first + 1));
        [&TRIANGLES, orders]
    }

    /// Writes the x, y and depth of the corners of a group's rectangles.
    #[cfg_attr(optimized, inline(always))]
    pub fn outline<S: Simd>(
        self,
        simd: S,
        view: &View,
        placement: &Placement,
        group: &Group,
        corners: &mut [Words],
    ) {
        let lines = [group.first_line, group.first_line + self.primitive.ends() - 1];
        let stride = group.positions.len() / 3;
        let mut ends: [[f32x16<S>; 3]; 2] = each!(line in [lines[0], lines[1]] => {
            each!(axis in [0, 1, 2] => group.screen[axis * stride + line].load(simd).bitcast())
        });
        let [first, second] = each!(end in [ends[0], ends[1]] => {
            let [x, y] = each!(axis in [0, 1] => (end[axis] - view.centre[axis]).abs());
            x.simd_le(REACH) & y.simd_le(REACH)
        });
        let mut drawn = (first & second).to_bitmask() & first_lanes(group.count);

        let zero = f32x16::splat(simd, 0.0);
        let half_width = snap(zero + self.half_width, 0.0);
        let side = if self.primitive == Primitive::Point {
            (ends[0][0], ends[1][0]) = (ends[0][0] - half_width, ends[1][0] + half_width);
            [zero, half_width]
        } else {
            let astray = first_lanes(group.count) & !drawn;
            if astray != 0 {
                drawn |= clip(simd, view, placement, group, astray, &mut ends);
            }
            let [x, y] = each!(axis in [0, 1] => ends[1][axis] - ends[0][axis]);
            let length = x.fma(x, y * y).sqrt();
            drawn &= length.simd_gt(0.0).to_bitmask();
            let stretch = half_width / length;
            // Snapped apart from the ends, so that opposite edges are exactly parallel.
            each!(along in [-y, x] => snap(along * stretch, 0.0))
        };

        // The rest shrink to a point outside the raster.
        let (drawn, outside) = (mask32x16::from_bitmask(simd, drawn), zero - 2.0);
        for (corner, (end, sign)) in
            [(0, 1.0), (1, 1.0), (0, -1.0), (1, -1.0)].into_iter().enumerate()
        {
            let [x, y, depth] = ends[end];
            for (axis, value) in
                [side[0].fma(sign, x), side[1].fma(sign, y), depth].into_iter().enumerate()
            {
                corners[axis * CORNER_LINES + corner].store(drawn.select(value, outside).bitcast());
            }
        }
    }
}

/// Clips the lines in some lanes, and returns the lanes of those of which anything is left.
#[simd]
#[cold]
fn clip<S: Simd>(
    simd: S,
    view: &View,
    placement: &Placement,
    group: &Group,
    lanes: u64,
    ends: &mut [[f32x16<S>; 3]; 2],
) -> u64 {
    let values = each!(end in [0, 1] => {
        homogeneous(simd, placement, group.positions, group.first_line + end)
    });
    let (mut clipped, mut kept) = ([[Floats::default(); 3]; 2], 0);
    for lane in set_bits(lanes) {
        let segment = values.each_ref().map(|end| ClipVertex {
            homogeneous: end.each_ref().map(|value| value[lane].into()),
            original: None,
        });
        let segment =
            clip_segment(segment, REACH).map(|ends| ends.map(|end| end.project(placement.near)));
        if let Some([Some(first), Some(second)]) = segment {
            for (end, point) in clipped.iter_mut().zip([first, second]) {
                (0..3).for_each(|axis| end[axis].0[lane] = point[axis]);
            }
            kept |= 1 << lane;
        }
    }
    let changed = mask32x16::from_bitmask(simd, kept);
    for (end, clipped) in ends.iter_mut().zip(&clipped) {
        for axis in 0..2 {
            let offset = at_most(at_least(clipped[axis].load(simd), -REACH), REACH);
            end[axis] = changed.select(snap(offset, view.centre[axis]), end[axis]);
        }
        end[2] = changed.select(clipped[2].load(simd), end[2]);
    }
    kept
}
