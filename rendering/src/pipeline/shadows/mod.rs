//! Shadow maps: each is one more pass of the three tasks, which keeps only depth.
//!
//! A sun has [`cascades`], a spot one map, and a point light the six faces of a cube. Shading treats
//! them all alike: a point is looked up in the first of its light's maps that holds it.

mod cascades;
mod extent;
mod lamps;
mod overlap;

use std::sync::Arc;

use cerium_taskmanager::TaskManager;
use extent::Extent;

use super::{
    Raster, View,
    pool::{Pool, Pooled},
};
use crate::{
    Camera, DrawList, Frame, LightKind, Outputs, Result,
    frame::{Layer, Target},
    shading::ShadowRecord,
};

/// A larger frame gets no larger maps.
const MOST_PIXELS: f32 = 16e6;

/// A square of depths, in rows.
#[derive(Default)]
pub(crate) struct ShadowMap(Option<Target<'static>>);

impl ShadowMap {
    fn has_side(&self, side: u32) -> bool {
        self.0.as_ref().is_some_and(|target| target.layout.size[0] == side)
    }

    fn reset(&mut self, side: u32) -> Result<()> {
        let fits = self.has_side(side);
        match &mut self.0 {
            Some(target) if fits => target.unseal(),
            other => {
                let frame =
                    Frame::with_outputs(side, side, Outputs { depth: true, ..Outputs::default() });
                *other = Some(Target::new(frame?));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn target(&self) -> &Target<'static> {
        self.0.as_ref().expect("a map is reset before it is used")
    }

    /// The bits of the depths, once they are all drawn.
    #[inline]
    pub fn texels(&self) -> &[u32] {
        bytemuck::cast_slice(self.target().seal(Layer::Depth))
    }
}

/// A map, and the view to draw it from.
pub(crate) type ShadowPass = (View, Arc<Pooled<ShadowMap>>);

/// All of a frame's maps.
#[derive(Default)]
pub(crate) struct ShadowMaps {
    pub maps: Vec<Arc<Pooled<ShadowMap>>>,
    /// One for each map.
    records: Vec<ShadowRecord>,
    /// Where each light's maps start and end.
    lights: Vec<[u32; 2]>,
}

/// What one shadow map sees. See [`DrawList::shadow_views`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShadowView {
    /// The light's place in the list.
    pub light: usize,
    /// The camera that the map is drawn from.
    pub camera: Camera,
    /// The map's width and height, in texels.
    pub side: u32,
}

impl DrawList {
    /// The maps that shadows take in a frame of this size, light by light. They tell what shadows
    /// cost and how sharp they are. How they are fitted may change from version to version.
    #[doc(hidden)]
    pub fn shadow_views(&self, size: [u32; 2]) -> Vec<ShadowView> {
        let view = View::new(&self.camera, Raster::plain(size));
        let chunks = self.chunks.iter().map(|chunk| Extent::of_chunk(&self.parts, chunk, &view));
        self.fit_shadows(&view, chunks)
    }

    fn fit_shadows(
        &self,
        view: &View,
        chunks: impl IntoIterator<Item = Extent>,
    ) -> Vec<ShadowView> {
        let Some(extent) = Extent::of_frame(chunks, view) else { return Vec::new() };
        let size = view.raster.size;
        let casting = self.lights.iter().enumerate();
        let casting = casting.filter(|(_, light)| light.shadows && extent.may_be_lit(light, view));
        let casting: Vec<_> = casting.take(Self::MAX_SHADOWED_LIGHTS).collect();
        // Many lights share the texels that a few would have.
        let count = casting.len() as f32;
        let texels = (size[0] as f32 * size[1] as f32 / count.sqrt()).min(MOST_PIXELS / count);

        let mut views = Vec::new();
        for (index, light) in casting {
            let (cameras, side) = match light.kind {
                LightKind::Directional { direction } => {
                    cascades::fit(direction, &extent, view, texels)
                }
                kind => lamps::fit(kind, &extent, texels),
            };
            let valid = cameras.into_iter().filter(|camera| camera.validate().is_ok());
            views.extend(valid.map(|camera| ShadowView { light: index, camera, side }));
        }
        views
    }
}

impl ShadowMaps {
    /// Chooses the maps for a frame of this size.
    pub fn plan(
        manager: &TaskManager,
        list: &DrawList,
        size: [u32; 2],
        pool: &Pool<ShadowMap>,
    ) -> Result<(Self, Vec<ShadowPass>)> {
        let (mut plan, mut passes) = (Self::default(), Vec::new());
        let view = View::new(&list.camera, Raster::plain(size));
        for ShadowView { light, camera, side } in
            list.fit_shadows(&view, measure(manager, list, &view)?)
        {
            let next = plan.maps.len() as u32;
            plan.lights.resize(light + 1, [next; 2]);
            plan.lights[light][1] = next + 1;
            passes.push(plan.add(&camera, side, &view, pool)?);
        }
        Ok((plan, passes))
    }

    fn add(
        &mut self,
        camera: &Camera,
        side: u32,
        frame: &View,
        pool: &Pool<ShadowMap>,
    ) -> Result<ShadowPass> {
        let (view, mut map) = (
            View::new(camera, Raster::plain([side; 2])),
            pool.take_fitting(|map| map.has_side(side)),
        );
        map.reset(side)?;
        let map = Arc::new(map);
        self.records.push(ShadowRecord::new(&view, frame.eye));
        self.maps.push(map.clone());
        Ok((view, map))
    }

    pub fn is_empty(&self) -> bool {
        self.maps.is_empty()
    }

    #[inline]
    pub fn records(&self) -> &[ShadowRecord] {
        &self.records
    }

    pub fn of_light(&self, index: usize) -> [u32; 2] {
        self.lights.get(index).copied().unwrap_or_default()
    }
}

/// Each chunk's extent.
fn measure(manager: &TaskManager, list: &DrawList, view: &View) -> Result<Vec<Extent>> {
    const OBJECTS_WORTH_TASKS: u64 = 1024;
    let of_chunk = |chunk| Extent::of_chunk(&list.parts, chunk, view);
    if list.object_count() < OBJECTS_WORTH_TASKS {
        return Ok(list.chunks.iter().map(of_chunk).collect());
    }
    let mut extents = vec![Extent::NOTHING; list.chunks.len()];
    manager.scope(|spawner| {
        let chunks = list.chunks.iter().zip(&mut extents);
        let tasks = spawner.array("MeasureObjects", chunks, move |_, (chunk, extent)| {
            *extent = of_chunk(chunk);
            Ok(())
        });
        tasks.spawn();
    })?;
    Ok(extents)
}

/// The side of a map with about this many texels. Small maps cost next to nothing, so get more.
fn side_for(texels: f32) -> u32 {
    let side = texels.sqrt();
    (side.max((side * 768.0).sqrt()) as u32).clamp(128, 4096).next_multiple_of(64)
}

/// What a map's width is multiplied by, so that all it should hold lies within its margin.
fn with_margin(side: u32) -> f32 {
    side as f32 / (side - 2 * (ShadowRecord::MARGIN + 2)) as f32
}
