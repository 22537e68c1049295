//! One trip through the three tasks, and the buffers that they hand to each other.
//!
//! ```text
//! SceneGraph2PolygonPack × shares ─▶ PolygonPack2SpanPack × stripes ─▶ DrawSpan × its bands
//! ```
//!
//! A stripe spawns its own DrawSpans, and a worker runs those before it starts another stripe. So
//! about one stripe's spans exist for each worker, and they are drawn where they were made.

use std::{borrow::Cow, ops::Range, sync::Arc};

use cerium_taskmanager::{
    Context, Error, Spawner, TaskId,
    spe_sim::{Ea, Spe},
};

use super::{
    SAMPLES, TaskResult, View, draw,
    draw::Destination,
    occlusion::{DepthMap, Occlusion},
    polygon_pack::{Batch, Batches},
    polygons::{self, Subject},
    pool::{Pool, Pooled, Slot},
    shadows::ShadowMap,
    shares::Share,
    span_pack::SpanBuffer,
    spans,
    stripe::Stripe,
};
use crate::{
    DrawList, Outputs,
    frame::Target,
    shading::{Lighting, Painter},
    simd::{Isa, dispatch},
};

/// What every frame of a renderer has in common.
#[derive(Clone)]
pub(crate) struct Settings {
    pub isa: Isa,
    pub workers: usize,
    pub cached_tiles: usize,
    pub culling: bool,
    /// The most bytes of spans in one stripe, unless it is down to a single region.
    pub span_capacity: usize,
    pub spans: Pool<SpanBuffer>,
}

/// What every pass of a frame has in common.
pub(crate) struct Scene<'a> {
    pub list: Cow<'a, DrawList>,
    lighting: Lighting,
    shares: Vec<Share>,
    settings: Settings,
}

impl<'a> Scene<'a> {
    pub fn new(list: Cow<'a, DrawList>, lighting: Lighting, settings: Settings) -> Self {
        Self { lighting, shares: Share::divide(&list, settings.workers), list, settings }
    }
}

/// What a pass draws, and where.
pub(crate) enum Goal<'a> {
    /// Some of a target's outputs.
    Frame(Arc<Target<'a>>, Outputs),
    /// Opaque objects that cover at least `area` pixels.
    Occluders {
        area: f32,
        map: Arc<Pooled<DepthMap>>,
    },
    ShadowMap(Arc<Pooled<ShadowMap>>),
}

/// What a pass's tasks wait for.
#[derive(Clone, Copy, Default)]
pub(crate) struct After<'t> {
    pub polygons: Option<TaskId>,
    pub all_stripes: &'t [TaskId],
    /// One for each stripe, or none.
    pub each_stripe: &'t [TaskId],
}

pub(crate) struct Pass<'a> {
    pub scene: Arc<Scene<'a>>,
    pub view: View,
    goal: Goal<'a>,
    /// What an earlier pass found to hide things.
    occluders: Option<Arc<Pooled<DepthMap>>>,
    /// One for each share, and perhaps some spare.
    batches: Pooled<Vec<Slot<Batch>>>,
}

impl<'a> Pass<'a> {
    pub fn new(
        scene: Arc<Scene<'a>>,
        view: View,
        goal: Goal<'a>,
        occluders: Option<Arc<Pooled<DepthMap>>>,
        mut batches: Pooled<Vec<Slot<Batch>>>,
    ) -> Arc<Self> {
        let count = scene.shares.len().max(batches.len());
        batches.resize_with(count, Slot::default);
        batches.iter_mut().for_each(Slot::reopen);
        Arc::new(Self { scene, view, goal, occluders, batches })
    }

    /// Spawns the pass, and returns a task for each stripe.
    pub fn spawn(self: &Arc<Self>, spawner: &Spawner<'a>, after: After) -> Vec<TaskId> {
        let pass = self.clone();
        let polygons = spawner
            .iterate("SceneGraph2PolygonPack", self.scene.shares.len(), move |cx, share| {
                Ok(pass.make_polygons(cx.spe(), share)?)
            })
            .wait_for_all(after.polygons)
            .spawn();
        let mut tasks: Vec<TaskId> = Vec::new();
        for (index, stripe) in Stripe::cover(self.view.raster).enumerate() {
            // Stripes that lie side by side share their rows.
            let beside = tasks.last().filter(|_| stripe.regions.start > 0);
            let others = after.all_stripes.iter().chain(after.each_stripe.get(index)).chain(beside);
            tasks.push(self.spawn_stripe(spawner, stripe, others.copied().chain([polygons])));
        }
        tasks
    }

