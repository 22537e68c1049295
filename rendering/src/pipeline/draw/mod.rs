//! DrawSpan: from one band's SpanPacks to its pixels, a 256×8 region at a time.
//!
//! A region lives in the local store from start to finish, so there is no full-screen depth buffer
//! and nothing to clear in main memory. Visibility comes first, and keeps only depth and id. Then
//! each pixel is shaded once ([`deferred`]). What needs its texture sooner, to test alpha or to
//! blend, goes through [`forward`]. Last, the rows are written out, once.

mod coarse_depth;
mod deferred;
mod fetch;
mod forward;
mod interpolate;
mod output;
mod planes;
mod region;
mod visibility;

use cerium_taskmanager::spe_sim::{Ea, Inbox, Spe};
use deferred::Deferred;
use fetch::Fetcher;
use forward::Forward;
pub(crate) use output::Destination;
use output::Writer;
use planes::Planes;
use region::Region;

use super::{
    BAND_ROWS, REGION_WIDTH, TaskResult, View,
    polygon_pack::Batches,
    span_pack::{SpanPack, Triangle},
    stripe::Stripe,
};
use crate::{
    Outputs, Parts,
    draw_list::SurfaceAlpha,
    shading::{Needs, Shader, Varyings},
    simd::*,
};

pub(crate) struct Input<'a> {
    pub view: &'a View,
    pub background: [u8; 4],
    pub parts: Ea<'a, Parts>,
    pub batches: Batches<'a>,
    pub stripe: &'a Stripe,
    pub band: usize,
    pub spans: Ea<'a, [SpanPack]>,
}

/// What [`deferred`] and [`forward`] both work with.
struct Canvas<'a, Sh: Shader> {
    view: &'a View,
    outputs: Outputs,
    region: Region<'a, Sh::Color>,
    fetcher: Fetcher<'a>,
    planes: &'a mut Planes,
    /// One for each step of the region, then the forward queue's.
    varyings: &'a mut Varyings,
    shader: Sh,
}

impl<Sh: Shader> Canvas<'_, Sh> {
    /// Readies up to 16 triangles for interpolation, one to a lane.
    #[inline(always)]
    fn set_up<S: Simd>(&mut self, simd: S, triangles: &[Triangle], needs: Needs) {
        self.fetcher.fetch(simd, triangles, needs);
        self.planes.build(simd, self.fetcher.fetched, needs, self.view, self.region.origin);
    }
}

#[simd]
pub(crate) fn run<'a, S: Simd, Sh: Shader>(
    simd: S,
    spe: &'a Spe,
    input: Input<'a>,
    shader: Sh,
    destination: Destination<'a>,
) -> TaskResult {
    let Input { view, background, parts, batches, stripe, band, spans } = input;
    let outputs = destination.outputs();
    let mut canvas = Canvas {
        view,
        outputs,
        region: Region::new(spe, outputs)?,
        fetcher: Fetcher::new(spe, parts, batches)?,
        planes: spe.alloc_one()?,
        varyings: spe.alloc_one()?,
        shader,
    };
    let (mut deferred, mut forward) = (Deferred::new(spe)?, Forward::new(spe)?);
    let mut writer = Writer::new(spe, view, background, destination)?;
    let mut inbox: Inbox<SpanPack> = spe.inbox(1)?;

    for index in stripe.regions.clone() {
        let origin = [index * REGION_WIDTH, band * BAND_ROWS];
        let mut pack = inbox.get_one(spans.at(stripe.first_pack(band, index)));
        if pack.count == 0 && writer.write_empty(simd, origin) {
            continue;
        }
        canvas.region.clear(simd, view, origin, background);
        canvas.shader.move_to(origin);
        loop {
            let next = pack.next;
            if next != SpanPack::END {
                spe.prefetch(spans.at(next as usize));
            }
            // Blended packs come last, and need what is behind them finished.
            let blended = pack.alpha == SurfaceAlpha::BLEND;
            if deferred.is_full() || blended && !deferred.is_empty() {
                forward.flush(simd, &mut canvas);
                deferred.shade(simd, &mut canvas);
            }
            match pack.alpha {
                SurfaceAlpha::OPAQUE => deferred.draw(simd, &mut canvas.region, pack),
                _ => forward.draw(simd, &mut canvas, &mut deferred, pack),
            }
            if next == SpanPack::END {
                break;
            }
            pack = inbox.get_one(spans.at(next as usize));
        }
        forward.flush(simd, &mut canvas);
        deferred.shade(simd, &mut canvas);
        writer.write(simd, &canvas.region, canvas.varyings);
    }
    Ok(())
}
