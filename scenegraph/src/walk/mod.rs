//! The walk that gives every node its place in the world, for drawing and for collisions.
//!
//! The depth-first order is cut into *legs* of about equal length, and each leg is a task that
//! follows the tree's own links from its first node to the next leg's. Nothing is recorded of the
//! nodes between, so spawning and removing leave no plan to rebuild: a leg just grows or shrinks,
//! and the walk that finds it too long or too short moves the cuts for the next one.
//!
//! A leg may begin in the middle of a subtree, so the few ancestors of first nodes, the *spine*,
//! are worked out first. (Letting each leg climb to the root would take quadratic time on a long
//! chain, and a task per subtree would not divide a flat scene evenly.)
//!
//! Every world transform is its parent's times its own, whichever task computes it, so neither the
//! cuts nor the number of workers can change a bit.

mod route;

use std::sync::PoisonError;

use cerium_rendering::glam::{Affine3A, Mat4, Vec3A, Vec4};
use cerium_taskmanager::TaskManager;
use smallvec::SmallVec;

use crate::tree::{Slot, WORLD};
use crate::{Node, Result, SceneGraph, tasks};
pub(crate) use route::Route;
use route::{LEG_LENGTH, Leg};

/// What a node inherits, combined with its own.
#[derive(Clone, Copy)]
pub(crate) struct Placed {
    pub world: Affine3A,
    /// 0 if it is hidden.
    pub opacity: f32,
}

/// A [`Placed`] whose columns have four lanes, which the compiler multiplies as vectors.
#[derive(Clone, Copy)]
struct Heritage {
    world: Mat4,
    opacity: f32,
}

impl Heritage {
    #[inline(always)]
    fn placed(&self) -> Placed {
        Placed { world: Affine3A::from_mat4(self.world), opacity: self.opacity }
    }

    /// It sums in the order that [`Affine3A`]'s own product does.
    #[inline(always)]
    fn turn(&self, vector: &Vec3A) -> Vec4 {
        let Mat4 { x_axis, y_axis, z_axis, .. } = self.world;
        x_axis * vector.x + y_axis * vector.y + z_axis * vector.z
    }
}

/// One for most legs, and for a small scene.
pub(crate) type Few<T> = SmallVec<[T; 1]>;

/// What one task makes of a run of nodes.
pub(crate) trait Visitor: Sync {
    type Output: Send;

    /// An empty output for up to `nodes` nodes.
    fn begin(&self, nodes: usize) -> Self::Output;

    fn visit(&self, output: &mut Self::Output, slot: Slot, node: &Node, placed: &Placed);
}

/// The runs that a leg turned out to hold, none too long, and the first node of the next leg.
struct Travel<T> {
    runs: Few<Run<T>>,
    end: Slot,
}

struct Run<T> {
    first: Slot,
    length: usize,
    output: T,
}

struct Walk<'a, V> {
    scene: &'a SceneGraph,
    route: &'a Route,
    visitor: &'a V,
    fraction: f32,
    /// The places of the route's spine.
    spine: Vec<Heritage>,
}

impl SceneGraph {
    /// Visits every node as it stood at `fraction` of the latest step, and returns the outputs in
    /// depth-first order.
    pub(crate) fn walk<V: Visitor>(
        &self,
        manager: Option<&TaskManager>,
        name: &'static str,
        fraction: f32,
        visitor: &V,
    ) -> Result<Few<V::Output>> {
        if self.tree.count() <= LEG_LENGTH {
            // A small scene's frame takes microseconds, so it is spared the bookkeeping.
            let travel = Walk::new(self, &Route::default(), visitor, fraction).travel(Leg::FIRST);
            return Ok(travel.runs.into_iter().map(|run| run.output).collect());
        }
        // The route is taken, not locked, since this thread runs other tasks while it waits. A walk
        // that meanwhile finds it gone merely starts a new one.
        let kept = || self.route.lock().unwrap_or_else(PoisonError::into_inner);
        let mut route = std::mem::take(&mut *kept());
        route.prepare(&self.tree);
        let walk = Walk::new(self, &route, visitor, fraction);
        let legs = [Leg::FIRST].into_iter().chain(route.legs.iter().copied());
        let runs = in_order(tasks::map(manager, name, legs, |leg| walk.travel(leg))?, &route);
        route.recut(runs.iter().map(|run| (run.first, run.length)));
        *kept() = route;
        Ok(runs.into_iter().map(|run| run.output).collect())
    }
}

/// Follows the legs from each to the next: a change of parent may have reordered them.
fn in_order<T>(mut travels: Vec<Travel<T>>, route: &Route) -> Vec<Run<T>> {
    let mut runs = Vec::with_capacity(travels.len());
    let mut next = Some(0);
    while let Some(leg) = next {
        runs.extend(travels[leg].runs.drain(..));
        next = route.leg_from(travels[leg].end);
    }
    runs
}

impl<'a, V: Visitor> Walk<'a, V> {
    fn new(scene: &'a SceneGraph, route: &'a Route, visitor: &'a V, fraction: f32) -> Self {
        let spine = Vec::with_capacity(route.spine.len());
        let mut walk = Self { scene, route, visitor, fraction, spine };
        for vertebra in &route.spine {
            walk.spine.push(walk.place(vertebra.first, walk.in_spine(vertebra.above)));
        }
        walk
    }

    fn travel(&self, leg: Leg) -> Travel<V::Output> {
        let tree = &self.scene.tree;
        // The present node's ancestors: those that this leg has met, and above them the spine's.
        let (mut ancestors, mut above) = (SmallVec::<[Heritage; 8]>::new(), leg.above);
        let mut slot = if leg.first == WORLD { tree.first_child(WORLD) } else { leg.first };
        let goes_on = |slot| slot != WORLD && (slot == leg.first || !self.route.is_cut(slot));
        let mut runs = Few::new();
        while goes_on(slot) {
            let (first, mut length) = (slot, 0);
            let mut output = self.visitor.begin(tree.count().min(LEG_LENGTH));
            while length < LEG_LENGTH && goes_on(slot) {
                let own = self.place(slot, ancestors.last().or_else(|| self.in_spine(above)));
                self.visitor.visit(&mut output, slot, &self.scene.nodes[slot], &own.placed());
                length += 1;

                if tree.first_child(slot) != WORLD {
                    ancestors.push(own);
                    slot = tree.first_child(slot);
                    continue;
                }
                while tree.next(slot) == WORLD && tree.parent(slot) != WORLD {
                    slot = tree.parent(slot);
                    if ancestors.pop().is_none() {
                        above = above.and_then(|index| self.route.spine[index as usize].above);
                    }
                }
                slot = tree.next(slot);
            }
            runs.push(Run { first, length, output });
        }
        Travel { runs, end: slot }
    }

    #[inline(always)]
    fn in_spine(&self, index: Option<u32>) -> Option<&Heritage> {
        index.map(|index| &self.spine[index as usize])
    }

    #[inline(always)]
    fn place(&self, slot: Slot, parent: Option<&Heritage>) -> Heritage {
        let (node, local) = (&self.scene.nodes[slot], self.scene.local(slot, self.fraction));
        let opacity = if node.visible { node.opacity.clamp(0.0, 1.0) } else { 0.0 };
        let Some(parent) = parent else { return Heritage { world: local.into(), opacity } };
        let world = Mat4::from_cols(
            parent.turn(&local.x_axis),
            parent.turn(&local.y_axis),
            parent.turn(&local.z_axis),
            parent.turn(&local.translation) + parent.world.w_axis,
        );
        Heritage { world, opacity: parent.opacity * opacity }
    }
}
