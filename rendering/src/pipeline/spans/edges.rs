//! The fill rule, for 16 pieces at a time.
//!
//! A pixel is covered if its centre is inside the triangle, or on a left or a top edge. So on each
//! row a span runs from the ceiling of where one edge crosses to the ceiling of where another does.
//!
//! Doubles find those ceilings exactly. Coordinates are multiples of 2⁻⁸ that differ by less than
//! 2¹⁶, so a crossing is `n / dy` with `n` an exact multiple of 2⁻¹⁶. Taking 2⁻¹⁷ from `n` keeps
//! the ceiling, and leaves a margin of at least 2⁻³³ to any whole number. Near the frame, all the
//! rounding comes to less than that, whether or not multiply-adds are fused.

use crate::{
    pipeline::{BAND_ROWS, raster::SAMPLES},
    simd::*,
};

const TIE_BREAK: f64 = 1.0 / (1 << 17) as f64;

/// Adding this puts a number's whole part at a fixed place in a double's upper word, and that word
/// keeps its order for any number at all, so no conversion is needed.
const BIAS: f64 = (1 << 17) as f64;
const BIASED_ZERO: i32 = (BIAS.to_bits() >> 32) as i32;
const FRACTION_BITS: u32 = 3;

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

/// It crosses row `r` of the band at `start + slope * r`, biased, and plus one to make a ceiling.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    start: Doubles<S>,
    slope: Doubles<S>,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn new(from: Point<S>, to: Point<S>, top_row: f32x16<S>) -> Self {
        let [x, down, dx, dy] = each!(value in [from.x, top_row - from.y, to.x - from.x, to.y - from.y] => Doubles::from(value));
        let per_dy = dy.recip();
        let crossing = x.mul_add(dy, down.mul_add(dx, x.splat(-TIE_BREAK)));
        Self { start: crossing.mul_add(per_dy, x.splat(BIAS + 1.0)), slope: dx * per_dy }
    }

    #[inline(always)]
    fn at(&self, row: usize) -> i32x16<S> {
        self.slope.mul_add(self.slope.splat(row as f64), self.start).upper_words()
    }

    /// As it is seen from points that lie this far right of and below the pixels' centres.
    #[inline(always)]
    fn seen_from(&self, offset: [f32; 2]) -> Self {
        let [right, down] = each!(axis in [0, 1] => self.slope.splat(offset[axis].into()));
        Self { start: self.slope.mul_add(down, self.start - right), slope: self.slope }
    }
}

/// The spans of 16 pieces, at `N` samples in each pixel.
pub(super) struct Ends<S: Simd, const N: usize> {
    /// For each sample, the rows' first columns and then their lengths, two rows to a word.
    pub rows: [[u32x16<S>; BAND_ROWS]; N],
    /// The first and the last column of any row. The first is the greater if there are none.
    pub first: i32x16<S>,
    pub last: i32x16<S>,
}

impl<S: Simd, const N: usize> Ends<S, N> {
    #[inline(always)]
    pub fn new(x: [f32x16<S>; 3], y: [f32x16<S>; 3], top_row: f32x16<S>, width: u32) -> Self {
        let simd = top_row.simd;
        let [a, b, c] = each!(corner in [0, 1, 2] => Point { x: x[corner], y: y[corner] });
        let (a, b) = a.sort(b);
        let (b, bottom) = b.sort(c);
        let (top, middle) = a.sort(b);
        // A level edge bounds no span, so the other short edge stands in for it.
        let (level_top, level_bottom) = (top.y.simd_eq(middle.y), middle.y.simd_eq(bottom.y));
        let long = Edge::new(top, bottom, top_row);
        let upper = Edge::new(top.or(level_top, middle), middle.or(level_top, bottom), top_row);
        let lower =
            Edge::new(middle.or(level_bottom, top), bottom.or(level_bottom, middle), top_row);
        let (above, below) = (top.y - top_row, bottom.y - top_row);

        let (zero, frame_end) =
            (i32x16::splat(simd, BIASED_ZERO), BIASED_ZERO + ((width as i32) << FRACTION_BITS));
        let mut rows = [[u32x16::splat(simd, 0); BAND_ROWS]; N];
        let (mut first, mut end) = (u16x32::splat(simd, u16::MAX), u16x32::splat(simd, 0));
        for (words, offset) in rows.iter_mut().zip(SAMPLES) {
            let (mut edges, mut above, mut below) = ([long, upper, lower], above, below);
            if N > 1 {
                edges = each!(edge in [0, 1, 2] => edges[edge].seen_from(offset));
                (above, below) = (above - offset[1], below - offset[1]);
            }
            let pairs = each!(pair in [0, 2, 4, 6] => {
                let [even, odd] = each!(row in [pair, pair + 1] => {
                    let [long, upper, lower] = each!(edge in [0, 1, 2] => edges[edge].at(row));
                    // Beyond the middle corner a short edge leads away from the long one, on either side.
                    let from = long.min(upper.max(lower)).max(zero).min(frame_end);
                    let to = long.max(upper.min(lower)).min(frame_end).max(zero);
                    [from, (above.simd_le(row as f32) & below.simd_gt(row as f32)).select(to, zero)]
                });
                // From here on, one instruction does two rows.
                let [from, to]: [u16x32<S>; 2] = each!(side in [0, 1] => {
                    (even[side] >> FRACTION_BITS & 0xffff | odd[side] << (16 - FRACTION_BITS) & !0xffff).bitcast()
                });
                let covered = from.simd_lt(to);
                (first, end) = (covered.select(first.min(from), first), covered.select(end.max(to), end));
                [from.bitcast(), to.saturating_sub(from).bitcast()]
            });
            let [[a, b, c, d], [e, f, g, h]] =
                each!(i in [0, 1] => each!(pair in [0, 1, 2, 3] => pairs[pair][i]));
            *words = [a, b, c, d, e, f, g, h];
        }
        let [first, end]: [u32x16<S>; 2] = each!(both in [first, end] => both.bitcast());
        let (first, end) = ((first & 0xffff).min(first >> 16), (end & 0xffff).max(end >> 16));
        Self { rows, first: first.bitcast(), last: end.bitcast::<i32x16<S>>() - 1 }
    }
}
