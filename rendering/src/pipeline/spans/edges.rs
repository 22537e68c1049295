//! The fill rule.
//!
//! A pixel is covered if its centre is inside the triangle, or on a left or a top edge. So on each
//! row a span runs from the ceiling of where one edge crosses to the ceiling of where another does.
//!
//! Doubles find those ceilings exactly. Coordinates are multiples of 2⁻⁸ that differ by less than
//! 2¹⁶, so a crossing is `n / dy` with `n` an exact multiple of 2⁻¹⁶. Taking 2⁻¹⁷ from `n` keeps
//! the ceiling and leaves a margin to the nearest whole number; for any crossing near the frame,
//! that margin is several times the rounding error.

use bytemuck::{Pod, Zeroable};

use crate::{
    pipeline::{
        BAND_ROWS, polygon_pack::PolygonPack, span_pack::DepthPlane, stripe::Stripe,
        triangle_list::corner_values,
    },
    simd::*,
};

const HALF: usize = LANES / 2;
const TIE_BREAK: f64 = 1.0 / (1 << 17) as f64;

/// An edge of each of 16 triangles: it crosses row `r` of the stripe at `start + slope * r`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Edge {
    start: [f64; LANES],
    slope: [f64; LANES],
}

/// The edges and the depth planes of 16 triangles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edges {
    /// From the top corner to the bottom one.
    long: Edge,
    /// From the top corner to the middle one, and from there to the bottom one.
    short: [Edge; 2],
    /// Depth at the screen's origin, per column and per row.
    depth: [[f64; LANES]; 3],
    nearest: Floats,
}

/// Bit masks of the lanes that are drawn, and of those that are seen from behind.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    pub drawn: u64,
    pub back: u64,
}

#[derive(Clone, Copy)]
struct Point<S: Simd> {
    x: f32x16<S>,
    y: f32x16<S>,
}

impl<S: Simd> Point<S> {
    #[inline(always)]
    fn or(self, mask: mask32x16<S>, other: Self) -> Self {
        Self { x: mask.select(other.x, self.x), y: mask.select(other.y, self.y) }
    }

    /// The higher of the two, then the lower.
    #[inline(always)]
    fn sort(self, other: Self) -> (Self, Self) {
        let swap = other.y.simd_lt(self.y);
        (self.or(swap, other), other.or(swap, self))
    }
}

/// The lower or the upper eight lanes as doubles.
#[inline(always)]
fn widen<S: Simd>(vector: f32x16<S>, half: usize) -> f64x8<S> {
    let (low, high) = vector.widen();
    if half == 0 { low } else { high }
}

impl Edges {
    #[inline(always)]
    pub fn set_up<S: Simd>(
        &mut self,
        simd: S,
        pack: &PolygonPack,
        lines: &[Words],
        corners: &Words,
        lanes: u64,
        stripe: &Stripe,
    ) -> Facing {
        let (corners, length) = (corners.load(simd), usize::from(pack.vertex_lines));
        let [x, y, z] = each!(axis in [0, 1, 2] => corner_values(&lines[axis * length..], corners));
        self.nearest.store(z[0].max(z[1]).max(z[2]));

        let [a, b, c] = each!(corner in [0, 1, 2] => Point { x: x[corner], y: y[corner] });
        let (a, b) = a.sort(b);
        let (b, bottom) = b.sort(c);
        let (top, middle) = a.sort(b);
        // A level edge bounds no span, so the other short edge stands in for it.
        let (level_top, level_bottom) = (top.y.simd_eq(middle.y), middle.y.simd_eq(bottom.y));
        let upper = [top.or(level_top, middle), middle.or(level_top, bottom)];
        let lower = [middle.or(level_bottom, top), bottom.or(level_bottom, middle)];

        let first_row = (stripe.bands.start * BAND_ROWS) as f64;
        let ends = [[top, bottom], upper, lower];
        let (mut clockwise, mut anticlockwise) = self.set_up_half(0, [x, y, z], ends, first_row);
        if lanes >> HALF != 0 {
            let upper_half = self.set_up_half(1, [x, y, z], ends, first_row);
            (clockwise, anticlockwise) = (clockwise | upper_half.0, anticlockwise | upper_half.1);
        }
        let (front, back) = if pack.mirrored == 0 {
            (anticlockwise, clockwise)
        } else {
            (clockwise, anticlockwise)
        };
        Facing { drawn: lanes & if pack.two_sided == 0 { front } else { front | back }, back }
    }

    /// Returns the bit masks of the triangles that run clockwise and anticlockwise.
    #[inline(always)]
    fn set_up_half<S: Simd>(
        &mut self,
        half: usize,
        [x, y, z]: [[f32x16<S>; 3]; 3],
        ends: [[Point<S>; 2]; 3],
        first_row: f64,
    ) -> (u64, u64) {
        let lanes = half * HALF..(half + 1) * HALF;
        let [upper, lower] = &mut self.short;
        for (edge, [from, to]) in [(&mut self.long, ends[0]), (upper, ends[1]), (lower, ends[2])] {
            let [x, y, dx, dy] = each!(value in [from.x, from.y, to.x - from.x, to.y - from.y] => widen(value, half));
            let per_dy = 1.0 / dy;
            let start = (x * dy + (first_row - y) * dx - TIE_BREAK) * per_dy;
            start.store_slice(&mut edge.start[lanes.clone()]);
            (dx * per_dy).store_slice(&mut edge.slope[lanes.clone()]);
        }

        let [x0, y0, z0] = each!(values in [x, y, z] => widen(values[0], half));
        let [x1, y1] = each!(values in [x, y] => widen(values[1] - values[0], half));
        let [x2, y2] = each!(values in [x, y] => widen(values[2] - values[0], half));
        let [z1, z2] = each!(corner in [1, 2] => widen(z[corner], half) - z0);
        let area = x1 * y2 - x2 * y1;
        let per_area = 1.0 / area;
        let (per_column, per_row) =
            ((z1 * y2 - z2 * y1) * per_area, (z2 * x1 - z1 * x2) * per_area);
        (z0 - per_column * x0 - per_row * y0).store_slice(&mut self.depth[0][lanes.clone()]);
        per_column.store_slice(&mut self.depth[1][lanes.clone()]);
        per_row.store_slice(&mut self.depth[2][lanes.clone()]);
        (
            area.simd_gt(0.0).to_bitmask() << lanes.start,
            area.simd_lt(0.0).to_bitmask() << lanes.start,
        )
    }

    /// One triangle's eight left ends, then its eight right ends, on `rows` of the stripe. They
    /// mean nothing on rows above or below the triangle.
    #[inline(always)]
    pub fn span_ends<S: Simd>(&self, lane: usize, rows: f64x8<S>) -> f32x16<S> {
        let [long, upper, lower] = each!(edge in [&self.long, &self.short[0], &self.short[1]] => {
            rows * edge.slope[lane] + edge.start[lane]
        });
        // Beyond the middle corner a short edge leads away from the long one, on either side.
        let (left, right) = (long.min(upper.max(lower)), long.max(upper.min(lower)));
        left.ceil().narrow(right.ceil())
    }

    /// One triangle's depth plane about a pixel.
    #[inline(always)]
    pub fn depth_plane(&self, lane: usize, column: f64, row: f64) -> DepthPlane {
        let [origin, per_column, per_row] = each!(values in [0, 1, 2] => self.depth[values][lane]);
        DepthPlane {
            origin: (origin + per_row * row + per_column * column) as f32,
            per_column: per_column as f32,
            per_row: per_row as f32,
            nearest: self.nearest.0[lane],
        }
    }
}
