//! A model, loaded, lit and ready for its frames. `render` and `bench` both draw from here, so they
//! cannot differ.

mod camera_options;
mod choice;
mod rig;
mod timeline;

use std::ops::{Range, RangeInclusive};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use cerium::options::{Machine, Size};
use cerium::prelude::*;
use cerium::rendering::{Outputs, Shading};
use clap::Args;

use crate::lighting::Lighting;
use crate::look::{LookOptions, Quality};
use crate::messages;
use crate::model::{Model, ModelOptions};
use camera_options::CameraOptions;
use rig::Rig;
use timeline::{TimeOptions, Timeline};

/// Textures keep this many texels a side even for a thumbnail, or an atlas's swatches would bleed.
const LEAST_TEXTURE_SIDE: u32 = 1024;
/// The near distances whose squares fit in 32-bit floats, with room for the model's far side.
const DRAWN_SIZES: RangeInclusive<f32> = 1e-19..=1e18;

#[derive(Args)]
pub struct StageOptions {
    #[command(flatten)]
    camera: CameraOptions,
    #[command(flatten)]
    pub time: TimeOptions,
    #[command(flatten)]
    pub look: LookOptions,
    #[command(flatten)]
    pub model: ModelOptions,
}

impl StageOptions {
    pub fn is_sequence(&self) -> bool {
        self.time.is_sequence(self.camera.moves())
    }
}

/// How to stage any model: the options, with all that follows from them alone.
pub struct Direction<'a> {
    pub options: &'a StageOptions,
    pub look: Look,
    /// Of the whole picture.
    pub size: Size,
    is_sheet: bool,
}

impl<'a> Direction<'a> {
    pub fn new(options: &'a StageOptions, size: Size, quality: Quality) -> Result<Self> {
        Ok(Self { options, look: options.look.look(quality)?, size, is_sheet: false })
    }

    /// Parts the picture among four views.
    pub fn ask_for_sheet(&mut self) -> Result<()> {
        ensure!(
            self.size.width > 1 && self.size.height > 1,
            "--views needs a size of at least 2x2"
        );
        self.is_sheet = true;
        Ok(())
    }

    /// What to load, so that nothing is built that the picture does not use.
    fn needs(&self) -> LoadOptions<'static> {
        let StageOptions { camera, time, model, .. } = self.options;
        // With the whole model in view, a texture rarely has room for more texels than this.
        let finest = 2 * self.size.width.max(self.size.height).next_power_of_two();
        let is_whole = camera.shows_whole_model() && model.tapestry.is_none();
        LoadOptions {
            pbr_maps: self.look.shading == Shading::Pbr,
            animations: time.poses(camera.moves()),
            texture_side: if is_whole { finest.max(LEAST_TEXTURE_SIDE) } else { u32::MAX },
            ..LoadOptions::default()
        }
    }

    /// The size of each view, in reading order.
    fn view_sizes(&self) -> Vec<Size> {
        if !self.is_sheet {
            return vec![self.size];
        }
        let halves = |side: u32| [side.div_ceil(2), side / 2];
        let row = |height| halves(self.size.width).map(|width| Size { width, height });
        halves(self.size.height).map(row).concat()
    }
}

/// The workers, and a renderer on them.
pub struct Crew {
    pub manager: Rc<TaskManager>,
    pub renderer: Renderer,
}

impl Crew {
    pub fn start(machine: &Machine, workers: usize) -> Result<Self> {
        let (manager, renderer) = machine.start(workers)?;
        Ok(Self { manager, renderer })
    }

    pub fn workers(&self) -> usize {
        self.manager.workers()
    }
}

pub struct Stage<'a> {
    pub model: Model,
    path: &'a Path,
    direction: &'a Direction<'a>,
    timeline: Timeline,
    rig: Rig,
    lighting: Lighting,
}

impl<'a> Stage<'a> {
    pub fn load(path: &'a Path, direction: &'a Direction, crew: &Crew) -> Result<Self> {
        let model = Model::load(path, &direction.options.model, direction.needs())?;
        if direction.look.wireframe {
            model.prepare_for_wireframe();
        }
        Self::set_up(model, path, direction, crew).with_context(|| path.display().to_string())
    }

