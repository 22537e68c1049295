//! Filing spans under the regions that they touch.
//!
//! Each region of the stripe has one open SpanPack in the local store, which goes to main memory
//! when it is full.

use std::ops::Range;

use cerium_taskmanager::spe_sim::{EaVec, Spe};

use super::edges::Edges;
use crate::{
    draw_list::SurfaceAlpha,
    pipeline::{
        BAND_ROWS, REGION_WIDTH, STEP_WIDTH, TaskResult,
        polygon_pack::Rows,
        span_pack::{SpanPack, Spans, Triangle},
        stripe::Stripe,
    },
    simd::*,
};

pub(super) struct Filing<'a> {
    stripe: &'a Stripe,
    /// The stripe's columns within the frame.
    columns: Range<usize>,
    /// While a pack is open, its `next` is where it will go itself.
    open: &'a mut [SpanPack],
    sender: Sender<'a>,
}

struct Sender<'a> {
    spe: &'a Spe,
    output: EaVec<'a, SpanPack>,
    alpha: SurfaceAlpha,
    pack_count: u32,
}

impl Sender<'_> {
    fn send(&mut self, pack: &mut SpanPack, next: u32) {
        let place = std::mem::replace(&mut pack.next, next);
        pack.alpha = self.alpha;
        self.spe.put_at(std::slice::from_ref(pack), &mut self.output, place as usize);
        pack.count = 0;
    }

    #[inline(never)]
    fn send_and_reopen(&mut self, pack: &mut SpanPack) {
        self.send(pack, self.pack_count);
        self.pack_count += 1;
    }
}

impl<'a> Filing<'a> {
    pub fn new(
        spe: &'a Spe,
        stripe: &'a Stripe,
        width: u32,
        output: EaVec<'a, SpanPack>,
    ) -> TaskResult<Self> {
        let open = spe.alloc::<SpanPack>(stripe.region_count())?;
        for (place, pack) in (0..).zip(open.iter_mut()) {
            (pack.count, pack.next) = (0, place);
        }
        let end = (stripe.regions.end * REGION_WIDTH).min(width as usize);
        let sender =
            Sender { spe, output, alpha: SurfaceAlpha::OPAQUE, pack_count: open.len() as u32 };
        Ok(Self { stripe, columns: stripe.regions.start * REGION_WIDTH..end, open, sender })
    }

    pub fn pack_count(&self) -> usize {
        self.sender.pack_count as usize
    }

    pub fn bands(&self) -> Range<usize> {
        self.stripe.bands.clone()
    }

    /// Says what the spans to come are. A pack holds one kind.
    #[inline]
    pub fn set_alpha(&mut self, alpha: SurfaceAlpha) {
        if alpha != self.sender.alpha {
            for pack in self.open.iter_mut().filter(|pack| pack.count > 0) {
                self.sender.send_and_reopen(pack);
            }
            self.sender.alpha = alpha;
        }
    }

    pub fn finish(mut self) {
        for pack in self.open {
            self.sender.send(pack, SpanPack::END);
        }
    }

    #[inline(always)]
    pub fn band<S: Simd>(&mut self, simd: S, band: usize) -> BandFiling<'_, 'a, S> {
        let first = self.stripe.first_pack(band, self.stripe.regions.start);
        let in_stripe = ((band - self.stripe.bands.start) * BAND_ROWS) as f64;
        BandFiling {
            open: &mut self.open[first..first + self.stripe.regions.len()],
            sender: &mut self.sender,
            columns: self.columns.clone(),
            top: (band * BAND_ROWS) as f64,
            frame_rows: i16x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
                + (band * BAND_ROWS) as i16,
            stripe_rows: f64x8::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7.]) + in_stripe,
        }
    }
}

pub(super) struct BandFiling<'f, 'a, S: Simd> {
    open: &'f mut [SpanPack],
    sender: &'f mut Sender<'a>,
    columns: Range<usize>,
    top: f64,
    /// The band's rows, counted from the top of the frame and of the stripe.
    frame_rows: i16x8<S>,
    stripe_rows: f64x8<S>,
}

impl<S: Simd> BandFiling<'_, '_, S> {
    #[inline(always)]
    pub fn file(&mut self, edges: &Edges, lane: usize, rows: Rows, triangle: Triangle) {
        let simd = self.frame_rows.simd;
        let ends = edges.span_ends(lane, self.stripe_rows) - self.columns.start as f32;
        let ends = at_most(at_least(ends, 0.0), self.columns.len() as f32);
        let (left, right) = ends.to_int::<i32x16<S>>().split();
        let (left, right) = left.relaxed_narrow(right).split();
        let covered = self.frame_rows.simd_ge(rows.top as i16)
            & self.frame_rows.simd_lt(rows.bottom as i16)
            & left.simd_lt(right);
        let left = covered.select(left, i16x8::splat(simd, i16::MAX));
        let right = covered.select(right, i16x8::splat(simd, 0));
        let (start, end) =
            (usize::from(smallest(left.bitcast())), usize::from(!smallest((!right).bitcast())));

        // Whether a tiny triangle holds a pixel is a coin toss, too costly to branch on: an empty
        // one is written to the first region, but not counted.
        let (mut first, last) = (start.min(end), end.saturating_sub(1));
        loop {
            let last_in_region = last.min(first | (REGION_WIDTH - 1));
            let anchor = first - first % STEP_WIDTH;
            let [first_step, last_step] =
                each!(x in [first, last_in_region] => x % REGION_WIDTH / STEP_WIDTH);
            let pack = &mut self.open[first / REGION_WIDTH];
            pack.spans[pack.count as usize] = Spans {
                left: (left - anchor as i16).to_array(),
                right: (right - anchor as i16).to_array(),
                depth: edges.depth_plane(
                    lane,
                    (self.columns.start + anchor) as i32 as f64,
                    self.top,
                ),
                triangle: triangle.with_steps(first_step, last_step),
            };
            pack.count += u32::from(start < end);
            if pack.count as usize == SpanPack::CAPACITY {
                self.sender.send_and_reopen(pack);
            }
            if last_in_region == last {
                break;
            }
            first = last_in_region + 1;
        }
    }
}
