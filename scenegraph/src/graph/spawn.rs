//! Making nodes: copies of a library's originals, or a program's own.

use std::ops::Range;

use cerium_rendering::Light;

use super::{SceneGraph, Source};
use crate::model::Original;
use crate::screen::Graphic;
use crate::tree::{Slot, Slots, WORLD};
use crate::{Id, Library, Node, NodeId, Result, Shape, Sprite, Text};

impl SceneGraph {
    /// Adds a copy of an original, with its descendants, as a root that stands where the original
    /// does in its file. The copy shares the original's meshes and textures.
    pub fn spawn<'a>(&mut self, library: &Library, id: impl Into<Id<'a>>) -> Result<NodeId> {
        Ok(self.spawn_index(WORLD, library, library.find(id.into())?))
    }

    /// As [`Self::spawn`], but as the last child of `parent`.
    pub fn spawn_in<'a>(
        &mut self,
        parent: NodeId,
        library: &Library,
        id: impl Into<Id<'a>>,
    ) -> Result<NodeId> {
        Ok(self.spawn_index(self.slot(parent)?, library, library.find(id.into())?))
    }

    /// Adds a copy of the library's whole scene, and returns its roots.
    pub fn spawn_all(&mut self, library: &Library) -> Vec<NodeId> {
        let copies = self.copy(WORLD, library, 0..library.originals().len());
        let roots = copies.into_iter().filter(|&copy| self.tree.parent(copy) == WORLD);
        roots.map(|root| self.tree.id(root)).collect()
    }

    /// Adds a copy of the library's whole scene under one new root. No animation moves that root,
    /// so it is the node to place or turn the model by.
    pub fn spawn_model(&mut self, library: &Library) -> NodeId {
        let root = self.add(WORLD, Node::EMPTY);
        self.copy(root, library, 0..library.originals().len());
        self.tree.id(root)
    }

    /// Adds a root that shows nothing: a group, a pivot, or a home for a behaviour.
    pub fn add_empty(&mut self) -> NodeId {
        self.add_root(|_| {})
    }

    /// Adds a root that shows `shape`.
    pub fn add_shape(&mut self, shape: &Shape) -> NodeId {
        let shape = self.shapes.enter(shape.clone(), None);
        self.add_root(|node| node.shape = shape)
    }

    /// Adds a root that carries `light`. A scene with no light at all gets [`Light::default_rig`].
    pub fn add_light(&mut self, light: Light) -> NodeId {
        self.add_root(|node| _ = node.set_light(light))
    }

    /// Adds a root that shows `text` on the screen. Its x and y lead right and down from the text's
    /// anchor, and a greater z is in front.
    pub fn add_text(&mut self, text: Text) -> NodeId {
        self.add_root(|node| node.set_graphic(Graphic::Text(text)))
    }

    /// Adds a root that shows `sprite` on the screen, placed as [text](Self::add_text) is.
    pub fn add_sprite(&mut self, sprite: Sprite) -> NodeId {
        self.add_root(|node| node.set_graphic(Graphic::Sprite(sprite)))
    }

    pub(crate) fn spawn_index(&mut self, parent: Slot, library: &Library, index: usize) -> NodeId {
        let top = self.copy(parent, library, library.subtree(index))[0];
        self.nodes[top].transform = library.world_transform(index);
        self.tree.id(top)
    }

    pub(super) fn add_root(&mut self, set_up: impl FnOnce(&mut Node)) -> NodeId {
        let mut node = Node::EMPTY;
        set_up(&mut node);
        let slot = self.add(WORLD, node);
        self.tree.id(slot)
    }

    fn add(&mut self, parent: Slot, node: Node) -> Slot {
        let slot = self.tree.add(parent);
        if slot == self.nodes.len() {
            self.nodes.push(Node::EMPTY);
            self.sources.push(None);
        }
        if node.projection().is_some() {
            self.cameras.push(self.tree.id(slot));
        }
        self.last_number = self.last_number.checked_add(1).unwrap_or(1);
        *self.edit(slot) = Node { number: self.last_number, has_jumped: true, ..node };
        slot
    }

    /// Copies a run of originals. Those whose parents are not in it become children of `parent`.
    fn copy(&mut self, parent: Slot, library: &Library, run: Range<usize>) -> Slots {
        let mut slots = Slots::with_capacity(run.len());
        for index in run.clone() {
            let original = &library.model().originals[index];
            let above = original.parent.and_then(|above| above.checked_sub(run.start));
            let node = self.node_like(original);
            let slot = self.add(above.map_or(parent, |above| slots[above]), node);
            self.sources[slot] =
                Some(Source { library: library.clone(), original: index as u32, puppet: None });
            slots.push(slot);
        }
        self.add_puppet(library, run, &slots);
        slots
    }

    fn node_like(&mut self, Original { transform, content, .. }: &Original) -> Node {
        let mut node = Node { transform: *transform, ..Node::EMPTY };
        if let Some(parts) = &content.shape {
            node.shape = self.shapes.enter(Shape::of(parts.clone()), None);
        }
        if content.instances.is_some() || content.camera.is_some() || content.light.is_some() {
            let extras = node.extras_mut();
            extras.instances = content.instances.clone();
            extras.camera = content.camera.map(Box::new);
            extras.light = content.light.map(Box::new);
        }
        node
    }
}
