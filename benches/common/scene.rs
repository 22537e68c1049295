//! A scene graph, and the views that it is drawn from.

use std::path::Path;

use anyhow::Result;
use cerium::prelude::*;

const BACKGROUND: [u8; 4] = [0x60, 0x80, 0xa8, 0xff];

pub struct Scene {
    pub graph: SceneGraph,
    /// In the file's order.
    pub roots: Vec<NodeId>,
    /// Frames take these in turn. At first they are the file's cameras.
    pub views: Vec<Camera>,
    pub look: Look,
    /// What takes the place of the graph's lights.
    pub lights: Option<Vec<Light>>,
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self> {
        let mut graph = SceneGraph::new();
        let roots = graph.spawn_all(&Library::load(path)?);
        let views = (0..).map_while(|index| graph.camera(index)).collect();
        let look = Look { background: BACKGROUND, ..Look::default() };
        Ok(Self { graph, roots, views, look, lights: None })
    }

    /// Walks the graph for the frame of this number.
    pub fn draw_list(&self, manager: &TaskManager, frame: usize) -> Result<DrawList> {
        let list = self.graph.draw_list(manager, self.views[frame % self.views.len()])?;
        let lights = self.lights.clone().unwrap_or(list.lights);
        Ok(DrawList { look: self.look.clone(), lights, ..list })
    }

    /// The list of every view, for work that is not timed.
    pub fn draw_lists(&self) -> Result<Vec<DrawList>> {
        let manager = TaskManager::new(Config { workers: 1, ..Config::default() })?;
        (0..self.views.len()).map(|view| self.draw_list(&manager, view)).collect()
    }
}
