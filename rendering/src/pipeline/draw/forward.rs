//! Alpha-tested and blended spans, which need their texture before they can touch the region.
//!
//! Steps that pass the depth test wait in a queue, whichever triangle they came from, so that
//! sampling runs in long loops. An alpha test reads only alpha, and then competes for depth like
//! anything opaque; its colour is shaded later, and once.

use cerium_taskmanager::spe_sim::Spe;

use super::{
    Canvas,
    deferred::Deferred,
    interpolate::{Interpolator, with_constant_needs},
    region::SpanWalk,
};
use crate::{
    draw_list::SurfaceAlpha,
    pipeline::{
        REGION_STEPS, STEP_WIDTH, TaskResult,
        span_pack::{SpanPack, Spans},
    },
    shading::{Color, Fragment, MAX_FRAGMENTS, Needs, Shader},
    simd::*,
};

/// What all the queued fragments have in common.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    alpha: SurfaceAlpha,
    surface: u32,
    opacity: f32,
}

pub(super) struct Forward<'a> {
    fragments: &'a mut [Fragment; MAX_FRAGMENTS],
    orders: &'a mut [i32; MAX_FRAGMENTS],
    count: usize,
    kind: Kind,
}

impl<'a> Forward<'a> {
    pub fn new(spe: &'a Spe) -> TaskResult<Self> {
        let kind = Kind { alpha: SurfaceAlpha::OPAQUE, surface: 0, opacity: 1.0 };
        Ok(Self { fragments: spe.alloc_one()?, orders: spe.alloc_one()?, count: 0, kind })
    }

    #[simd]
    pub fn draw<S: Simd, Sh: Shader>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<Sh>,
        deferred: &mut Deferred,
        pack: &SpanPack,
    ) {
        let blended = pack.alpha == SurfaceAlpha::BLEND;
        let open = canvas.region.coarse.in_sight(simd, pack).lanes;
        let mut listed = [&pack.spans[0]; LANES];
        let (mut triangles, mut surfaces) = ([pack.spans[0].triangle; LANES], [0; LANES]);
        for (place, index) in set_bits(open).enumerate().take(LANES) {
            listed[place] = &pack.spans[index];
            triangles[place] = listed[place].triangle;
            surfaces[place] = canvas.fetcher.announce(&triangles[place]);
        }

        let (mut first, mut winners) = (0, 0);
        for run in surfaces[..open.count_ones() as usize].chunk_by(u32::eq) {
            let (surface, lanes) = (run[0], first..first + run.len());
            first = lanes.end;
            self.set_kind(simd, canvas, Kind { alpha: pack.alpha, surface, ..self.kind });
            let needs = canvas.shader.bind(surface);
            let needs = if blended { needs } else { needs.for_alpha() };
            canvas.set_up(simd, &triangles[lanes.clone()], needs);
            for (lane, spans) in listed[lanes].iter().enumerate() {
                let opacity = canvas.fetcher.fetched.objects[lane].opacity;
                self.set_kind(simd, canvas, Kind { opacity, ..self.kind });
                let queued =
                    with_constant_needs!(needs => self.queue(simd, canvas, spans, lane, needs));
                if !blended {
                    deferred.remember(&spans.triangle, queued);
                    winners += u32::from(queued);
                }
            }
        }
        if !blended {
            canvas.region.coarse.update(simd, canvas.region.nearest, pack, open, winners);
        }
    }

    #[inline(always)]
    fn set_kind<S: Simd, Sh: Shader>(&mut self, simd: S, canvas: &mut Canvas<Sh>, kind: Kind) {
        if kind != self.kind {
            self.flush(simd, canvas);
            self.kind = kind;
        }
    }

    /// Queues the steps of one triangle that pass the depth test, and says whether there were any.
    #[inline(always)]
    fn queue<S: Simd, Sh: Shader>(
        &mut self,
        simd: S,
        canvas: &mut Canvas<Sh>,
        spans: &Spans,
        lane: usize,
        needs: Needs,
    ) -> bool {
        let mut walk = SpanWalk::new(simd, spans);
        let interpolator = Interpolator::new(simd, canvas.planes, lane, needs);
        let mut column = interpolator.first_column(&spans.triangle);
        let mut any = false;
        while !walk.steps.is_empty() {
            let (nearest, mut count) = (&*canvas.region.nearest, self.count);
            let (varyings, fragments, orders) =
                (&mut canvas.varyings.0, &mut *self.fragments, &mut *self.orders);
            while count < MAX_FRAGMENTS
                && let Some(step) = walk.steps.next()
            {
                let (lanes, depth) = walk.advance();
                let lanes = (lanes & nearest[step % REGION_STEPS].loses_to(depth, walk.order))
                    .to_bitmask() as u16;
                if lanes != 0 {
                    let slot = REGION_STEPS + count;
                    fragments[count] = Fragment { slot: slot as u8, step: step as u8, lanes };
                    orders[count] = spans.triangle.order;
                    let varying = &mut varyings[slot];
                    varying.depth.store(depth);
                    interpolator.write(column, None, varying);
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
    pub fn flush<S: Simd, Sh: Shader>(&mut self, simd: S, canvas: &mut Canvas<Sh>) {
        let Canvas { region, varyings, shader, .. } = canvas;
        let fragments = &mut self.fragments[..std::mem::take(&mut self.count)];
        if fragments.is_empty() {
            return;
        }
        if self.kind.alpha == SurfaceAlpha::BLEND {
            let colors = shader.shade_translucent(simd, fragments, varyings, self.kind.opacity);
            for (fragment, color) in fragments.iter().zip(colors) {
                color.blend(fragment.mask(simd), &mut region.colors[usize::from(fragment.step)]);
            }
        } else {
            shader.test_alpha(simd, fragments, varyings);
            for (fragment, &order) in fragments.iter().zip(&*self.orders) {
                let nearest = &mut region.nearest[usize::from(fragment.step) % REGION_STEPS];
                let (depth, order) =
                    (varyings.of(fragment).depth.load(simd), i32x16::splat(simd, order));
                // An earlier fragment in the queue may have come nearer since the first test.
                nearest.contest(fragment.mask(simd), depth, order);
            }
        }
    }
}
