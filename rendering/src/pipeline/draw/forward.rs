//! Alpha-tested and blended spans, which need their texture before they can touch the region.
//!
//! Steps that pass the depth test wait in a queue, whichever triangle they came from, so that
//! sampling runs in long loops. An alpha test reads only alpha, and then competes for depth like
//! anything opaque; its colour is shaded later, and once.

use cerium_taskmanager::spe_sim::Spe;

use super::{
    Canvas,
    deferred::Deferred,
    interpolate::{Interpolator, with_constant_needs, write_detail},
    multisample::{any_sample, stroke, write_sample},
};
use crate::{
    draw_list::SurfaceAlpha,
    pipeline::{STEP_WIDTH, TaskResult, span_pack::SpanPack, triangle::Triangles},
    shading::{Fragment, MAX_FRAGMENTS, Needs, Stroke},
    simd::*,
};

/// What all the queued fragments have in common.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    alpha: SurfaceAlpha,
    surface: u32,
    opacity: f32,
}

pub(super) struct Forward<'a, const N: usize> {
    fragments: &'a mut [Fragment; MAX_FRAGMENTS],
    orders: &'a mut [i32; MAX_FRAGMENTS],
    /// When multisampling, each fragment's samples and their depths.
    strokes: &'a mut [Stroke],
    depths: &'a mut [[Floats; N]],
    count: usize,
    kind: Kind,
}

impl<'a, const N: usize> Forward<'a, N> {
    pub fn new(spe: &'a Spe) -> TaskResult<Self> {
        let kind = Kind { alpha: SurfaceAlpha::OPAQUE, surface: 0, opacity: 1.0 };
        let sampled = if N > 1 { MAX_FRAGMENTS } else { 0 };
        let (strokes, depths) = (spe.alloc(sampled)?, spe.alloc(sampled)?);
        Ok(Self {
            fragments: spe.alloc_one()?,
            orders: spe.alloc_one()?,
            strokes,
            depths,
            count: 0,
            kind,
        })
    }

