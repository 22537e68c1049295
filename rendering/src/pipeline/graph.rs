//! A frame as a graph of passes.
//!
//! ```text
//! large occluders ─▶ depth map ─▶ smaller occluders ─▶ depth map ─▶ everything ─▶ frame
//! ```
//!
//! Only the last pass is always there. Nothing joins one frame's graph to the next, unless they
//! share a target, so workers drift from one into the other as they run out of work.

use std::{borrow::Cow, sync::Arc};

use cerium_taskmanager::{Spawner, TaskId};

use super::{
    occlusion::{DepthMap, Hint, OCCLUDER_SIZES, Tally},
    pass::{Goal, Pass, Scene, Settings},
    polygon_pack::Batch,
    pool::{Pool, Slot},
    span_pack::SpanPack,
};
use crate::{DrawList, Options, Result, frame::Target};

/// What outlives a frame.
pub(crate) struct Pipeline {
    settings: Settings,
    /// Passes differ in size, so each keeps buffers that fit it.
    batches: Pool<Vec<Slot<Batch>>>,
    occluder_batches: Pool<Vec<Slot<Batch>>>,
    depth_maps: Pool<DepthMap>,
    hint: Hint,
}

/// A frame whose tasks have been spawned.
pub(crate) struct InFlight<'a> {
    /// Finishes when the frame has.
    pub done: TaskId,
    pub stripes: Vec<TaskId>,
    occluder_passes: Vec<Arc<Pass<'a>>>,
    last_pass: Arc<Pass<'a>>,
}

impl Pipeline {
    pub fn new(options: Options, workers: usize) -> Result<Self> {
        // A worker may hold one stripe while another still draws the end of its last.
        let stripes = 2 * workers;
        let settings = Settings {
            isa: options.simd.detect()?,
            workers,
            cached_tiles: options.tile_cache,
            culling: options.culling,
            span_capacity: options.span_memory / stripes / size_of::<SpanPack>(),
            spans: Pool::default(),
        };
        let (batches, occluder_batches, depth_maps) = Default::default();
        Ok(Self { settings, batches, occluder_batches, depth_maps, hint: Hint::default() })
    }

    /// Spawns a frame. `earlier_stripes` are those of a frame in flight on the same target.
    pub fn spawn<'a>(
        &mut self,
        spawner: &Spawner<'a>,
        list: Cow<'a, DrawList>,
        target: Arc<Target<'a>>,
        earlier_stripes: &[TaskId],
    ) -> InFlight<'a> {
        let size = target.layout.size;
        let scene = Arc::new(Scene::new(list, size, self.settings.clone()));
        let (mut occluder_passes, mut occluders, mut after) = (Vec::new(), None, None);
        if self.settings.culling && self.hint.advise(&scene.list, size) {
            for part in OCCLUDER_SIZES {
                let mut map = self.depth_maps.take();
                map.reset(size);
                let map = Arc::new(map);
                let goal = Goal::Occluders {
                    area: part * size[0] as f32 * size[1] as f32,
                    map: map.clone(),
                };
                let pass = Pass::new(
                    scene.clone(),
                    goal,
                    occluders.replace(map.clone()),
                    self.occluder_batches.take(),
                );
                let stripes = pass.spawn(spawner, after, &[]);
                let merge = spawner.task("MergeDepthMap", move |cx| Ok(map.merge(cx.spe())?));
                after = Some(merge.wait_for_all(stripes).spawn());
                occluder_passes.push(pass);
            }
        }
        let last_pass = Pass::new(scene, Goal::Everything(target), occluders, self.batches.take());
        let stripes = last_pass.spawn(spawner, after, earlier_stripes);
        let done =
            spawner.task("EndFrame", |_| Ok(())).wait_for_all(stripes.iter().copied()).spawn();
        InFlight { done, stripes, occluder_passes, last_pass }
    }

    /// Takes back the buffers of a frame that was drawn without error, and learns from it.
    pub fn retire(&mut self, frame: InFlight) {
        if !frame.occluder_passes.is_empty() {
            let passes = frame.occluder_passes.iter();
            let tally = Tally {
                hidden_triangles: frame.last_pass.total(|summary| summary.hidden_triangles),
                triangle_bands: passes
                    .map(|pass| pass.total(|summary| summary.triangle_bands))
                    .sum(),
            };
            let scene = &frame.last_pass.scene;
            self.hint.learn(&scene.list, scene.view.size, tally);
        }
    }
}
