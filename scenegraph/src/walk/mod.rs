//! The walk that turns a scene into a DrawList, once a frame.
//!
//! The depth-first order is cut into *legs* of equal length, and each leg is a task that fills one
//! `ObjectChunk`. A leg may begin in the middle of a subtree, so the few nodes with descendants in
//! a later leg, the *spine*, are worked out first. (Letting each leg climb to the root would take
//! quadratic time on a long chain, and a task per subtree would not divide a flat scene evenly.)
//!
//! Every world transform is its parent's times its own, whichever task computes it, so neither the
//! cuts nor the number of workers can change a bit.

mod plan;

use std::sync::{Arc, OnceLock};

use cerium_rendering::glam::Affine3A;
use cerium_rendering::{Camera, DrawList, Light, Mesh, Object, ObjectChunk, PartId};
use cerium_taskmanager::TaskManager;
use slotmap::SlotMap;

use crate::content::{Shapes, place_light};
use crate::{Node, NodeId, Result};
pub(crate) use plan::Plan;
use plan::{Leg, Parent};

pub(crate) struct Walk<'scene> {
    legs: &'scene [Leg],
    nodes: &'scene SlotMap<NodeId, Node>,
    shapes: &'scene Shapes,
    /// The world transforms of the plan's spine.
    spine: Vec<Affine3A>,
}

impl<'scene> Walk<'scene> {
    pub fn new(
        plan: &'scene Plan,
        nodes: &'scene SlotMap<NodeId, Node>,
        shapes: &'scene Shapes,
    ) -> Self {
        let spine = Vec::with_capacity(plan.spine.len());
        let mut walk = Self { legs: &plan.legs, nodes, shapes, spine };
        for &(node, parent) in &plan.spine {
            walk.spine.push(walk.world(node, parent, &[]));
        }
        walk
    }

    pub fn draw_list(&self, manager: &TaskManager, camera: Camera) -> Result<DrawList> {
        let mut list = DrawList::new(camera, Arc::clone(self.shapes.parts()));
        if let [only] = self.legs {
            // A task would cost a small scene more than the walk does.
            let (chunk, lights) = self.emit(only);
            (list.chunks, list.lights) = (vec![chunk], lights);
        } else {
            let results: Vec<_> = self.legs.iter().map(|_| OnceLock::new()).collect();
            manager.scope(|spawner| {
                let walk_leg = spawner.iterate("SceneGraph", self.legs.len(), |_, index| {
                    results[index].get_or_init(|| self.emit(&self.legs[index]));
                    Ok(())
                });
                walk_leg.spawn();
            })?;
            list.chunks.reserve_exact(results.len());
            for (chunk, lights) in results.into_iter().filter_map(OnceLock::into_inner) {
                list.chunks.push(chunk);
                list.lights.extend(lights);
            }
        }
        if list.lights.is_empty() {
            list.lights = Light::default_rig(&list.camera, list.look.shading);
        }
        Ok(list)
    }

    /// Every mesh that would be drawn, with its world transform.
    pub fn placed_meshes(&self) -> Vec<(&'scene Mesh, Affine3A)> {
        let parts = self.shapes.parts();
        let mut placed: Vec<(&Mesh, Affine3A)> = Vec::new();
        for leg in self.legs {
            self.visit(leg, |part, world, _| placed.push((parts.mesh(part), world)));
        }
        placed
    }

    fn emit(&self, leg: &Leg) -> (ObjectChunk, Vec<Light>) {
        let parts = &**self.shapes.parts();
        let mut chunk = ObjectChunk::with_capacity(leg.object_count);
        let kept = self.visit(leg, |part, world, number| {
            chunk.push(parts, Object::new(part, world).with_id(number));
        });
        let lights = leg.lights.iter().map(|(at, light)| place_light(light, &kept[*at as usize]));
        (chunk, lights.collect())
    }

    /// Reports each object of `leg` with its node's number, and returns the transforms it kept.
    fn visit(&self, leg: &Leg, mut object: impl FnMut(PartId, Affine3A, u32)) -> Vec<Affine3A> {
        let mut kept = Vec::with_capacity(leg.kept_count as usize);
        for step in &leg.steps {
            let world = self.world(step.node, step.parent, &kept);
            for &part in self.shapes.ids(&step.parts) {
                object(part, world, step.number);
            }
            if step.keep {
                kept.push(world);
            }
        }
        kept
    }

    #[inline]
    fn world(&self, node: NodeId, parent: Parent, kept: &[Affine3A]) -> Affine3A {
        let local = self.nodes[node].transform;
        let parent = match parent {
            Parent::None => return local,
            Parent::Kept(index) => &kept[index as usize],
            Parent::Spine(index) => &self.spine[index as usize],
        };
        *parent * local
    }
}
