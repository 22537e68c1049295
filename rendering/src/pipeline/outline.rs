//! The fill rule.
//!
//! A *scan* is one row of pixel centres, or of one of their samples. A point is covered if it is
//! inside the triangle, or on a left or a top edge. So on each scan a span runs from the ceiling of
//! where one edge crosses to the ceiling of where another does.
//!
//! Doubles find those ceilings exactly. Coordinates are multiples of 2⁻⁸ that differ by less than
//! 2¹⁶, so a crossing is `n / dy` with `n` an exact multiple of 2⁻¹⁶. Taking 2⁻¹⁷ from `n` keeps
//! the ceiling, and leaves a margin of at least 2⁻³³ to any whole number. Near the frame, all the
//! rounding comes to less than that, whether or not multiply-adds are fused.

use super::{BAND_ROWS, SAMPLES, View, polygons::GUARD_BAND, raster::SAMPLE_REACH};
use crate::simd::*;

const TIE_BREAK: f64 = 1.0 / (1 << 17) as f64;

/// Adding this puts a number's whole part at a fixed place in a double's upper word, so no
/// conversion is needed.
const BIAS: f64 = (1 << 17) as f64;
const FRACTION_BITS: u32 = 3;

/// A number for each of two scans in every lane, so that one instruction does both.
pub(super) type Pairs<S> = u16x32<S>;

#[cfg_attr(optimized, inline(always))]
pub(super) fn for_both_scans<S: Simd>(values: i32x16<S>) -> Pairs<S> {
    (values & 0xffff | values << 16).bitcast()
}

/// Columns just fit in 16 bits when they are counted from the guard band's left edge.
#[derive(Clone, Copy)]
pub(super) struct Columns {
    /// The raster's first column, and the first past its last.
    pub start: u16,
    end: u16,
}

impl Columns {
    pub fn new(view: &View) -> Self {
        let start = (GUARD_BAND + SAMPLE_REACH - view.centre[0]) as u16;
        Self { start, end: start + view.raster.size[0] as u16 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Point<S: Simd> {
    pub x: f32x16<S>,
    pub y: f32x16<S>,
}

/// The top corner, the middle one, the bottom one, and the *shoulder*, from which the long edge
/// runs to the bottom. That is the top again, except in a square, where it is the fourth corner.
pub(super) type Corners<S> = [Point<S>; 4];

impl<S: Simd> Point<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn sorted(x: Triple<S>, y: Triple<S>, squares: mask32x16<S>) -> Corners<S> {
        let [a, b, c] = each!(corner in [0, 1, 2] => Self { x: x[corner], y: y[corner] });
        let (a, b) = a.sort(b);
        let (b, bottom) = b.sort(c);
        let (top, middle) = a.sort(b);
        [top, middle, bottom, Self { x: squares.select(bottom.x, top.x), ..top }]
    }

    #[cfg_attr(optimized, inline(always))]
    fn sort(self, other: Self) -> (Self, Self) {
        let swap = other.y.simd_lt(self.y);
        let [higher, lower] = each!((kept, taken) in [(self, other), (other, self)] => {
            Self { x: swap.select(taken.x, kept.x), y: swap.select(taken.y, kept.y) }
        });
        (higher, lower)
    }

    /// Columns for each row, on the way to another point.
    #[cfg_attr(optimized, inline(always))]
    pub fn slope(self, to: Self) -> f32x16<S> {
        (to.x - self.x) / (to.y - self.y)
    }

    /// How many of a band's scans lie above it, at `N` samples a pixel.
    #[cfg_attr(optimized, inline(always))]
    pub fn scans_above<const N: usize>(self, top_row: f32x16<S>) -> f32x16<S> {
        let first_scan = if N > 1 { top_row + SAMPLES[0][1] } else { top_row };
        let scans = at_least((self.y - first_scan) * N as f32, 0.0);
        at_most(scans, (N * BAND_ROWS) as f32).ceil()
    }
}

/// It crosses row `r` of the band at `start + slope * r`, biased, and plus one to make a ceiling.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    start: Doubles<S>,
    slope: Doubles<S>,
}

impl<S: Simd> Edge<S> {
    #[cfg_attr(optimized, inline(always))]
    fn new(from: Point<S>, to: Point<S>, top_row: f32x16<S>, columns: Columns) -> Self {
        let terms = [from.x, top_row - from.y, to.x - from.x, to.y - from.y];
        let [x, down, dx, dy] = each!(term in [0, 1, 2, 3] => Doubles::from(terms[term]));
        let (per_dy, offset) = (dy.recip(), BIAS + 1.0 + f64::from(columns.start));
        let crossing = x.mul_add(dy, down.mul_add(dx, Doubles::splat(top_row.simd, -TIE_BREAK)));
        let start = crossing.mul_add(per_dy, Doubles::splat(top_row.simd, offset));
        Self { start, slope: dx * per_dy }
    }
}

/// Where a scan lies in the band, and how far right of the pixels' centres its points are.
#[derive(Clone, Copy)]
pub(super) struct Scan<S: Simd> {
    pub down: Doubles<S>,
    pub right: Option<Doubles<S>>,
}

/// The [`Columns`] `from..to`, where they are `covered`.
pub(super) struct Span<S: Simd> {
    pub from: Pairs<S>,
    pub to: Pairs<S>,
    pub covered: mask16x32<S>,
}

impl<S: Simd> Span<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn length(&self) -> Pairs<S> {
        self.covered.select(self.to - self.from, Pairs::splat(self.to.simd, 0))
    }
}

