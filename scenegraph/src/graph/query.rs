//! Finding nodes, and where they are. A removed node has no relatives, name or shape.

use std::any::Any;

use cerium_rendering::glam::{Affine3A, Vec3};

use super::SceneGraph;
use crate::error::nearest;
use crate::model::Original;
use crate::tree::{Slot, Slots, WORLD};
use crate::{Error, Id, Library, NodeId, Result, Shape};

impl SceneGraph {
    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.tree.count()
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.slots().map(|slot| self.tree.id(slot))
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        self.tree.children(WORLD).map(|slot| self.tree.id(slot))
    }

    /// A node's parent.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.tree.lineage(self.tree.slot(node)?).nth(1).map(|slot| self.tree.id(slot))
    }

    /// A node's children, in order.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let slots = self.tree.slot(node).into_iter().flat_map(|slot| self.tree.children(slot));
        slots.map(|slot| self.tree.id(slot))
    }

    /// A node and its descendants, each before its children.
    pub fn subtree(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        let slots = self.tree.slot(top).into_iter().flat_map(|slot| self.tree.subtree(slot));
        slots.map(|slot| self.tree.id(slot))
    }

    /// The node in the subtree of `top` that is a copy of an original of this name, such as
    /// one part of a boss.
    pub fn find<'a>(&self, top: NodeId, id: impl Into<Id<'a>>) -> Result<NodeId> {
        self.slot(top)?;
        let id = id.into();
        let names = || self.subtree(top).filter_map(|node| Some((node, self.name(node)?)));
        let found = names().filter(|(_, name)| *name == id.name).nth(id.namesake);
        found.map(|(node, _)| node).ok_or_else(|| Error::UnknownName {
            name: id.to_string(),
            near: nearest(id.name, names().map(|(_, name)| name)),
        })
    }

    /// The copies of one original. It takes a look at every node.
    pub fn copies<'a>(
        &self,
        library: &Library,
        id: impl Into<Id<'a>>,
    ) -> Result<impl Iterator<Item = NodeId>> {
        let index = library.find(id.into())? as u32;
        let is_copy = move |&slot: &Slot| {
            self.sources[slot]
                .as_ref()
                .is_some_and(|it| it.original == index && it.library.is(library))
        };
        Ok(self.slots().filter(is_copy).map(|slot| self.tree.id(slot)))
    }

    /// The nodes that [carry](crate::Node::set_data) a `T`. It takes a look at every node.
    pub fn with_data<T: Any>(&self) -> impl Iterator<Item = (NodeId, &T)> {
        self.slots().filter_map(|slot| Some((self.tree.id(slot), self.nodes[slot].data()?)))
    }

    /// The nodes whose colliders are in any of `groups`. It takes a look at every node.
    pub fn in_groups(&self, groups: u32) -> impl Iterator<Item = NodeId> {
        let is_in = move |&slot: &Slot| {
            self.nodes[slot].collider().is_some_and(|collider| collider.groups & groups != 0)
        };
        self.slots().filter(is_in).map(|slot| self.tree.id(slot))
    }

    /// The name of the original that a node is a copy of.
    pub fn name(&self, node: NodeId) -> Option<&str> {
        self.original(node)?.name.as_deref()
    }

    /// A node's shape, which may be empty.
    pub fn shape(&self, node: NodeId) -> Result<&Shape> {
        Ok(&self.shapes.get(self.get(node)?.shape).shape)
    }

    /// Whether any node carries a light, so that the default lights are not used.
    pub fn has_lights(&self) -> bool {
        self.nodes.iter().any(|node| node.light().is_some())
    }

    /// From a node's own coordinates to the world's.
    pub fn world_transform(&self, node: NodeId) -> Result<Affine3A> {
        Ok(self.inherited(self.slot(node)?, 1.0))
    }

    /// Where a node's pivot is in the world.
    pub fn world_position(&self, node: NodeId) -> Result<Vec3> {
        Ok(self.world_transform(node)?.translation.into())
    }

    /// A world transform at a fraction of the latest step. It multiplies from the root down, as the
    /// walk does, so that both give the same bits.
    pub(crate) fn inherited(&self, slot: Slot, fraction: f32) -> Affine3A {
        let lineage: Slots = self.tree.lineage(slot).collect();
        let locals = lineage.iter().rev().map(|&slot| self.local(slot, fraction));
        locals.reduce(|above, below| above * below).unwrap_or_default()
    }

    /// A node's own transform at a fraction of the latest step.
    #[inline]
    pub(crate) fn local(&self, slot: Slot, fraction: f32) -> Affine3A {
        let node = &self.nodes[slot];
        if fraction < 1.0 && !node.has_jumped {
            self.history.between(slot, &node.transform, fraction)
        } else {
            node.transform
        }
    }

    pub(super) fn original(&self, node: NodeId) -> Option<&Original> {
        let source = self.sources[self.tree.slot(node)?].as_ref()?;
        Some(&source.library.model().originals[source.original as usize])
    }

    fn slots(&self) -> impl Iterator<Item = Slot> {
        self.tree.subtree(WORLD).skip(1)
    }
}
