//! The nodes that are cameras, and the one that the game is seen through.

use cerium_rendering::{Bounds, Camera, Projection};

use super::SceneGraph;
use crate::{Error, NodeId, Result, framing, lens};

impl SceneGraph {
    /// Adds a root that is a camera, and makes it the active one if there is none. It looks down
    /// its own -Z, with +Y up.
    pub fn add_camera(&mut self, projection: Projection) -> NodeId {
        let camera = self.add_root(|node| node.extras_mut().camera = Some(Box::new(projection)));
        self.active_camera = self.active_camera().unwrap_or(camera);
        camera
    }

    /// The camera that the scene is seen through. Without one it is framed automatically, as it
    /// stood when it first had something to show.
    pub fn active_camera(&self) -> Option<NodeId> {
        self.contains(self.active_camera).then_some(self.active_camera)
    }

    /// Chooses the camera that the scene is seen through.
    pub fn set_active_camera(&mut self, camera: NodeId) -> Result<()> {
        self.get(camera)?.projection().ok_or(Error::NotACamera)?;
        self.active_camera = camera;
        Ok(())
    }

    /// The nodes that are cameras, in the order of their making. A file's are in depth-first order.
    pub fn cameras(&self) -> &[NodeId] {
        &self.cameras
    }

    /// The view from one of the [cameras](Self::cameras), where it now stands.
    pub fn camera(&self, index: usize) -> Option<Camera> {
        self.view_from(*self.cameras.get(index)?, 1.0)
    }

    /// The name of one of the [cameras](Self::cameras): its node's, or else its own.
    pub fn camera_name(&self, index: usize) -> Option<&str> {
        let original = self.original(*self.cameras.get(index)?)?;
        original.name.as_deref().or(original.content.camera_name.as_deref())
    }

    /// Notes what a scene without a camera must keep in view. A step calls this before anything
    /// moves, so that the view does not depend on which step is the first to be drawn.
    pub(crate) fn note_first_bounds(&mut self) {
        if self.first_bounds.is_none() && self.active_camera().is_none() && !self.shapes.is_empty()
        {
            self.first_bounds = framing::rough_bounds(&self.placed_meshes());
        }
    }

    /// The active camera, or the automatic one.
    pub(crate) fn present_camera(&mut self, aspect_ratio: f32, fraction: f32) -> Camera {
        if let Some(active) = self.view_from(self.active_camera, fraction) {
            return lens::zoomed_out(active, self.zoom_out(aspect_ratio));
        }
        self.note_first_bounds();
        let Bounds { min, max } = self.first_bounds.unwrap_or_default();
        framing::overview(min.midpoint(max), min.distance(max) / 2.0, aspect_ratio)
    }

    /// How many times too narrow a frame is, and at least 1.
    pub(crate) fn zoom_out(&self, aspect_ratio: f32) -> f32 {
        (self.min_aspect_ratio / aspect_ratio).max(1.0)
    }

    fn view_from(&self, camera: NodeId, fraction: f32) -> Option<Camera> {
        let slot = self.tree.slot(camera)?;
        let projection = *self.nodes[slot].projection()?;
        Some(Camera { pose: self.inherited(slot, fraction), projection })
    }
}
