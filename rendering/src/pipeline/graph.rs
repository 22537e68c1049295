//! A frame as a graph of passes.
//!
//! ```text
//! shadow maps ────────────────────────────────────────────────────────┐
//! large occluders ─▶ depth map ─▶ smaller occluders ─▶ depth map ─▶ colour ─▶ depth, ids, normals
//! ```
//!
//! Most frames have only one pass, which writes all of their outputs. Nothing joins one frame's
//! graph to the next, unless they share a target, so workers drift from one into the other as they
//! run out of work.

use std::{borrow::Cow, sync::Arc};

use cerium_taskmanager::{Spawner, TaskId, TaskManager};

use super::{
    Raster, ShadowMaps, View,
    occlusion::{DepthMap, Hint, OCCLUDER_SIZES, Tally},
    pass::{After, Goal, Pass, Scene, Settings},
    polygon_pack::Batch,
    pool::{Pool, Pooled, Slot},
    shadows::{ShadowMap, ShadowPass},
    stripe::Stripe,
};
use crate::{
    Antialiasing, DrawList, Outputs, RendererOptions, Result, Shading,
    frame::{Layout, Target},
    shading::Lighting,
};

/// What outlives a frame.
pub(crate) struct Pipeline {
    settings: Settings,
    /// Passes differ in size, so each kind keeps buffers that fit it.
    batches: Pool<Vec<Slot<Batch>>>,
    occluder_batches: Pool<Vec<Slot<Batch>>>,
    shadow_batches: Pool<Vec<Slot<Batch>>>,
    depth_maps: Pool<DepthMap>,
    shadow_maps: Pool<ShadowMap>,
    hint: Hint,
}

/// A frame whose tasks have been spawned.
pub(crate) struct InFlight<'a> {
    /// Finishes when the frame has.
    pub done: TaskId,
    /// The last pass's.
    stripes: Vec<TaskId>,
    occluder_passes: Vec<Arc<Pass<'a>>>,
    target_passes: Vec<Arc<Pass<'a>>>,
}

/// A frame in flight that a new one must mind.
#[derive(Clone, Copy)]
pub(crate) enum Earlier<'f, 'a> {
    OnTheSameTarget(&'f InFlight<'a>),
    ToFinishFirst(&'f InFlight<'a>),
}

impl InFlight<'_> {
    /// All but a few stripes, which keep workers busy while they turn to the next frame. Workers
    /// start from both ends, so the middle is what they reach last.
    fn most_stripes(&self, workers: usize) -> Vec<TaskId> {
        let (count, kept) =
            (self.stripes.len(), self.stripes.len().saturating_sub(2 * workers) / 2);
        [&self.stripes[..kept], &self.stripes[count - kept..]].concat()
    }

    /// A task for each stripe of `raster`, after which this frame leaves that stripe alone.
    fn stripes_of(&self, raster: Raster) -> Option<&[TaskId]> {
        let alike = matches!(&self.target_passes[..], [only] if only.view.raster == raster);
        (alike && Stripe::reach_across(raster)).then_some(&self.stripes)
    }
}

impl Pipeline {
    pub fn new(options: RendererOptions, workers: usize) -> Result<Self> {
        // A worker may hold one stripe while another still draws the end of its last.
        let stripes = 2 * workers;
        let settings = Settings {
            isa: options.simd.detect()?,
            workers,
            cached_tiles: options.tile_cache,
            culling: options.culling,
            span_capacity: options.span_memory / stripes,
            spans: Pool::default(),
        };
        let (batches, occluder_batches, shadow_batches, depth_maps, shadow_maps, hint) =
            Default::default();
        Ok(Self {
            settings,
            batches,
            occluder_batches,
            shadow_batches,
            depth_maps,
            shadow_maps,
            hint,
        })
    }

    /// How many frames of this kind must be in flight for no worker to wait. One that is a single
    /// chain of tasks occupies one worker, and each should have its next at hand.
    pub fn frames_to_keep_busy(&self, list: &DrawList, size: [u32; 2]) -> usize {
        let is_one_chain = Raster::cover(size, &list.look).flat_map(Stripe::cover).nth(1).is_none();
        if is_one_chain { 2 * self.settings.workers } else { 2 }
    }

