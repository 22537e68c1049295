//! Lining up work so that every lane is busy.
//!
//! A *piece* is the part of one triangle in one band. A pack has few of them in any stripe, and
//! its triangles differ in height, so pieces are queued across packs and taken 16 at a time.

use bytemuck::{Pod, Zeroable};

use crate::{
    mesh::Cluster,
    pipeline::{
        BAND_ROWS,
        polygon_pack::{CORNER_BITS, PolygonPack, corner_values},
        stripe::Stripe,
        triangle::Triangle,
    },
    simd::*,
};

/// What a piece keeps above its packed corners.
const BAND_SHIFT: u32 = CORNER_BITS;
const FLAGS_SHIFT: u32 = BAND_SHIFT + 8;

/// Sixteen pieces.
pub(super) struct Pieces<S: Simd> {
    /// The x, y and depth of each corner.
    pub corners: [[f32x16<S>; 3]; 3],
    /// The words of a [`Triangle`], without its steps or its facing.
    pub triangle: [u32x16<S>; 4],
    /// Counted from the top of the stripe.
    pub band: i32x16<S>,
    pub squares: mask32x16<S>,
    pub two_sided: mask32x16<S>,
    pub mirrored: mask32x16<S>,
}

const FIELDS: usize = 13;
/// As many as one bit mask has room for.
pub(super) const QUEUE_LINES: usize = 4;
const PACK_LINES: usize = Stripe::MAX_BANDS * Cluster::MAX_TRIANGLES / LANES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PieceQueue {
    /// The current pack's pieces: corners with the band, and draw order.
    listed: [[Words; PACK_LINES + 1]; 2],
    fields: [[Words; QUEUE_LINES + 1]; FIELDS],
}

#[cfg_attr(optimized, inline(always))]
fn store_at<S: Simd>(lines: &mut [Words], at: usize, vector: u32x16<S>) {
    vector.store_slice(&mut bytemuck::cast_slice_mut(lines)[at..at + LANES]);
}

impl PieceQueue {
    /// When this many are queued, it is time to take some.
    pub const FULL: usize = QUEUE_LINES * LANES;

    /// Lists a pack's pieces within the stripe, and returns how many there are. Within a band they
    /// keep their order.
    #[cfg_attr(optimized, inline(always))]
    pub fn list<S: Simd>(
        &mut self,
        simd: S,
        pack: &PolygonPack,
        lines: &[Words],
        stripe: &Stripe,
    ) -> usize {
        let (triangles, length) =
            (&lines[3 * usize::from(pack.vertex_lines)..], pack.triangle_lines());
        let bands = stripe.bands.start.max(usize::from(pack.rows.top) / BAND_ROWS)
            ..stripe.bands.end.min(usize::from(pack.rows.bottom).div_ceil(BAND_ROWS));
        let mut count = 0;
        for line in 0..length {
            let [corners, orders, rows] =
                each!(word in [0, 1, 2] => triangles[word * length + line].load(simd));
            let used = mask32x16::from_bitmask(
                simd,
                first_lanes(usize::from(pack.triangle_count) - line * LANES),
            );
            let rows: i32x16<S> = used.select(rows, u32x16::splat(simd, 0)).bitcast();
            let (top, bottom) = (rows & 0xffff, rows >> 16);
            for band in bands.clone() {
                let in_stripe = (band - stripe.bands.start) as u32;
                let first_row = (band * BAND_ROWS) as i32;
                let kept = top.simd_lt(first_row + BAND_ROWS as i32) & bottom.simd_gt(first_row);
                store_kept(&mut self.listed[0], count, corners | in_stripe << BAND_SHIFT, kept);
                store_kept(&mut self.listed[1], count, orders, kept);
                count += kept.to_bitmask().count_ones() as usize;
            }
        }
        count
    }

    /// Puts one line of the listed pieces after the first `queued`.
    #[cfg_attr(optimized, inline(always))]
    pub fn push<S: Simd>(
        &mut self,
        simd: S,
        pack: &PolygonPack,
        lines: &[Words],
        line: usize,
        queued: usize,
    ) {
        let [mut corners, orders] = each!(word in [0, 1] => self.listed[word][line].load(simd));
        let length = usize::from(pack.vertex_lines);
        let [x, y, z] = each!(axis in [0, 1, 2] => corner_values(&lines[axis * length..], corners));
        let mut instance = pack.instance.0;
        if pack.clipped_corners != 0 {
            corners = corners >> BAND_SHIFT << BAND_SHIFT | pack.clipped_corners;
            instance |= Triangle::CLIPPED;
        }
        let words = [
            orders,
            u32x16::splat(simd, instance),
            u32x16::splat(simd, pack.first_vertex),
            corners | u32::from(pack.flags) << FLAGS_SHIFT,
        ];
        for (field, values) in [x, y, z].as_flattened().iter().enumerate() {
            store_at(&mut self.fields[field], queued, values.bitcast::<u32x16<S>>());
        }
        for (field, values) in words.into_iter().enumerate() {
            store_at(&mut self.fields[9 + field], queued, values);
        }
    }

    /// One line of the queue.
    #[cfg_attr(optimized, inline(always))]
    pub fn line<S: Simd>(&self, simd: S, line: usize) -> Pieces<S> {
        let [order, instance, first_vertex, corners] =
            each!(field in [9, 10, 11, 12] => self.fields[field][line].load(simd));
        let [squares, two_sided, mirrored] = each!(flag in [PolygonPack::SQUARES, PolygonPack::TWO_SIDED, PolygonPack::MIRRORED] => {
            (corners & u32::from(flag) << FLAGS_SHIFT).simd_ne(0)
        });
        Pieces {
            corners: each!(axis in [0, 1, 2] => each!(corner in [0, 1, 2] => {
                self.fields[3 * axis + corner][line].load(simd).bitcast()
            })),
            triangle: [order, instance, first_vertex, corners & ((1 << BAND_SHIFT) - 1)],
            band: (corners >> BAND_SHIFT & 0xff).bitcast(),
            squares,
            two_sided,
            mirrored,
        }
    }

    /// Moves what lies past a full queue to its front.
    #[cfg_attr(optimized, inline(always))]
    pub fn keep_rest(&mut self) {
        self.fields.iter_mut().for_each(|lines| lines[0] = lines[QUEUE_LINES]);
    }
}
