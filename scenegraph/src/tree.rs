//! Who is whose child: an ordered tree, as links between the slots of flat arrays.
//!
//! Siblings form a doubly linked list, so a node moves in constant time, and a traversal needs
//! neither recursion nor a stack however deep the tree is.

use std::iter::successors;

use smallvec::SmallVec;

/// A handle to a node of one [`SceneGraph`](crate::SceneGraph). Once the node is removed the handle
/// is stale: it never comes to name another node. The default handle is always stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    slot: u32,
    generation: u32,
}

/// A node's index in each of a scene's arrays. Another node may have it later.
pub(crate) type Slot = usize;

/// Most subtrees and lineages are short enough to need no allocation.
pub(crate) type Slots = SmallVec<[Slot; 16]>;

/// The parent of the roots. It is nobody's child or sibling, so as such it means "none".
pub(crate) const WORLD: Slot = 0;

#[derive(Clone, Copy, Default)]
struct Links {
    parent: u32,
    /// Of a first child, this is the last one.
    previous: u32,
    next: u32,
    first_child: u32,
}

pub(crate) struct Tree {
    links: Vec<Links>,
    /// Odd while the slot holds a node.
    generations: Vec<u32>,
    free: Vec<u32>,
    count: usize,
}

impl Default for Tree {
    fn default() -> Self {
        Self { links: vec![Links::default()], generations: vec![0], free: Vec::new(), count: 0 }
    }
}

impl Tree {
    /// Makes a last child of `parent`, in a slot that is free or else just past the end.
    pub fn add(&mut self, parent: Slot) -> Slot {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.links.push(Links::default());
            self.generations.push(0);
            u32::try_from(self.links.len() - 1).expect("memory runs out before the slots do")
        }) as Slot;
        self.generations[slot] += 1;
        self.count += 1;
        self.links[slot] = Links::default();
        self.link(slot, parent, WORLD);
        slot
    }

    /// Moves `node`, with its descendants, to just after `sibling`, or else to the end of
    /// `parent`'s children.
    pub fn move_to(&mut self, node: Slot, parent: Slot, sibling: Option<Slot>) {
        self.unlink(node);
        self.link(node, parent, sibling.map_or(WORLD, |sibling| self.next(sibling)));
    }

    /// Frees the slots of a whole subtree, listed from its top.
    pub fn remove(&mut self, subtree: &[Slot]) {
        self.unlink(subtree[0]);
        self.count -= subtree.len();
        for &slot in subtree.iter().rev() {
            self.generations[slot] = self.generations[slot].wrapping_add(1);
            // A slot that has used up its generations is retired.
            if self.generations[slot] != 0 {
                self.free.push(slot as u32);
            }
        }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The slot of a node that has not been removed.
    #[inline]
    pub fn slot(&self, id: NodeId) -> Option<Slot> {
        let slot = id.slot as Slot;
        (slot != WORLD && self.generations.get(slot) == Some(&id.generation)).then_some(slot)
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> NodeId {
        NodeId { slot: slot as u32, generation: self.generations[slot] }
    }

    #[inline]
    pub fn parent(&self, node: Slot) -> Slot {
        self.links[node].parent as Slot
    }

    #[inline]
    pub fn next(&self, node: Slot) -> Slot {
        self.links[node].next as Slot
    }

    #[inline]
    pub fn first_child(&self, node: Slot) -> Slot {
        self.links[node].first_child as Slot
    }

    pub fn children(&self, parent: Slot) -> impl Iterator<Item = Slot> {
        successors(some(self.first_child(parent)), |&child| some(self.next(child)))
    }

    /// `node`, its parent, and so on up to a root.
    pub fn lineage(&self, node: Slot) -> impl Iterator<Item = Slot> {
        successors(some(node), |&node| some(self.parent(node)))
    }

    /// `top` and its descendants, each before its children.
    pub fn subtree(&self, top: Slot) -> impl Iterator<Item = Slot> {
        successors(Some(top), move |&node| {
            some(self.first_child(node)).or_else(|| {
                let mut below_top = self.lineage(node).take_while(|&ancestor| ancestor != top);
                below_top.find_map(|ancestor| some(self.next(ancestor)))
            })
        })
    }

    /// Whether `node` is `top` or descends from it.
    pub fn is_within(&self, node: Slot, top: Slot) -> bool {
        // A path down from `top` is no longer than its subtree is large, so the climb may stop when
        // the subtree runs out. Building a long chain from either end then takes linear time.
        self.lineage(node).zip(self.subtree(top)).any(|(ancestor, _)| ancestor == top)
    }

    /// Puts `node` among `parent`'s children, before `next` or else at the end.
    fn link(&mut self, node: Slot, parent: Slot, next: Slot) {
        let first = self.first_child(parent);
        let follower = some(next).or(some(first)).unwrap_or(node);
        let previous = std::mem::replace(&mut self.links[follower].previous, node as u32);
        if next == first {
            self.links[parent].first_child = node as u32;
        } else {
            self.links[previous as Slot].next = node as u32;
        }
        let previous = if follower == node { node as u32 } else { previous };
        let links = &mut self.links[node];
        *links = Links { parent: parent as u32, previous, next: next as u32, ..*links };
    }

    fn unlink(&mut self, node: Slot) {
        let Links { parent, previous, next, .. } = self.links[node];
        let first = self.first_child(parent as Slot);
        if node == first {
            self.links[parent as Slot].first_child = next;
        } else {
            self.links[previous as Slot].next = next;
        }
        self.links[some(next as Slot).unwrap_or(first)].previous = previous;
    }
}

#[inline]
fn some(slot: Slot) -> Option<Slot> {
    (slot != WORLD).then_some(slot)
}
