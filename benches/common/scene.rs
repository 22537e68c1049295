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
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self> {
        let mut graph = SceneGraph::new();
        let roots = graph.spawn_all(&Library::load(path)?);
        let views = (0..).map_while(|index| graph.camera(index)).collect();
        Ok(Self { graph, roots, views })
    }

    /// Walks the graph for the frame of this number.
    pub fn draw_list(&self, manager: &TaskManager, frame: usize) -> Result<DrawList> {
        let list = self.graph.draw_list(manager, self.views[frame % self.views.len()])?;
        Ok(DrawList { look: Look { background: BACKGROUND, ..Look::default() }, ..list })
    }
}
