//! Filing spans under the regions that they touch.
//!
//! Each region of the stripe has one open SpanPack in the local store, which goes to main memory
//! when it is full.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{EaVec, Spe};

use super::{
    cover::Cover,
    depth::DepthPlanes,
    pieces::{PieceQueue, Pieces, QUEUE_LINES},
};
use crate::{
    draw_list::SurfaceAlpha,
    pipeline::{
        BAND_ROWS, Raster, STEP_WIDTH, TaskResult, View,
        outline::{Columns, Point},
        raster::SAMPLE_REACH,
        span_pack::{SpanPack, Spans},
        stripe::Stripe,
        triangle::Triangle,
    },
    simd::*,
};

/// Sixteen pieces' spans, ready to be filed.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Records {
    /// The halves of each piece's [`Spans`], as they are in its first region.
    halves: [[Words; 8]; 2],
    /// The open pack of that region.
    pack: Ints,
    first: Ints,
    last: Ints,
    depth_at_left_edge: [f64; LANES],
    depth_per_column: [f64; LANES],
}

type Half = [u32; 8];

impl Records {
    #[cfg_attr(optimized, inline(always))]
    fn half(&self, index: usize, lane: usize) -> &Half {
        &bytemuck::must_cast_ref::<_, [Half; LANES]>(&self.halves[index])[lane]
    }
}

pub(super) struct Filing<'a> {
    spe: &'a Spe,
    stripe: &'a Stripe,
    columns: Columns,
    raster: Raster,
    records: &'a mut [Records; QUEUE_LINES],
    /// While a pack is open, its `next` is where it will go itself.
    open: &'a mut [SpanPack],
    output: EaVec<'a, Words>,
    alpha: SurfaceAlpha,
    pack_count: u32,
}

impl<'a> Filing<'a> {
    pub fn new(
        spe: &'a Spe,
        stripe: &'a Stripe,
        view: &View,
        output: EaVec<'a, Words>,
    ) -> TaskResult<Self> {
        let open = spe.alloc::<SpanPack>(stripe.region_count())?;
        for (place, pack) in (0..).zip(open.iter_mut()) {
            (pack.count, pack.next) = (0, place);
        }
        Ok(Self {
            spe,
            stripe,
            columns: Columns::new(view),
            raster: view.raster,
            records: spe.alloc_one()?,
            pack_count: open.len() as u32,
            open,
            output,
            alpha: SurfaceAlpha::OPAQUE,
        })
    }

    /// What the packs so far take in main memory.
    pub fn bytes(&self) -> usize {
        self.pack_count as usize * size_of::<SpanPack>()
    }

    pub fn alpha(&self) -> SurfaceAlpha {
        self.alpha
    }

    /// Says what the spans to come are. A pack holds one kind.
    pub fn set_alpha(&mut self, alpha: SurfaceAlpha) {
        for index in 0..self.open.len() {
            if self.open[index].count > 0 {
                self.send_and_reopen(index);
            }
        }
        self.alpha = alpha;
    }

    pub fn finish(mut self) {
        (0..self.open.len()).for_each(|index| self.send(index, SpanPack::END));
    }

    /// Makes and files the spans of the first `count` pieces of the queue.
    #[simd]
    pub fn file<S: Simd>(&mut self, simd: S, queue: &PieceQueue, count: usize) {
        // Two loops, so that one line's long chain of arithmetic overlaps the next one's.
        let (mut drawn, mut narrow) = (0, 0);
        for line in 0..count.div_ceil(LANES) {
            let lanes = self.make_records(queue.line(simd, line), line);
            drawn |= (lanes.0 & first_lanes(count - line * LANES)) << (line * LANES);
            narrow |= lanes.1 << (line * LANES);
        }
        for piece in ones(drawn) {
            if narrow >> piece & 1 != 0 {
                let index = self.records[piece / LANES].pack.0[piece % LANES];
                self.push(index as usize, piece, |_| {});
            } else {
                self.file_across_regions(piece);
            }
        }
    }