    fn set_up(
        mut model: Model,
        path: &'a Path,
        direction: &'a Direction,
        crew: &Crew,
    ) -> Result<Self> {
        let StageOptions { camera, time, look, .. } = direction.options;
        let (file_to_world, scene) = (model.file_to_world(), &mut model.scene);
        let names: Vec<_> =
            (0..scene.cameras().len()).map(|index| scene.camera_name(index)).collect();
        let own =
            camera.camera.as_ref().map(|it| choice::resolve(it, &names, "camera")).transpose()?;
        let moves = own.as_ref().map(Range::len).or(camera.turntable.map(|frames| frames as usize));
        let timeline = Timeline::new(time, &model.library, moves.filter(|_| camera.moves()))?;

        scene.look = direction.look.clone();
        timeline.pose(scene, &crew.manager, 0)?;
        let lighting = Lighting::new(look.lights, scene, &crew.manager)?;
        let poses =
            |visit: &mut dyn FnMut(&SceneGraph)| timeline.survey(scene, &crew.manager, visit);
        let size = direction.view_sizes()[0];
        let rig = match own {
            Some(indices) => Rig::Own(indices),
            None if camera.is_placed() => Rig::placed(camera, file_to_world, poses)?,
            None if direction.is_sheet => Rig::sheet(camera, size, poses)?,
            None => Rig::framed(camera, size, poses)?,
        };
        // A near plane that we have placed is about the model's size away.
        let [near, _] = rig.camera(scene, 0, 0).projection.depth_range();
        if !matches!(rig, Rig::Own(_)) && !DRAWN_SIZES.contains(&near) {
            let fault = if near > 1.0 { "large" } else { "small" };
            let warning = format!("it is too {fault} for 32-bit floats, and may be drawn wrongly");
            messages::warning(path, &warning);
        }
        Ok(Self { model, path, direction, timeline, rig, lighting })
    }

    pub fn frame_count(&self) -> usize {
        self.timeline.frames
    }

    /// A frame for each view.
    pub fn new_frames(&self, outputs: Outputs) -> Result<Vec<Frame<'static>>> {
        let frame = |size: Size| Ok(Frame::with_outputs(size.width, size.height, outputs)?);
        self.direction.view_sizes().into_iter().map(frame).collect()
    }

    /// Poses and walks the scene for one view of the frame of this number. The sequence repeats.
    pub fn draw_list(&mut self, crew: &Crew, number: usize, view: usize) -> Result<DrawList> {
        let number = number % self.frame_count();
        if self.timeline.moves() && view == 0 {
            self.timeline.pose(&mut self.model.scene, &crew.manager, number)?;
        }
        let camera = self.rig.camera(&self.model.scene, number, view);
        let mut list = self.model.scene.draw_list(&crew.manager, camera)?;
        self.lighting.apply(&mut list);
        Ok(list)
    }

    /// Draws each view of the frame of this number.
    pub fn draw(&mut self, crew: &mut Crew, number: usize, views: &mut [Frame]) -> Result<()> {
        for (view, frame) in views.iter_mut().enumerate() {
            self.draw_list(crew, number, view)
                .and_then(|list| Ok(crew.renderer.draw(&list, frame)?))
                .with_context(|| self.path.display().to_string())?;
        }
        Ok(())
    }

    /// Warns once of all the frames of these numbers.
    pub fn warn_of_blank(&self, numbers: &[usize]) {
        let what = match (numbers, self.frame_count()) {
            ([], _) => return,
            (_, 1) => "the picture is blank".to_owned(),
            ([first, ..], all) => {
                format!("{} of {all} frames are blank, from frame {first}", numbers.len())
            }
        };
        let why = "no surface faces the camera, or none stands out from the background";
        messages::warning(self.path, &format!("{what}: {why}"));
    }
}

/// Whether the frame's colours are all background.
pub fn is_blank(frame: &Frame, look: &Look) -> bool {
    frame.pixels().as_chunks().0.iter().all(|pixel| *pixel == look.background)
}
