//! The scene: copies of originals, in a tree of inherited transforms.
//!
//! Nodes live in flat arrays that one generational handle indexes. What changes every frame, the
//! [`Node`], has an array to itself, since it is all that the walk reads of a node.

use std::ops::{Index, IndexMut, Range};
use std::sync::OnceLock;

use cerium_rendering::glam::{Affine3A, Vec3A};
use cerium_rendering::{Camera, DrawList, Light, Projection};
use cerium_taskmanager::TaskManager;
use slotmap::{SecondaryMap, SlotMap};

use crate::content::Shapes;
use crate::model::Original;
use crate::tree::Tree;
use crate::walk::{Plan, Walk};
use crate::{Error, Library, NodeId, Result, framing};

/// The part of a node that a program moves. Index a [`SceneGraph`] by a [`NodeId`] to reach it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// From the node's own coordinates to its parent's, or to the world's if it has none.
    pub transform: Affine3A,
}

/// The part of a node that is settled when it is spawned.
pub(crate) struct Fittings {
    /// The id of its objects in a DrawList: nodes count from 1 in the order of their spawning.
    pub number: u32,
    /// Its shape, as a range of the scene's [`Shapes`].
    pub parts: Range<u32>,
    pub camera: Option<Projection>,
    /// Boxed, because few nodes have one.
    pub light: Option<Box<Light>>,
}

/// A tree of nodes, each of which moves with its parent.
///
/// Axes and units are glTF's: right-handed, Y up, radians. Objects are drawn in depth-first order.
#[derive(Default)]
pub struct SceneGraph {
    nodes: SlotMap<NodeId, Node>,
    fittings: SecondaryMap<NodeId, Fittings>,
    tree: Tree,
    shapes: Shapes,
    spawned: u32,
    /// Made on first use, and dropped whenever the tree changes shape.
    plan: OnceLock<Plan>,
}

impl SceneGraph {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a copy of the first original called `name`, with its descendants, as a root that
    /// stands where the original does in its file.
    pub fn spawn(&mut self, library: &Library, name: &str) -> Result<NodeId> {
        let subtree = library.subtree(name).ok_or_else(|| Error::UnknownName(name.to_owned()))?;
        let transform = library.world_transform(subtree.start);
        let top = self.copy(&library.originals()[subtree.clone()], subtree.start)[0];
        self.nodes[top].transform = transform;
        Ok(top)
    }

    /// Adds a copy of the library's whole scene, and returns its roots.
    pub fn spawn_all(&mut self, library: &Library) -> Vec<NodeId> {
        let mut copies = self.copy(library.originals(), 0);
        copies.retain(|&copy| self.tree.parent(copy).is_none());
        copies
    }

    /// Makes `child` the last child of `parent`. It keeps its transform, now relative to `parent`.
    pub fn add_child(&mut self, parent: NodeId, child: NodeId) -> Result<()> {
        self.check(parent)?;
        self.check(child)?;
        if self.tree.is_within(parent, child) {
            return Err(Error::Cycle);
        }
        self.plan.take();
        self.tree.attach(child, Some(parent));
        Ok(())
    }

    /// Removes a node and its descendants. Removing it again does nothing.
    pub fn remove(&mut self, node: NodeId) {
        if self.nodes.contains_key(node) {
            self.plan.take();
            for removed in self.tree.remove(node) {
                self.nodes.remove(removed);
                self.fittings.remove(removed);
            }
        }
    }

    /// From a node's own coordinates to the world's.
    pub fn world_transform(&self, node: NodeId) -> Result<Affine3A> {
        self.check(node)?;
        Ok(self.inherited(node))
    }

    /// How many cameras the scene has.
    pub fn camera_count(&self) -> usize {
        self.plan().cameras().len()
    }

    /// The scene's camera of this index, counted from 0 in depth-first order, where it now stands.
    pub fn camera(&self, index: usize) -> Option<Camera> {
        let &(node, projection) = self.plan().cameras().get(index)?;
        Some(Camera { pose: self.inherited(node), projection })
    }

    /// Moves a scene that is far from the origin for its size, such as one in map coordinates, to
    /// the origin, by shifting all its roots alike. Any other scene is left exactly as it is.
    ///
    /// Call it before [`Self::framing_camera`]: far out, 32-bit floats are too coarse to aim with.
    pub fn recenter(&mut self) {
        if let Some(center) = framing::remote_center(&self.walk().placed_meshes()) {
            for root in self.tree.roots() {
                self.nodes[root].transform.translation -= Vec3A::from(center);
            }
        }
    }

    /// A three-quarter view that fills a frame of this width-to-height ratio with the whole scene,
    /// or `None` if the scene has no triangles of finite, non-zero extent.
    pub fn framing_camera(&self, aspect_ratio: f32) -> Option<Camera> {
        framing::three_quarter_view(&self.walk().placed_meshes(), aspect_ratio)
    }

    /// A snapshot of the scene as `camera` sees it, made by tasks on `manager`'s workers.
    ///
    /// Every world transform is worked out afresh, with the same bits for any number of workers.
    /// A scene without lights gets [`Light::default_rig`].
    pub fn draw_list(&self, manager: &TaskManager, camera: Camera) -> Result<DrawList> {
        self.walk().draw_list(manager, camera)
    }

    /// Copies a run of originals that starts at index `first` of their library.
    fn copy(&mut self, originals: &[Original], first: usize) -> Vec<NodeId> {
        self.plan.take();
        let mut copies = Vec::with_capacity(originals.len());
        for Original { parent, transform, content, .. } in originals {
            let node = self.nodes.insert(Node { transform: *transform });
            self.spawned = self.spawned.checked_add(1).unwrap_or(1);
            let fittings = Fittings {
                number: self.spawned,
                parts: content.shape.as_ref().map_or(0..0, |shape| self.shapes.enter(shape)),
                camera: content.camera,
                light: content.light.map(Box::new),
            };
            self.fittings.insert(node, fittings);
            let parent = parent.and_then(|parent| parent.checked_sub(first));
            self.tree.attach(node, parent.map(|parent| copies[parent]));
            copies.push(node);
        }
        copies
    }

    /// Multiplies from the root down, as the walk does, so that both give the same bits.
    fn inherited(&self, node: NodeId) -> Affine3A {
        let local = self.nodes[node].transform;
        let ancestors: Vec<NodeId> = self.tree.lineage(node).skip(1).collect();
        let transforms = ancestors.iter().rev().map(|&ancestor| self.nodes[ancestor].transform);
        transforms.reduce(|above, below| above * below).map_or(local, |parent| parent * local)
    }

    fn check(&self, node: NodeId) -> Result<()> {
        self.nodes.contains_key(node).then_some(()).ok_or(Error::StaleNode)
    }

    fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| Plan::new(&self.tree, &self.fittings))
    }

    fn walk(&self) -> Walk<'_> {
        Walk::new(self.plan(), &self.nodes, &self.shapes)
    }
}

/// # Panics
///
/// If the node has been removed.
impl Index<NodeId> for SceneGraph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        self.nodes.get(node).unwrap_or_else(|| panic!("{}", Error::StaleNode))
    }
}

impl IndexMut<NodeId> for SceneGraph {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        self.nodes.get_mut(node).unwrap_or_else(|| panic!("{}", Error::StaleNode))
    }
}
