//! Depth planes and facing, for 16 pieces at a time.
//!
//! A clipped triangle's corner can be thousands of times nearer than the pixels that are seen of
//! it, so planes are carried to the piece in doubles.

use crate::simd::*;

pub(super) struct DepthPlanes<S: Simd> {
    /// Exact, and positive if the corners run clockwise.
    pub area: Doubles<S>,
    /// The depth in the band's top row, in the frame's first column.
    pub at_left_edge: Doubles<S>,
    pub per_column: Doubles<S>,
    pub per_row: Doubles<S>,
}

impl<S: Simd> DepthPlanes<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new([x, y, z]: [[f32x16<S>; 3]; 3], top_row: f32x16<S>) -> Self {
        let [[x1, x2], [y1, y2]] =
            each!([a, b, c] in [x, y] => each!(side in [b - a, c - a] => Doubles::from(side)));
        let z0 = Doubles::from(z[0]);
        let (z1, z2) = (Doubles::from(z[1]) - z0, Doubles::from(z[2]) - z0);
        let area = x1 * y2 - x2 * y1;
        let per_area = area.recip();
        let (per_column, per_row) =
            ((z1 * y2 - z2 * y1) * per_area, (z2 * x1 - z1 * x2) * per_area);
        let at_left_edge = z0 - per_column * x[0].into() + per_row * (top_row - y[0]).into();
        Self { area, at_left_edge, per_column, per_row }
    }
}
