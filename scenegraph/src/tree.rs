//! Who is whose child: an ordered forest, as links between generational handles.
//!
//! Siblings form a doubly linked list, so a node moves in constant time, and a traversal needs
//! neither recursion nor a stack however deep the tree is.

use std::iter::successors;

use slotmap::SecondaryMap;

slotmap::new_key_type! {
    /// A handle to a node of one [`SceneGraph`](crate::SceneGraph). Once the node is removed the
    /// handle is stale: it never comes to name another node.
    pub struct NodeId;
}

/// The ends of a list of siblings.
#[derive(Clone, Copy, Default)]
struct Siblings {
    first: Option<NodeId>,
    last: Option<NodeId>,
}

#[derive(Clone, Copy, Default)]
struct Links {
    parent: Option<NodeId>,
    previous: Option<NodeId>,
    next: Option<NodeId>,
    children: Siblings,
}

#[derive(Default)]
pub(crate) struct Tree {
    links: SecondaryMap<NodeId, Links>,
    roots: Siblings,
}

impl Tree {
    /// Makes `node`, with its descendants, the last child of `parent`, or else the last root.
    pub fn attach(&mut self, node: NodeId, parent: Option<NodeId>) {
        let children = self.detach(node);
        let previous = self.children_mut(parent).last.replace(node);
        match previous {
            Some(previous) => self.links[previous].next = Some(node),
            None => self.children_mut(parent).first = Some(node),
        }
        self.links.insert(node, Links { parent, previous, next: None, children });
    }

    /// Forgets `node` and its descendants, and returns them.
    pub fn remove(&mut self, node: NodeId) -> Vec<NodeId> {
        let subtree: Vec<NodeId> = self.subtree(node).collect();
        self.detach(node);
        for &member in &subtree {
            self.links.remove(member);
        }
        subtree
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.links[node].parent
    }

    pub fn has_children(&self, node: NodeId) -> bool {
        self.links[node].children.first.is_some()
    }

    /// `node`, its parent, and so on up to a root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(node), |&node| self.parent(node))
    }

    /// Whether `node` is `top` or descends from it.
    pub fn is_within(&self, node: NodeId, top: NodeId) -> bool {
        // A path down from `top` is no longer than its subtree is large, so the climb may stop when
        // the subtree runs out. Building a long chain from either end then takes linear time.
        self.lineage(node).zip(self.subtree(top)).any(|(ancestor, _)| ancestor == top)
    }

    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        successors(self.roots.first, |&root| self.links[root].next)
    }

    /// Every node, each before its children.
    pub fn depth_first(&self) -> impl Iterator<Item = NodeId> {
        successors(self.roots.first, |&node| self.after(node, None))
    }

    fn subtree(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(top), move |&node| self.after(node, Some(top)))
    }

    /// The node that follows `node` in depth-first order, without leaving the subtree of `top`.
    fn after(&self, node: NodeId, top: Option<NodeId>) -> Option<NodeId> {
        self.links[node].children.first.or_else(|| {
            self.lineage(node)
                .take_while(|&ancestor| Some(ancestor) != top)
                .find_map(|ancestor| self.links[ancestor].next)
        })
    }

    /// Takes `node` out of its list of siblings, if it is in one, and returns its own children.
    fn detach(&mut self, node: NodeId) -> Siblings {
        let Some(Links { parent, previous, next, children }) = self.links.remove(node) else {
            return Siblings::default();
        };
        match previous {
            Some(previous) => self.links[previous].next = next,
            None => self.children_mut(parent).first = next,
        }
        match next {
            Some(next) => self.links[next].previous = previous,
            None => self.children_mut(parent).last = previous,
        }
        children
    }

    fn children_mut(&mut self, parent: Option<NodeId>) -> &mut Siblings {
        match parent {
            Some(parent) => &mut self.links[parent].children,
            None => &mut self.roots,
        }
    }
}
