//! One trip through the three tasks, and the buffers that they hand to each other.
//!
//! ```text
//! SceneGraph2PolygonPack × shares ─▶ PolygonPack2SpanPack × stripes ─▶ DrawSpan × its bands
//! ```
//!
//! A stripe spawns its own DrawSpans, and a worker runs those before it starts another stripe. So
//! about one stripe's spans exist for each worker, and they are drawn where they were made.

use std::{borrow::Cow, sync::Arc};

use cerium_taskmanager::{
    Context, Error, Spawner, TaskId,
    spe_sim::{Ea, EaMut, EaVec, Spe},
};

use super::{
    TaskResult, View, draw,
    draw::Destination,
    occlusion::{DepthMap, Occlusion},
    polygon_pack::{Batch, Batches, Summary},
    polygons,
    pool::{Pool, Pooled, Slot},
    shares::Share,
    span_pack::SpanPack,
    spans,
    stripe::Stripe,
};
use crate::{
    DrawList,
    frame::Target,
    shading::{Lambert, LightTable},
    simd::{Isa, dispatch},
};

/// What every frame of a renderer has in common.
#[derive(Clone)]
pub(crate) struct Settings {
    pub isa: Isa,
    pub workers: usize,
    pub cached_tiles: usize,
    pub culling: bool,
    /// The most SpanPacks in one stripe, unless it is down to a single region.
    pub span_capacity: usize,
    pub spans: Pool<Vec<SpanPack>>,
}

/// What every pass of a frame has in common.
pub(crate) struct Scene<'a> {
    pub list: Cow<'a, DrawList>,
    pub view: View,
    lights: LightTable,
    shares: Vec<Share>,
    settings: Settings,
}

impl<'a> Scene<'a> {
    pub fn new(list: Cow<'a, DrawList>, size: [u32; 2], settings: Settings) -> Self {
        let (view, lights) = (View::new(&list.camera, size), LightTable::new(&list));
        Self { view, lights, shares: Share::divide(&list, settings.workers), list, settings }
    }
}

/// What a pass draws, and where.
pub(crate) enum Goal<'a> {
    Everything(Arc<Target<'a>>),
    /// Opaque objects that cover at least `area` pixels.
    Occluders {
        area: f32,
        map: Arc<Pooled<DepthMap>>,
    },
}

pub(crate) struct Pass<'a> {
    pub scene: Arc<Scene<'a>>,
    goal: Goal<'a>,
    /// What an earlier pass found to hide things.
    occluders: Option<Arc<Pooled<DepthMap>>>,
    /// One for each share, and perhaps some spare.
    batches: Pooled<Vec<Slot<Batch>>>,
}

impl<'a> Pass<'a> {
    pub fn new(
        scene: Arc<Scene<'a>>,
        goal: Goal<'a>,
        occluders: Option<Arc<Pooled<DepthMap>>>,
        mut batches: Pooled<Vec<Slot<Batch>>>,
    ) -> Arc<Self> {
        let count = scene.shares.len().max(batches.len());
        batches.resize_with(count, Slot::default);
        batches.iter_mut().for_each(Slot::reopen);
        Arc::new(Self { scene, goal, occluders, batches })
    }

    /// Spawns the pass to start `after` a task, and returns a task for each stripe, from the
    /// bottom. Each of those also waits for its counterpart among `earlier_stripes`.
    pub fn spawn(
        self: &Arc<Self>,
        spawner: &Spawner<'a>,
        after: Option<TaskId>,
        earlier_stripes: &[TaskId],
    ) -> Vec<TaskId> {
        let pass = self.clone();
        let polygons = spawner
            .iterate("SceneGraph2PolygonPack", self.scene.shares.len(), move |cx, share| {
                Ok(pass.make_polygons(cx.spe(), share)?)
            })
            .wait_for_all(after)
            .spawn();
        let stripes = Stripe::cover(self.scene.view.size).rev().enumerate();
        let spawn = |(index, stripe)| {
            let after = [polygons].into_iter().chain(earlier_stripes.get(index).copied());
            self.spawn_stripe(spawner, stripe, after)
        };
        stripes.map(spawn).collect()
    }

    /// The sum of one figure over all batches, once they are made.
    pub fn total(&self, figure: fn(&Summary) -> u32) -> u64 {
        let batches = &self.batches[..self.scene.shares.len()];
        batches.iter().map(|batch| u64::from(figure(&batch.get().summary))).sum()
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
        let Scene { list, view, shares, settings, .. } = &*self.scene;
        let occluder_area = match self.goal {
            Goal::Everything(_) => None,
            Goal::Occluders { area, .. } => Some(area),
        };
        let input = polygons::Input {
            view,
            list: Ea::new(list),
            share: &shares[index],
            culling: settings.culling,
            occlusion: Occlusion::new(self.occluders.as_ref().map(|map| &***map), occluder_area),
        };
        self.batches[index].fill(|batch| {
            dispatch!(settings.isa, simd => polygons::run(simd, spe, input, polygons::Output::new(index, batch)))
        })
    }

    fn make_spans(self: Arc<Self>, cx: &Context<'_, 'a>, stripe: Stripe) -> Result<(), Error> {
        let Scene { view, settings, .. } = &*self.scene;
        let input = spans::Input {
            view,
            batches: self.batches(),
            stripe: &stripe,
            capacity: if stripe.region_count() > 1 { settings.span_capacity } else { usize::MAX },
            blended: matches!(&self.goal, Goal::Everything(target) if target.layout.outputs.color),
        };
        let mut packs = settings.spans.take();
        let mut blended = Vec::new();
        let (scratch, output) = (EaVec::new(&mut blended), EaVec::new(&mut packs));
        let outcome =
            dispatch!(settings.isa, simd => spans::run(simd, cx.spe(), input, scratch, output))?;
        if outcome == spans::Outcome::Overflow {
            let [first, second] = stripe.halves();
            let first = self.spawn_stripe(cx.spawner(), first, None);
            self.spawn_stripe(cx.spawner(), second, Some(first));
        } else {
            let bands = stripe.bands.clone();
            let draw = move |cx: &Context<'_, 'a>, index| {
                Ok(self.draw_band(cx.spe(), &stripe, stripe.bands.start + index, &packs)?)
            };
            cx.spawner().iterate("DrawSpan", bands.len(), draw).spawn();
        }
        Ok(())
    }

    fn draw_band(&self, spe: &Spe, stripe: &Stripe, band: usize, packs: &[SpanPack]) -> TaskResult {
        let Scene { list, view, lights, settings, .. } = &*self.scene;
        let (parts, batches, spans) = (Ea::new(&*list.parts), self.batches(), Ea::new(packs));
        let input = draw::Input {
            view,
            background: list.look.background,
            parts,
            batches,
            stripe,
            band,
            spans,
        };
        let shader = Lambert::new(spe, view, parts, lights.address(), settings.cached_tiles)?;
        let mut blocks;
        let destination = match &self.goal {
            Goal::Everything(target) => Destination::Frame(target.layout, target.band(band)),
            Goal::Occluders { map, .. } => {
                blocks = map.band(band);
                Destination::Blocks(EaMut::new(bytemuck::cast_slice_mut(&mut blocks)))
            }
        };
        dispatch!(settings.isa, simd => draw::run(simd, spe, input, shader, destination))
    }
}
