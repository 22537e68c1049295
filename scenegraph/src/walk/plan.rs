//! The order of the walk, and its division into tasks.
//!
//! A plan records only the tree's shape, never a transform, so it lasts until a node is spawned,
//! removed or given another parent.

use std::ops::Range;

use cerium_rendering::{Light, Projection};
use slotmap::SecondaryMap;

use crate::NodeId;
use crate::graph::Fittings;
use crate::tree::Tree;

/// A leg ends once it has this many nodes or objects: several microseconds of work.
const LEG_LENGTH: usize = 512;

/// Where a node finds its parent's world transform.
#[derive(Clone, Copy)]
pub(super) enum Parent {
    /// It is a root.
    None,
    /// Among those that its own leg has kept, at this index.
    Kept(u32),
    /// In the spine, at this index.
    Spine(u32),
}

/// One node of a leg.
pub(super) struct Step {
    pub node: NodeId,
    pub parent: Parent,
    pub parts: Range<u32>,
    pub number: u32,
    /// Whether its children or its light will ask for its world transform.
    pub keep: bool,
}

/// The nodes that one task visits, in depth-first order.
#[derive(Default)]
pub(super) struct Leg {
    pub steps: Vec<Step>,
    /// Each with the index of its node's kept transform.
    pub lights: Vec<(u32, Light)>,
    pub object_count: usize,
    pub kept_count: u32,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(super) legs: Vec<Leg>,
    /// The nodes that have descendants in a later leg, parents first.
    pub(super) spine: Vec<(NodeId, Parent)>,
    cameras: Vec<(NodeId, Projection)>,
}

impl Plan {
    pub fn new(tree: &Tree, fittings: &SecondaryMap<NodeId, Fittings>) -> Self {
        let mut plan = Self::default();
        let mut leg = Leg::default();
        // The present node's ancestors, root first, each with where its children will find it.
        let mut path: Vec<(NodeId, Parent)> = Vec::new();
        for node in tree.depth_first() {
            let Fittings { number, parts, camera, light } = &fittings[node];
            plan.cameras.extend(camera.map(|projection| (node, projection)));
            let keep = tree.has_children(node) || light.is_some();
            if !keep && parts.is_empty() {
                continue;
            }

            let parent = tree.parent(node);
            while path.pop_if(|(ancestor, _)| Some(*ancestor) != parent).is_some() {}
            if leg.steps.len().max(leg.object_count) >= LEG_LENGTH {
                plan.legs.push(std::mem::take(&mut leg));
                plan.move_to_spine(&mut path);
            }

            let parent = path.last().map_or(Parent::None, |&(_, place)| place);
            leg.steps.push(Step { node, parent, parts: parts.clone(), number: *number, keep });
            leg.object_count += parts.len();
            leg.lights.extend(light.as_deref().map(|&light| (leg.kept_count, light)));
            if keep {
                path.push((node, Parent::Kept(leg.kept_count)));
                leg.kept_count += 1;
            }
        }
        plan.legs.push(leg);
        plan
    }

    /// The scene's cameras, in depth-first order.
    pub fn cameras(&self) -> &[(NodeId, Projection)] {
        &self.cameras
    }

    /// Puts on the spine those of `path` that only the leg just ended could see.
    fn move_to_spine(&mut self, path: &mut [(NodeId, Parent)]) {
        let shared = path.partition_point(|(_, place)| matches!(place, Parent::Spine(_)));
        let mut parent = path[..shared].last().map_or(Parent::None, |&(_, place)| place);
        for (node, place) in &mut path[shared..] {
            *place = Parent::Spine(self.spine.len() as u32);
            self.spine.push((*node, parent));
            parent = *place;
        }
    }
}
