//! The behaviours of a run of slots, which one task runs.

use std::mem;
use std::sync::Arc;

use super::history::Past;
use super::list::{BehaviorList, Phase};
use super::tick::{Command, Tick};
use crate::tree::Slot;
use crate::{Hit, Node, SceneGraph};

/// About ten microseconds of light behaviours.
pub(super) const BLOCK_SIZE: usize = 256;

/// A slot's *offset* is its place in its block.
#[derive(Default)]
pub(super) struct Block {
    /// By offset, as far as is needed.
    lists: Vec<BehaviorList>,
    /// At least the phases that its lists take part in.
    phases: u8,
    /// Each with its offset.
    hits: Vec<(usize, Hit)>,
    /// Each with its offset. One without extras keeps those of its node.
    drafts: Vec<(usize, Node)>,
    pub commands: Vec<(u32, Command)>,
}

impl Block {
    pub fn awaits(&self, phase: Phase) -> bool {
        self.phases & phase.bit() != 0
    }

    pub fn has_behaviors(&self, offset: usize) -> bool {
        self.lists.get(offset).is_some_and(|list| !list.is_empty())
    }

    pub fn has_drafts(&self) -> bool {
        !self.drafts.is_empty()
    }

    pub fn take(&mut self, offset: usize) -> BehaviorList {
        mem::take(&mut self.lists[offset])
    }

    pub fn adopt(&mut self, offset: usize, node: &mut Node) {
        self.lists.resize_with(self.lists.len().max(offset + 1), BehaviorList::default);
        self.lists[offset].adopt(node);
        self.phases |= self.lists[offset].phases();
    }

    /// Keeps a hit for the next collision phase.
    pub fn expect(&mut self, offset: usize, hit: Hit) {
        if self.awaits(Phase::Collision) {
            self.hits.push((offset, hit));
        }
    }

    /// Runs the hooks of one phase on drafts. The block's first slot is `base`.
    pub fn run(&mut self, scene: &SceneGraph, base: Slot, phase: Phase) {
        self.drafts.clear();
        if phase == Phase::Collision {
            let mut hits = mem::take(&mut self.hits);
            hits.sort_unstable_by_key(|(offset, hit)| (*offset, hit.number));
            for on_one in hits.chunk_by(|a, b| a.0 == b.0) {
                self.act(scene, base, on_one[0].0, phase, |list, node, tick| {
                    for (_, hit) in on_one {
                        if !tick.is_leaving {
                            list.run(node, tick, |it, node, tick| it.on_collision(node, hit, tick));
                        }
                    }
                });
            }
            hits.clear();
            self.hits = hits;
        } else {
            self.phases = 0;
            for offset in 0..self.lists.len() {
                self.act(scene, base, offset, phase, |list, node, tick| match phase {
                    Phase::Move => list.run(node, tick, |it, node, tick| it.on_move(node, tick)),
                    _ => list.run(node, tick, |it, node, tick| it.on_late_update(node, tick)),
                });
            }
        }
    }

    /// Forgets a phase that failed, which may have been left in the middle of this block.
    pub fn abandon(&mut self) {
        self.hits.clear();
        self.drafts.clear();
        self.phases = self.lists.iter().fold(0, |phases, list| phases | list.phases());
    }

    /// Puts the drafts in the places of their nodes.
    pub fn commit(&mut self, nodes: &mut [Node], pasts: &mut [Past], step: u64) {
        for (offset, mut draft) in self.drafts.drain(..) {
            if mem::take(&mut draft.has_jumped) {
                pasts[offset].jump(&draft.transform, step);
            } else {
                pasts[offset].leave(&nodes[offset].transform, step);
            }
            let extras = draft.extras.take().or_else(|| nodes[offset].extras.take());
            nodes[offset] = Node { extras, ..draft };
        }
    }

    #[inline]
    fn act(
        &mut self,
        scene: &SceneGraph,
        base: Slot,
        offset: usize,
        phase: Phase,
        hooks: impl FnOnce(&mut BehaviorList, &mut Node, &mut Tick),
    ) {
        let Some(list) = self.lists.get_mut(offset) else { return };
        let node = &scene.nodes[base + offset];
        if list.phases() & phase.bit() != 0 && (scene.clock.has_run || node.ignores_pause) {
            let mut draft = node.draft();
            let id = scene.tree.id(base + offset);
            hooks(list, &mut draft, &mut Tick::new(scene, id, node, phase, &mut self.commands));
            list.adopt(&mut draft);
            // Extras that have not changed are let go now, while they are in the cache.
            draft.extras.take_if(|own| node.extras.as_ref().is_some_and(|it| Arc::ptr_eq(own, it)));
            self.drafts.push((offset, draft));
        }
        self.phases |= list.phases();
    }
}