    /// Spawns a frame.
    pub fn spawn<'a>(
        &mut self,
        manager: &TaskManager,
        spawner: &Spawner<'a>,
        list: Cow<'a, DrawList>,
        target: Arc<Target<'a>>,
        earlier: Option<Earlier>,
    ) -> Result<InFlight<'a>> {
        let layout = target.layout;
        let (mut maps, mut light_views) = Default::default();
        if list.look.shadows && !list.look.wireframe && layout.outputs.color {
            (maps, light_views) = ShadowMaps::plan(manager, &list, layout.size, &self.shadow_maps)?;
        }
        let lighting = Lighting::new(&list, maps);
        let scene = Arc::new(Scene::new(list, lighting, self.settings.clone()));
        let mut before = self.spawn_shadows(spawner, &scene, light_views);
        let occluding = self.settings.culling
            && !scene.list.look.wireframe
            && self.hint.advise(&scene.list, layout.size);

        let (mut occluder_passes, mut target_passes) = (Vec::new(), Vec::new());
        let mut stripes = Vec::new();
        for (raster, outputs) in passes(&scene.list, layout) {
            let view = View::new(&scene.list.camera, raster);
            let mut after = After::default();
            if !stripes.is_empty() {
                before = vec![join(spawner, "EndPass", &stripes)];
            } else if let Some(Earlier::OnTheSameTarget(earlier)) = earlier {
                match earlier.stripes_of(raster) {
                    Some(stripes) => after.each_stripe = stripes,
                    None => before.push(earlier.done),
                }
            } else if let Some(Earlier::ToFinishFirst(earlier)) = earlier {
                before.push(join(
                    spawner,
                    "NearlyEndFrame",
                    &earlier.most_stripes(self.settings.workers),
                ));
            }
            after.all_stripes = &before;
            let mut occluders = None;
            if occluding {
                (occluders, after.polygons) =
                    self.spawn_occluders(spawner, &scene, view, &mut occluder_passes);
            }
            let goal = Goal::Frame(target.clone(), outputs);
            let pass = Pass::new(scene.clone(), view, goal, occluders, self.batches.take());
            stripes = pass.spawn(spawner, after);
            target_passes.push(pass);
        }
        Ok(InFlight {
            done: join(spawner, "EndFrame", &stripes),
            stripes,
            occluder_passes,
            target_passes,
        })
    }

    /// Returns the task that ends them all, if there are any.
    fn spawn_shadows<'a>(
        &self,
        spawner: &Spawner<'a>,
        scene: &Arc<Scene<'a>>,
        maps: Vec<ShadowPass>,
    ) -> Vec<TaskId> {
        let draw = |(view, map)| {
            let batches = self.shadow_batches.take();
            let pass = Pass::new(scene.clone(), view, Goal::ShadowMap(map), None, batches);
            pass.spawn(spawner, After::default())
        };
        let stripes: Vec<_> = maps.into_iter().flat_map(draw).collect();
        Vec::from_iter((!stripes.is_empty()).then(|| join(spawner, "EndShadows", &stripes)))
    }

    /// Returns the depth map that they leave, and the task that completes it.
    fn spawn_occluders<'a>(
        &self,
        spawner: &Spawner<'a>,
        scene: &Arc<Scene<'a>>,
        view: View,
        passes: &mut Vec<Arc<Pass<'a>>>,
    ) -> (Option<Arc<Pooled<DepthMap>>>, Option<TaskId>) {
        let (size, mut occluders, mut after) = (view.raster.size, None, After::default());
        for part in OCCLUDER_SIZES {
            let mut map = self.depth_maps.take();
            map.reset(size);
            let map = Arc::new(map);
            let goal =
                Goal::Occluders { area: part * size[0] as f32 * size[1] as f32, map: map.clone() };
            let (earlier, batches) = (occluders.replace(map.clone()), self.occluder_batches.take());
            let pass = Pass::new(scene.clone(), view, goal, earlier, batches);
            let stripes = pass.spawn(spawner, after);
            let merge = spawner.task("MergeDepthMap", move |cx| Ok(map.merge(cx.spe())?));
            after.polygons = Some(merge.wait_for_all(stripes).spawn());
            passes.push(pass);
        }
        (occluders, after.polygons)
    }

    /// Takes back the buffers of a frame that was drawn without error, and learns from it.
    pub fn retire(&mut self, frame: InFlight) {
        if !frame.occluder_passes.is_empty() {
            let total =
                |passes: &[Arc<Pass>], figure| passes.iter().map(|it| it.total(figure)).sum();
            let tally = Tally {
                hidden_triangles: total(&frame.target_passes, |batch| {
                    batch.summary.hidden_triangles
                }),
                triangle_bands: total(&frame.occluder_passes, Batch::triangle_bands),
            };
            let Pass { scene, view, .. } = &*frame.target_passes[0];
            self.hint.learn(&scene.list, view.raster.frame, tally);
        }
    }
}

/// The passes that write a target, and what each writes.
fn passes(list: &DrawList, layout: Layout) -> impl Iterator<Item = (Raster, Outputs)> + use<> {
    let Layout { size, outputs, .. } = layout;
    let rest = Outputs { color: false, ..outputs };
    // Colour's pass does for the rest too, if it has the same samples and surfaces, and the room.
    let together = outputs.color
        && list.look.antialiasing == Antialiasing::Off
        && !list.has_blending()
        && !(outputs.normals && list.look.shading == Shading::Pbr);
    let colored = if together { outputs } else { Outputs::COLOR };
    let apart = !outputs.color || !together && rest != Outputs::default();
    let colors = Raster::cover(size, &list.look).filter(move |_| outputs.color);
    colors.map(move |raster| (raster, colored)).chain(apart.then(|| (Raster::plain(size), rest)))
}

fn join(spawner: &Spawner, name: &'static str, tasks: &[TaskId]) -> TaskId {
    spawner.task(name, |_| Ok(())).wait_for_all(tasks.iter().copied()).spawn()
}
