//! DrawSpan: from one band's SpanPacks to its pixels, a 256×8 region at a time.
//!
//! A region lives in the local store from start to finish, so there is no full-screen depth buffer
//! and nothing to clear in main memory. Visibility comes first, and keeps only depth and id. Then
//! each pixel is shaded once ([`deferred`]). What needs its texture sooner, to test alpha or to
//! blend, goes through [`forward`]. Last, the rows are written out, once.

mod brush;
mod coarse_depth;
mod crowd;
mod deferred;
mod destination;
mod effects;
mod fetch;
mod forward;
mod interpolate;
mod multisample;
mod output;
mod planes;
mod region;
mod sample_spans;
mod sender;
mod supersample;
mod tangents;
mod visibility;
mod walk;

use std::ops::Range;

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use deferred::Deferred;
pub(crate) use destination::Destination;
use fetch::Fetcher;
use forward::Forward;
use output::Writer;
use planes::Planes;
use region::Region;

use super::{
    BAND_ROWS, TaskResult, View,
    polygon_pack::Batches,
    span_pack::{SpanBuffer, SpanPack},
    stripe::Stripe,
    triangle::Triangles,
};
use crate::{
    Outputs, Parts,
    draw_list::SurfaceAlpha,
    shading::{MAX_FRAGMENTS, Needs, Painter, Varyings},
    simd::*,
};

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub background: [u8; 4],
    pub parts: Ea<'a, Parts>,
    pub batches: Batches<'a>,
    pub stripe: &'a Stripe,
    pub bands: Range<usize>,
    pub spans: Ea<'a, SpanBuffer>,
}

/// What [`deferred`] and [`forward`] both work with.
struct Canvas<'a, const N: usize> {
    view: &'a View,
    outputs: Outputs,
    region: Region<'a, N>,
    fetcher: Fetcher<'a>,
    planes: &'a mut Planes,
    /// One for each step of the region.
    varyings: Varyings<'a>,
    /// Where the forward queue's varyings start. They take the steps' own in turn, unless those
    /// hold normals that are yet to be written out.
    spare_slots: usize,
    painter: Painter<'a>,
}

impl<'a, const N: usize> Canvas<'a, N> {
    fn new(
        spe: &'a Spe,
        input: &Input<'a>,
        outputs: Outputs,
        painter: Painter<'a>,
    ) -> TaskResult<Self> {
        let raster = &input.view.raster;
        let spare_slots = if outputs.normals { raster.region_steps() } else { 0 };
        let slots = raster.region_steps().max(spare_slots + MAX_FRAGMENTS);
        let details = spe.alloc(if raster.is_in_strips() { slots } else { 0 })?;
        Ok(Self {
            view: input.view,
            outputs,
            region: Region::new(spe, input.view, outputs)?,
            fetcher: Fetcher::new(spe, input.parts, input.batches)?,
            planes: spe.alloc_one()?,
            varyings: Varyings { basic: spe.alloc(slots)?, details, multisampled: N > 1 },
            spare_slots,
            painter,
        })
    }

    /// Readies triangles for interpolation.
    #[cfg_attr(optimized, inline(always))]
    fn set_up<S: Simd>(&mut self, simd: S, triangles: &Triangles<S>, needs: Needs) {
        self.fetcher.fetch(simd, triangles, needs);
        self.planes.build(simd, self.fetcher.fetched, needs, self.view, self.region.origin);
    }
}

/// `N` is the number of samples in a pixel.
#[simd]
pub(crate) fn run<'a, S: Simd, const N: usize>(
    simd: S,
    spe: &'a Spe,
    input: Input<'a>,
    painter: Painter<'a>,
    destination: Destination<'a>,
) -> TaskResult {
    let Input { view, background, stripe, spans, .. } = input;
    let mut canvas = Canvas::<N>::new(spe, &input, destination.outputs(), painter)?;
    let (mut deferred, mut forward) =
        (Deferred::new(spe, &view.raster, canvas.outputs)?, Forward::new(spe)?);
    let mut writer = Writer::new(spe, view, background)?;
    let packs: Ea<[SpanPack]> = spans.field(|it| bytemuck::cast_slice(&it.packs));
    let mut inbox: Inbox<SpanPack> = spe.inbox(1)?;
    let has_effects = canvas.outputs.color && canvas.painter.has_effects();

    for band in input.bands {
        let mut outlet = destination.open(&view.raster, band);
        for index in stripe.regions.clone() {
            let origin = [index * view.raster.region_width, band * BAND_ROWS];
            let first_place = stripe.first_pack(band, index);
            let mut pack = inbox.get_one(packs.at(first_place));
            if pack.count == 0 && !has_effects && writer.write_empty(simd, &mut outlet, origin) {
                continue;
            }
            canvas.region.clear(simd, view, origin);
            canvas.painter.begin(simd, origin, canvas.region.steps);
            while pack.count > 0 {
                let next = pack.next;
                if next != SpanPack::END {
                    spe.prefetch(packs.at(next as usize));
                }
                // Blended packs come last, and need what is behind them finished.
                let blended = pack.alpha == SurfaceAlpha::BLEND;
                if blended && !deferred.is_empty() {
                    forward.flush(simd, &mut canvas);
                    deferred.finish(simd, &mut canvas, packs, first_place);
                } else if deferred.is_full() {
                    forward.flush(simd, &mut canvas);
                    deferred.make_room(simd, &mut canvas);
                }
                match pack.alpha {
                    SurfaceAlpha::OPAQUE => deferred.draw(simd, &mut canvas.region, pack),
                    _ => forward.draw(simd, &mut canvas, &mut deferred, pack),
                }
                if next == SpanPack::END {
                    break;
                }
                pack = inbox.get_one(packs.at(next as usize));
            }
            forward.flush(simd, &mut canvas);
            deferred.finish(simd, &mut canvas, packs, first_place);
            if canvas.outputs.color {
                canvas.painter.resolve::<S, N>(simd, canvas.region.steps);
            }
            if has_effects {
                effects::apply(simd, &mut canvas);
            }
            writer.write(
                simd,
                &mut outlet,
                &canvas.region,
                canvas.painter.resolved(),
                &canvas.varyings,
            );
        }
    }
    Ok(())
}
