//! Changing the tree, and what its nodes show.

use std::sync::Arc;

use cerium_rendering::Material;
use cerium_rendering::glam::Affine3A;

use super::{SceneGraph, exclusive};
use crate::shape::ShapeKey;
use crate::tree::{Slot, Slots, WORLD};
use crate::{Error, Node, NodeId, Result, Shape};

impl SceneGraph {
    /// Makes `child` the last child of `parent`. It keeps its transform, now relative to `parent`.
    pub fn add_child(&mut self, parent: NodeId, child: NodeId) -> Result<()> {
        self.move_node(self.slot(child)?, self.slot(parent)?, None)
    }

    /// Puts `sibling` just after `node`, under the same parent. It keeps its transform.
    pub fn add_sibling(&mut self, node: NodeId, sibling: NodeId) -> Result<()> {
        let (node, sibling) = (self.slot(node)?, self.slot(sibling)?);
        if node == sibling {
            return Ok(());
        }
        self.move_node(sibling, self.tree.parent(node), Some(node))
    }

    /// Makes `node` the last child of `parent`, or with `None` a root, and changes its transform so
    /// that it stays where it is in the world.
    pub fn reparent(&mut self, node: NodeId, parent: impl Into<Option<NodeId>>) -> Result<()> {
        let slot = self.slot(node)?;
        let parent = parent.into().map_or(Ok(WORLD), |parent| self.slot(parent))?;
        let local = self.inherited(parent, 1.0).inverse() * self.inherited(slot, 1.0);
        self.move_node(slot, parent, None)?;
        // No transform undoes a parent that is scaled to nothing.
        if local.is_finite() {
            self.nodes[slot].transform = local;
        }
        Ok(())
    }

    /// Removes a node and its descendants. Removing it again does nothing.
    pub fn remove(&mut self, node: NodeId) {
        let Some(top) = self.tree.slot(node) else { return };
        let subtree: Slots = self.tree.subtree(top).collect();
        if subtree.iter().any(|&slot| exclusive(&mut self.behaviors).has_behaviors(slot)) {
            self.flatten(&subtree);
        }
        let mut has_camera = false;
        for &slot in &subtree {
            let node = std::mem::replace(&mut self.nodes[slot], Node::EMPTY);
            has_camera |= node.projection().is_some();
            self.shapes.leave(node.shape);
            if let Some(puppet) = self.sources[slot].take().and_then(|source| source.puppet) {
                self.leave_puppet(puppet as usize);
            }
            exclusive(&mut self.route).forget(slot);
            exclusive(&mut self.behaviors).dismiss(slot, self.tree.id(slot), node);
        }
        self.tree.remove(&subtree);
        if has_camera {
            self.cameras.retain(|&camera| self.tree.slot(camera).is_some());
        }
    }

    /// Gives a node another shape. A shape that no node has any longer is let go.
    pub fn set_shape(&mut self, node: NodeId, shape: &Shape) -> Result<()> {
        self.reshape(self.slot(node)?, shape.clone());
        Ok(())
    }

    /// Draws a node and its descendants in `material`, or with `None` in their shapes' own again.
    pub fn set_material(
        &mut self,
        node: NodeId,
        material: impl Into<Option<Arc<Material>>>,
    ) -> Result<()> {
        let coat = material.into();
        for slot in self.tree.subtree(self.slot(node)?).collect::<Slots>() {
            let key = self.nodes[slot].shape;
            if key != ShapeKey::NONE {
                self.show(slot, self.shapes.get(key).shape.clone(), coat.clone());
            }
        }
        Ok(())
    }

    pub(crate) fn reshape(&mut self, slot: Slot, shape: Shape) {
        self.show(slot, shape, self.shapes.get(self.nodes[slot].shape).coat.clone());
    }

    fn show(&mut self, slot: Slot, shape: Shape, coat: Option<Arc<Material>>) {
        let old = std::mem::replace(&mut self.nodes[slot].shape, self.shapes.enter(shape, coat));
        self.shapes.leave(old);
    }

    fn move_node(&mut self, node: Slot, parent: Slot, after: Option<Slot>) -> Result<()> {
        if self.tree.is_within(parent, node) {
            return Err(Error::Cycle);
        }
        self.tree.move_to(node, parent, after);
        exclusive(&mut self.route).ancestry_changed();
        self.edit(node).has_jumped = true;
        Ok(())
    }

    /// Gives the nodes of a departing subtree their world transforms, for their stop hooks.
    fn flatten(&mut self, subtree: &[Slot]) {
        self.nodes[subtree[0]].transform = self.inherited(subtree[0], 1.0);
        for &slot in &subtree[1..] {
            let above: Affine3A = self.nodes[self.tree.parent(slot)].transform;
            self.nodes[slot].transform = above * self.nodes[slot].transform;
        }
    }
}
