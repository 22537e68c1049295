//! Giving each skinned or morphed node the shape that its joints and weights call for.

use std::sync::Arc;

use cerium_rendering::glam::{Affine3A, Mat4};
use cerium_taskmanager::TaskManager;

use super::Puppet;
use super::deform::Bend;
use crate::model::{Original, Rig, Skin};
use crate::tree::Slot;
use crate::{Result, SceneGraph, Shape, tasks};

/// A puppet's node that has a rig.
pub(super) struct Bent {
    pub original: usize,
    pub weights: Vec<f32>,
    /// What its shape was last made for.
    shown: Bend,
}

impl Bent {
    pub fn new(index: usize, original: &Original) -> Option<Self> {
        let weights = original.content.rig.as_ref()?.weights.clone();
        Some(Self { original: index, weights, shown: Bend::default() })
    }
}

/// A node whose shape is out of date.
struct Job {
    puppet: usize,
    /// Its index among the puppet's bent nodes.
    index: usize,
    slot: Slot,
    rig: Arc<Rig>,
    rest: Shape,
    bend: Bend,
}

impl SceneGraph {
    /// Brings every bent shape up to date, for a fraction of the latest step.
    pub(crate) fn bend(&mut self, manager: &TaskManager, fraction: f32) -> Result<()> {
        let bent = self.puppets.iter().filter(|(_, puppet)| !puppet.bent.is_empty());
        let keys: Vec<usize> = bent.map(|(key, _)| key).collect();
        if keys.is_empty() { Ok(()) } else { self.bend_puppets(Some(manager), &keys, fraction) }
    }

    pub(super) fn bend_puppets(
        &mut self,
        manager: Option<&TaskManager>,
        keys: &[usize],
        fraction: f32,
    ) -> Result<()> {
        let jobs = tasks::map(manager, "Joints", keys, |&key| self.jobs(key, fraction))?;
        let jobs: Vec<Job> = jobs.into_iter().flatten().collect();
        let parts = || {
            jobs.iter().flat_map(|job| job.rig.parts.iter().flatten().map(|part| (part, &job.bend)))
        };
        // Small parts are shared out between the workers, and each large one is divided.
        let small = tasks::map(manager, "Bend", parts(), |(part, bend)| {
            (!part.is_large()).then(|| part.pose(None, bend))
        })?;
        let posed = small.into_iter().zip(parts()).map(|(small, (part, bend))| {
            small.unwrap_or_else(|| part.pose(manager, bend)).map(Arc::new)
        });
        let mut meshes = posed.collect::<Result<Vec<_>>>()?.into_iter();
        for Job { puppet, index, slot, rig, rest, bend } in jobs {
            let parts = rest.parts().iter().zip(&rig.parts).map(|((rigid, material), part)| {
                let posed = part.as_ref().and_then(|_| meshes.next());
                (posed.unwrap_or_else(|| rigid.clone()), material.clone())
            });
            self.reshape(slot, parts.collect());
            self.puppets[puppet].bent[index].shown = bend;
        }
        Ok(())
    }

    fn jobs(&self, key: usize, fraction: f32) -> Vec<Job> {
        let puppet = &self.puppets[key];
        let mut worlds = None;
        let job = |(index, bent): (usize, &Bent)| {
            let content = &puppet.library.model().originals[bent.original].content;
            let slot = self.tree.slot(puppet.copy_of(bent.original)?)?;
            let (rig, rest) = (content.rig.as_ref()?, content.shape.as_ref()?);
            let joints = rig.skin.as_ref().map(|skin| {
                let worlds = worlds.get_or_insert_with(|| self.puppet_worlds(puppet, fraction));
                joints(skin, bent.original, |at| *worlds.get(at.checked_sub(puppet.first)?)?)
            });
            let bend = Bend::new(joints.unwrap_or_default(), &bent.weights);
            (bend != bent.shown).then(|| Job {
                puppet: key,
                index,
                slot,
                rig: rig.clone(),
                rest: Shape::of(rest.clone()),
                bend,
            })
        };
        puppet.bent.iter().enumerate().filter_map(job).collect()
    }

    /// The world transform of each of a puppet's nodes that is left, in linear time.
    fn puppet_worlds(&self, puppet: &Puppet, fraction: f32) -> Vec<Option<Affine3A>> {
        let mut worlds: Vec<Option<Affine3A>> = Vec::with_capacity(puppet.nodes.len());
        for (&node, original) in
            puppet.nodes.iter().zip(&puppet.library.model().originals[puppet.first..])
        {
            let above = original.parent.and_then(|parent| parent.checked_sub(puppet.first));
            // The program may have given the node another parent.
            let above = above.filter(|&above| self.parent(node) == Some(puppet.nodes[above]));
            worlds.push(self.tree.slot(node).map(|slot| match above.and_then(|it| worlds[it]) {
                Some(parent) => parent * self.local(slot, fraction),
                None => self.inherited(slot, fraction),
            }));
        }
        worlds
    }
}

/// What each joint does to a vertex, in the coordinates of the skinned node. A joint that was not
/// spawned, or has been removed, leaves its vertices as they were bound.
fn joints(skin: &Skin, node: usize, world_of: impl Fn(usize) -> Option<Affine3A>) -> Vec<Mat4> {
    let to_node = world_of(node).unwrap_or_default().inverse();
    let joint = |&(joint, unbind): &(usize, Affine3A)| {
        world_of(joint).map(|world| to_node * world * unbind).filter(Affine3A::is_finite)
    };
    skin.joints.iter().map(|it| joint(it).unwrap_or_default().into()).collect()
}