/// A triangle in each lane, as one band sees it.
pub(super) struct Outline<S: Simd> {
    /// From the shoulder to the bottom corner, from the top to the middle, and from there down.
    edges: [Edge<S>; 3],
    /// The scans above each corner.
    corners: [Pairs<S>; 3],
    columns: Columns,
}

impl<S: Simd> Outline<S> {
    /// A pixel has `N` samples.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<const N: usize>(corners: Corners<S>, top_row: f32x16<S>, columns: Columns) -> Self {
        Self {
            edges: each!((from, to) in [(3, 2), (0, 1), (1, 2)] => {
                Edge::new(corners[from], corners[to], top_row, columns)
            }),
            corners: each!(corner in [0, 1, 2] => {
                for_both_scans(corners[corner].scans_above::<N>(top_row).to_int())
            }),
            columns,
        }
    }

    /// One lane's triangle in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn of_lane(&self, lane: usize) -> Self {
        let simd = self.corners[0].simd;
        Self {
            edges: each!(edge in [0, 1, 2] => {
                let Edge { start, slope } = &self.edges[edge];
                Edge { start: start.of_lane(lane), slope: slope.of_lane(lane) }
            }),
            corners: each!(corner in [0, 1, 2] => {
                let words: &[u32; LANES] = bytemuck::cast_ref(&*self.corners[corner]);
                u32x16::splat(simd, words[lane % LANES]).bitcast()
            }),
            columns: self.columns,
        }
    }

    /// The spans on two scans, which have these numbers within the band.
    #[cfg_attr(optimized, inline(always))]
    pub fn span(&self, numbers: Pairs<S>, scans: [Scan<S>; 2]) -> Span<S> {
        let [long, upper, lower]: [Pairs<S>; 3] = each!(edge in [0, 1, 2] => {
            let Edge { start, slope } = self.edges[edge];
            let [low, high] = each!(Scan { down, right } in [scans[0], scans[1]] => {
                let start = if let Some(right) = right { start - right } else { start };
                slope.mul_add(down, start).upper_words()
            });
            (low >> FRACTION_BITS & 0xffff | high << (16 - FRACTION_BITS) & !0xffff).bitcast()
        });
        // Past its ends an edge gives nonsense, which is never chosen.
        let [top, middle, bottom] = self.corners;
        let short = numbers.simd_lt(middle).select(upper, lower);
        let from = long.min(short).max(self.columns.start);
        let to = long.max(short).min(self.columns.end);
        let covered = numbers.simd_ge(top) & numbers.simd_lt(bottom) & from.simd_lt(to);
        Span { from, to, covered }
    }
}