    /// Returns the lanes that cover any pixel, and those that lie within one of our regions.
    #[cfg_attr(optimized, inline(always))]
    fn make_records<S: Simd>(&mut self, pieces: Pieces<S>, line: usize) -> (u64, u64) {
        let Pieces { corners: corners @ [x, y, z], band, squares, two_sided, mirrored, .. } =
            pieces;
        let [order, instance, first_vertex, packed_corners] = pieces.triangle;
        let Stripe { bands, regions } = self.stripe;
        let top_row: f32x16<S> = ((band + bands.start as i32) * BAND_ROWS as i32).to_float();
        let sorted = Point::sorted(x, y, squares);
        let Cover { shape, first, last } = if self.raster.multisampled {
            Cover::of_samples(sorted, top_row, self.raster.size[0])
        } else {
            Cover::of_centres(sorted, top_row, self.columns)
        };
        let depth = DepthPlanes::new(corners, top_row);

        let area = depth.area.to_floats();
        let back = area.simd_gt(0.0) ^ mirrored;
        let drawn = first.simd_le(last) & area.simd_ne(0.0) & (two_sided | !back);
        let anchor = first & -(STEP_WIDTH as i32);

        let origin = depth.at_left_edge + depth.per_column * anchor.to_float::<f32x16<S>>().into();
        let [origin, per_column, per_row] =
            each!(term in [origin, depth.per_column, depth.per_row] => term.to_floats());
        let across = at_least(per_column, 0.0).fma((last - anchor).to_float::<f32x16<S>>(), origin);
        let mut nearest_in_box = at_least(per_row, 0.0).fma((BAND_ROWS - 1) as f32, across);
        if self.raster.multisampled {
            nearest_in_box = (per_column.abs() + per_row.abs()).fma(SAMPLE_REACH, nearest_in_box);
        }
        let columns: [u32x16<S>; 2] = [first.bitcast(), last.bitcast()];
        let rest = [
            origin.bitcast(),
            per_column.bitcast(),
            per_row.bitcast(),
            at_most(nearest_in_box, z[0].max(z[1]).max(z[2])).bitcast(),
            order,
            back.select(instance | Triangle::BACK, instance),
            first_vertex,
            packed_corners | Triangle::pack_steps(columns[0], columns[1], self.raster.region_width),
        ];

        let records = &mut self.records[line];
        store_records(&mut records.halves[0], shape);
        store_records(&mut records.halves[1], rest);
        let shift = self.raster.region_width.trailing_zeros();
        let region = first >> shift;
        records.pack.store(band * regions.len() as i32 + region - regions.start as i32);
        records.first.store(first);
        records.last.store(last);
        records.depth_at_left_edge = depth.at_left_edge.to_array();
        records.depth_per_column = depth.per_column.to_array();
        let ours = region.simd_ge(regions.start as i32) & region.simd_lt(regions.end as i32);
        (drawn.to_bitmask(), (ours & region.simd_eq(last >> shift)).to_bitmask())
    }

    #[cfg_attr(optimized, inline(always))]
    fn file_across_regions(&mut self, piece: usize) {
        let (line, lane) = (piece / LANES, piece % LANES);
        let regions = &self.stripe.regions;
        let [first, last] =
            [self.records[line].first.0[lane] as usize, self.records[line].last.0[lane] as usize];
        let (width, shift) = (self.raster.region_width, self.raster.region_width.trailing_zeros());
        let first_region = first >> shift;
        for region in first_region.max(regions.start)..((last >> shift) + 1).min(regions.end) {
            let start = (first - first % STEP_WIDTH).max(region << shift);
            let end = last.min(start | (width - 1));
            let moved = start - (first - first % STEP_WIDTH);
            let depth = self.records[line].depth_per_column[lane] * f64::from(start as i32);
            let depth = (self.records[line].depth_at_left_edge[lane] + depth) as f32;
            let index = self.records[line].pack.0[lane] + (region - first_region) as i32;
            let moved = if self.raster.multisampled { 0 } else { moved as i16 };
            self.push(index as usize, piece, |spans| {
                spans.shape.left = spans.shape.left.map(|left| left.wrapping_sub(moved));
                spans.depth.origin = depth;
                spans.triangle.set_columns(start as u32, end as u32, width);
            });
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn push(&mut self, index: usize, piece: usize, adjust: impl FnOnce(&mut Spans)) {
        let (records, lane) = (&self.records[piece / LANES], piece % LANES);
        let pack = &mut self.open[index];
        let count = pack.count as usize;
        let spans = &mut pack.spans[count];
        // Half by half: reading both halves back as one vector would stall on their stores.
        let [shape, rest]: &mut [Half; 2] = bytemuck::must_cast_mut(spans);
        *shape = *records.half(0, lane);
        *rest = *records.half(1, lane);
        adjust(spans);
        pack.count += 1;
        if pack.count as usize == SpanPack::CAPACITY {
            self.send_and_reopen(index);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn send_and_reopen(&mut self, index: usize) {
        self.send(index, self.pack_count);
        self.pack_count += 1;
    }

    #[cfg_attr(optimized, inline(always))]
    fn send(&mut self, index: usize, next: u32) {
        let pack = &mut self.open[index];
        let place = std::mem::replace(&mut pack.next, next);
        pack.alpha = self.alpha;
        let (lines, first): (&[Words; SpanPack::LINES], _) =
            (bytemuck::must_cast_ref(pack), place as usize * SpanPack::LINES);
        self.output.grow_to(first + SpanPack::LINES);
        // A copy of constant length needs no call.
        if pack.count as usize == SpanPack::CAPACITY {
            self.spe.put_at(lines, &mut self.output, first);
        } else {
            self.spe.put_at(&lines[..=pack.count as usize], &mut self.output, first);
        }
        pack.count = 0;
    }
}

#[cfg_attr(optimized, inline(always))]
fn store_records<S: Simd>(lines: &mut [Words; 8], fields: [u32x16<S>; 8]) {
    for (line, pair) in lines.iter_mut().zip(to_records(fields)) {
        line.store(pair);
    }
}