    #[simd]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        deferred: &mut Deferred,
        pack: &SpanPack,
    ) {
        let blended = pack.alpha == SurfaceAlpha::BLEND;
        let open = canvas.region.admit(simd, pack).lanes;
        let (mut listed, mut surfaces) = ([0; LANES], [0; LANES]);
        for (place, index) in set_bits(open).enumerate().take(LANES) {
            listed[place] = index;
            surfaces[place] = canvas.fetcher.announce(&pack.spans[index].triangle);
        }

        let (mut first, mut winners) = (0, 0);
        for run in surfaces[..open.count_ones() as usize].chunk_by(u32::eq) {
            let (surface, lanes) = (run[0], first..first + run.len());
            first = lanes.end;
            self.set_kind(simd, canvas, Kind { alpha: pack.alpha, surface, ..self.kind });
            let painter = &mut canvas.painter;
            let needs = if blended { painter.bind(surface) } else { painter.bind_alpha(surface) };
            let triangle = |lane: usize| &pack.spans[listed[lanes.start + lane]].triangle;
            canvas.set_up(simd, &Triangles::load(simd, lanes.len(), triangle), needs);
            for (lane, &index) in listed[lanes].iter().enumerate() {
                let opacity = canvas.fetcher.fetched.opacity.0[lane];
                self.set_kind(simd, canvas, Kind { opacity, ..self.kind });
                let queued = with_constant_needs!(needs => {
                    self.queue(simd, canvas, (pack, index), lane, needs)
                });
                if !blended {
                    deferred.remember(&pack.spans[index].triangle, queued);
                    winners += u32::from(queued);
                }
            }
        }
        if !blended {
            canvas.region.coarse.update(simd, canvas.region.nearest, pack, open, winners);
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn set_kind<S: Simd>(&mut self, simd: S, canvas: &mut Canvas<N>, kind: Kind) {
        if kind != self.kind {
            self.flush(simd, canvas);
            self.kind = kind;
        }
    }

    /// Queues the steps of one triangle that pass the depth test, and says whether there were any.
    #[cfg_attr(optimized, inline(always))]
    fn queue<S: Simd>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<N>,
        (pack, index): (&SpanPack, usize),
        lane: usize,
        needs: Needs,
    ) -> bool {
        let triangle = &pack.spans[index].triangle;
        let mut walk = canvas.region.walk(simd, pack, index);
        let interpolator = Interpolator::new(simd, canvas.planes, lane, needs);
        let mut column = canvas.fetcher.fetched.columns(simd, lane, walk.steps.start);
        let mut any = false;
        while !walk.steps.is_empty() {
            let Canvas { region, planes, varyings, spare_slots, .. } = &mut *canvas;
            let (fragments, orders, mut count) =
                (&mut *self.fragments, &mut *self.orders, self.count);
            let basic = &mut varyings.basic[*spare_slots..][..MAX_FRAGMENTS];
            while count < MAX_FRAGMENTS
                && let Some(step) = walk.steps.next()
            {
                let (inside, depths) = walk.advance();
                let mut samples = inside;
                for (sample, nearest) in region.samples(step).iter().enumerate() {
                    samples[sample] &= nearest.loses_to(depths[sample], walk.order);
                }
                let covered = any_sample(samples);
                let lanes = covered.to_bitmask() as u16;
                if lanes != 0 {
                    let (slot, varying) = (*spare_slots + count, &mut basic[count]);
                    fragments[count] = Fragment { slot: slot as u8, step: step as u8, lanes };
                    orders[count] = triangle.order;
                    varying.depth.store(depths[0]);
                    interpolator.write(column, None, varying);
                    if needs.detail() {
                        write_detail(
                            planes,
                            lane,
                            needs,
                            column,
                            covered,
                            &mut varyings.details[slot],
                        );
                    }
                    if N > 1 {
                        self.strokes[count] = stroke(count, step, samples);
                        store_all(&mut self.depths[count], depths);
                        if needs.depth {
                            write_sample(
                                step,
                                inside,
                                depths,
                                varying,
                                &mut varyings.details[slot],
                            );
                        }
                    }
                    count += 1;
                }
                column += STEP_WIDTH as f32;
            }
            any |= count > self.count;
            self.count = count;
            if count == MAX_FRAGMENTS {
                self.flush(simd, canvas);
            }
        }
        any
    }

    /// Applies the queued fragments to the region, in order.
    #[simd]
    pub fn flush<S: Simd>(&mut self, simd: S, canvas: &mut Canvas<N>) {
        let Canvas { region, varyings, painter, .. } = canvas;
        let fragments = &mut self.fragments[..std::mem::take(&mut self.count)];
        if fragments.is_empty() {
            return;
        }
        if self.kind.alpha == SurfaceAlpha::BLEND {
            let strokes = if N > 1 { &self.strokes[..fragments.len()] } else { &[] };
            return painter.paint(simd, fragments, strokes, varyings, Some(self.kind.opacity));
        }
        painter.test_alpha(simd, fragments, varyings, self.kind.opacity);
        for (index, (fragment, &order)) in fragments.iter().zip(&*self.orders).enumerate() {
            for (sample, nearest) in region.samples_mut(fragment.step.into()).iter_mut().enumerate()
            {
                let (lanes, depth) = match N {
                    1 => (fragment.lanes, &varyings.of(fragment).depth),
                    _ => (
                        fragment.lanes & self.strokes[index].lanes[sample],
                        &self.depths[index][sample],
                    ),
                };
                // An earlier fragment in the queue may have come nearer since the first test.
                let lanes = mask32x16::from_bitmask(simd, lanes.into());
                nearest.contest(lanes, depth.load(simd), i32x16::splat(simd, order));
            }
        }
    }
}