    /// The sum of one figure over all batches, once they are made.
    pub fn total(&self, figure: fn(&Batch) -> u32) -> u64 {
        let batches = &self.batches[..self.scene.shares.len()];
        batches.iter().map(|batch| u64::from(figure(batch.get()))).sum()
    }

    fn spawn_stripe(
        self: &Arc<Self>,
        spawner: &Spawner<'a>,
        stripe: Stripe,
        after: impl IntoIterator<Item = TaskId>,
    ) -> TaskId {
        let pass = self.clone();
        let task = spawner.task("PolygonPack2SpanPack", move |cx| pass.make_spans(cx, stripe));
        task.wait_for_all(after).spawn()
    }

    fn batches(&self) -> Batches<'_> {
        Ea::new(&self.batches[..self.scene.shares.len()])
    }

    fn make_polygons(&self, spe: &Spe, index: usize) -> TaskResult {
        let Scene { list, shares, settings, .. } = &*self.scene;
        let (subject, occluder_area) = match self.goal {
            Goal::Frame(_, outputs) if outputs.color => (Subject::Everything, None),
            Goal::Frame(..) => (Subject::Solids, None),
            Goal::Occluders { area, .. } => (Subject::Everything, Some(area)),
            Goal::ShadowMap(_) => (Subject::Casters, None),
        };
        let input = polygons::Input {
            wireframe: list.look.wireframe,
            view: &self.view,
            subject,
            list: Ea::new(list),
            share: &shares[index],
            culling: settings.culling,
            occlusion: Occlusion::new(self.occluders.as_ref().map(|map| &***map), occluder_area),
        };
        self.batches[index].fill(|batch| {
            let output = polygons::Output::new(index, batch);
            dispatch!(settings.isa, simd => polygons::run(simd, spe, input, output))
        })
    }

    fn make_spans(self: Arc<Self>, cx: &Context<'_, 'a>, stripe: Stripe) -> Result<(), Error> {
        let Scene { settings, .. } = &*self.scene;
        let input = spans::Input {
            view: &self.view,
            batches: self.batches(),
            stripe: &stripe,
            capacity: if stripe.region_count() > 1 { settings.span_capacity } else { usize::MAX },
        };
        let mut packs = settings.spans.take();
        let outcome =
            dispatch!(settings.isa, simd => spans::run(simd, cx.spe(), input, &mut packs))?;
        if outcome == spans::Outcome::Overflow {
            let [first, second] = stripe.halves();
            let first = self.spawn_stripe(cx.spawner(), first, None);
            self.spawn_stripe(cx.spawner(), second, Some(first));
        } else {
            let each = Stripe::bands_worth_a_task(self.view.raster);
            let count = stripe.bands.len().div_ceil(each);
            let draw = move |cx: &Context<'_, 'a>, index| {
                let first = stripe.bands.start + index * each;
                let bands = first..stripe.bands.end.min(first + each);
                Ok(self.draw_bands(cx.spe(), &stripe, bands, &packs)?)
            };
            cx.spawner().iterate("DrawSpan", count, draw).spawn();
        }
        Ok(())
    }

    fn draw_bands(
        &self,
        spe: &Spe,
        stripe: &Stripe,
        bands: Range<usize>,
        spans: &SpanBuffer,
    ) -> TaskResult {
        let (Scene { list, lighting, settings, .. }, view) = (&*self.scene, &self.view);
        let destination = match &self.goal {
            Goal::Frame(target, outputs) => Destination::Frame(target, *outputs),
            Goal::Occluders { map, .. } => Destination::Blocks(map),
            Goal::ShadowMap(map) => Destination::ShadowMap(map.target()),
        };
        let input = draw::Input {
            view,
            background: lighting.background,
            parts: Ea::new(&list.parts),
            batches: self.batches(),
            stripe,
            bands,
            spans: Ea::new(spans),
        };
        let (Settings { isa, cached_tiles, .. }, coloring) =
            (settings, destination.outputs().color);
        let painter = Painter::new(spe, list, view, lighting, *isa, *cached_tiles, coloring)?;
        dispatch!(settings.isa, simd => if view.raster.multisampled {
            draw::run::<_, { SAMPLES.len() }>(simd, spe, input, painter, destination)
        } else {
            draw::run::<_, 1>(simd, spe, input, painter, destination)
        })
    }
}
