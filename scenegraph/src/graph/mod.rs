//! The scene: copies of originals, in a tree of inherited transforms.
//!
//! Nodes live in flat arrays that one generational handle indexes. The [`Node`] has an array to
//! itself, since it and the tree's links are all that a walk reads.

mod cameras;
mod edit;
mod query;
mod spawn;
mod state;

use std::any::Any;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::Mutex;

use cerium_rendering::{Bounds, Look};
use slab::Slab;

use crate::animation::Puppet;
use crate::screen::Screen;
use crate::shape::Shapes;
use crate::step::{Behaviors, Clock, History};
use crate::tree::{Slot, Tree};
use crate::walk::Route;
use crate::{Error, Input, Library, Node, NodeId, Random, Result};

/// A tree of nodes, each of which moves with its parent.
///
/// Axes and units are glTF's: right-handed, Y up, radians. Objects are drawn in depth-first order.
pub struct SceneGraph {
    /// How it is shaded.
    pub look: Look,
    /// What the player does in this step. A [step hook](Self::on_step) may change it, as an
    /// autopilot does.
    pub input: Input,
    /// Stops behaviours, actions, collisions, animations, scrolling and the clock. Step hooks go
    /// on, and so do the nodes that [ignore a pause](Node::ignores_pause).
    pub paused: bool,
    /// Random numbers for step hooks and commands. Those of behaviours derive from it, so another
    /// seed makes another game.
    pub random: Random,
    /// How many of the units that sprites and text are measured in make the frame's height: 720 at
    /// first. With `None` the unit is the pixel.
    pub screen_height: Option<f32>,
    /// The width-to-height ratio that the game is laid out for. In a narrower frame the active
    /// camera zooms out, and sprites and text shrink, so that the whole width stays in view.
    pub min_aspect_ratio: f32,

    pub(crate) tree: Tree,
    pub(crate) nodes: Vec<Node>,
    pub(crate) sources: Vec<Option<Source>>,
    pub(crate) shapes: Shapes,
    pub(crate) puppets: Slab<Puppet>,
    pub(crate) screen: Screen,
    pub(crate) clock: Clock,
    pub(crate) history: History,
    /// Never locked: the mutex only lets tasks share a scene whose behaviours are not `Sync`.
    pub(crate) behaviors: Mutex<Behaviors>,
    /// Every walk improves it, even one that only borrows the scene.
    pub(crate) route: Mutex<Route>,
    states: Vec<Box<dyn Any + Send + Sync>>,
    cameras: Vec<NodeId>,
    active_camera: NodeId,
    /// What a scene without a camera is to keep in view.
    first_bounds: Option<Bounds>,
    last_number: u32,
}

/// What a node is a copy of.
pub(crate) struct Source {
    pub library: Library,
    pub original: u32,
    /// The key of the puppet that it is a part of.
    pub puppet: Option<u32>,
}

impl Default for SceneGraph {
    fn default() -> Self {
        Self {
            look: Look::default(),
            input: Input::default(),
            paused: false,
            random: Random::default(),
            screen_height: Some(720.0),
            min_aspect_ratio: 0.0,
            tree: Tree::default(),
            nodes: vec![Node::EMPTY],
            sources: vec![None],
            shapes: Shapes::default(),
            puppets: Slab::new(),
            screen: Screen::default(),
            clock: Clock::default(),
            history: History::default(),
            behaviors: Mutex::default(),
            route: Mutex::default(),
            states: Vec::new(),
            cameras: Vec::new(),
            active_camera: NodeId::default(),
            first_bounds: None,
            last_number: 0,
        }
    }
}

impl SceneGraph {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the node has not been removed.
    pub fn contains(&self, node: NodeId) -> bool {
        self.tree.slot(node).is_some()
    }

    /// A node, unless it has been removed.
    #[inline]
    pub fn get(&self, node: NodeId) -> Result<&Node> {
        Ok(&self.nodes[self.slot(node)?])
    }

    /// A node, unless it has been removed.
    #[inline]
    pub fn get_mut(&mut self, node: NodeId) -> Result<&mut Node> {
        Ok(self.edit(self.slot(node)?))
    }

    #[inline]
    pub(crate) fn slot(&self, node: NodeId) -> Result<Slot> {
        match self.tree.slot(node) {
            Some(slot) => Ok(slot),
            None => Err(Error::StaleNode),
        }
    }

    /// Lends a node, and notes that it may have moved, or been given behaviours.
    #[inline]
    pub(crate) fn edit(&mut self, slot: Slot) -> &mut Node {
        self.history.will_edit(slot, &self.nodes[slot].transform);
        &mut self.nodes[slot]
    }
}

/// What a mutex holds, for one who has it to themselves.
pub(crate) fn exclusive<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// # Panics
///
/// If the node has been removed. [`SceneGraph::get`] returns an error instead.
impl Index<NodeId> for SceneGraph {
    type Output = Node;

    #[inline]
    #[track_caller]
    fn index(&self, node: NodeId) -> &Node {
        self.get(node).expect("the node has been removed")
    }
}

impl IndexMut<NodeId> for SceneGraph {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        self.get_mut(node).expect("the node has been removed")
    }
}

impl fmt::Debug for SceneGraph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SceneGraph").field("nodes", &self.node_count()).finish_non_exhaustive()
    }
}
