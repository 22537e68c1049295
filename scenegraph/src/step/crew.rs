//! The behaviours of a run of slots, which one task runs.

use std::mem;
use std::sync::Arc;

use super::behavior::{Phase, Script};
use super::history::Past;
use super::tick::{Command, Tick};
use crate::tree::Slot;
use crate::{Hit, Node, SceneGraph};

/// About ten microseconds of light behaviours.
pub(super) const CREW_SIZE: usize = 256;

/// A *seat* is a slot's place in its crew.
#[derive(Default)]
pub(super) struct Crew {
    /// By seat, as far as is needed.
    scripts: Vec<Script>,
    /// At least the phases that its scripts take part in.
    phases: u8,
    /// Each with its seat.
    hits: Vec<(usize, Hit)>,
    /// Each with its seat. One without extras keeps those of its node.
    drafts: Vec<(usize, Node)>,
    pub commands: Vec<(u32, Command)>,
}

impl Crew {
    pub fn awaits(&self, phase: Phase) -> bool {
        self.phases & phase.bit() != 0
    }

    pub fn has_script(&self, seat: usize) -> bool {
        self.scripts.get(seat).is_some_and(|script| !script.is_empty())
    }

    pub fn has_drafts(&self) -> bool {
        !self.drafts.is_empty()
    }

    pub fn take(&mut self, seat: usize) -> Script {
        mem::take(&mut self.scripts[seat])
    }

    pub fn adopt(&mut self, seat: usize, node: &mut Node) {
        self.scripts.resize_with(self.scripts.len().max(seat + 1), Script::default);
        self.scripts[seat].adopt(node);
        self.phases |= self.scripts[seat].phases();
    }

    /// Keeps a hit for the next collision phase.
    pub fn expect(&mut self, seat: usize, hit: Hit) {
        if self.awaits(Phase::Collision) {
            self.hits.push((seat, hit));
        }
    }

    /// Runs the hooks of one phase on drafts. The crew's first slot is `base`.
    pub fn run(&mut self, scene: &SceneGraph, base: Slot, phase: Phase) {
        self.drafts.clear();
        if phase == Phase::Collision {
            let mut hits = mem::take(&mut self.hits);
            hits.sort_unstable_by_key(|(seat, hit)| (*seat, hit.number));
            for on_one in hits.chunk_by(|a, b| a.0 == b.0) {
                self.act(scene, base, on_one[0].0, phase, |script, node, tick| {
                    for (_, hit) in on_one {
                        if !tick.is_leaving {
                            script
                                .run(node, tick, |it, node, tick| it.on_collision(node, hit, tick));
                        }
                    }
                });
            }
            hits.clear();
            self.hits = hits;
        } else {
            self.phases = 0;
            for seat in 0..self.scripts.len() {
                self.act(scene, base, seat, phase, |script, node, tick| match phase {
                    Phase::Move => script.run(node, tick, |it, node, tick| it.on_move(node, tick)),
                    _ => script.run(node, tick, |it, node, tick| it.on_late_update(node, tick)),
                });
            }
        }
    }

    /// Puts the drafts in the places of their nodes.
    pub fn commit(&mut self, nodes: &mut [Node], pasts: &mut [Past], step: u64) {
        for (seat, mut draft) in self.drafts.drain(..) {
            if mem::take(&mut draft.has_jumped) {
                pasts[seat].jump(&draft.transform, step);
            } else {
                pasts[seat].leave(&nodes[seat].transform, step);
            }
            let extras = draft.extras.take().or_else(|| nodes[seat].extras.take());
            nodes[seat] = Node { extras, ..draft };
        }
    }

    #[inline]
    fn act(
        &mut self,
        scene: &SceneGraph,
        base: Slot,
        seat: usize,
        phase: Phase,
        hooks: impl FnOnce(&mut Script, &mut Node, &mut Tick),
    ) {
        let Some(script) = self.scripts.get_mut(seat) else { return };
        let node = &scene.nodes[base + seat];
        if script.phases() & phase.bit() != 0 && (scene.clock.has_run || node.ignores_pause) {
            let mut draft = node.draft();
            let id = scene.tree.id(base + seat);
            hooks(script, &mut draft, &mut Tick::new(scene, id, node, phase, &mut self.commands));
            script.adopt(&mut draft);
            // Extras that have not changed are let go now, while they are in the cache.
            draft.extras.take_if(|own| node.extras.as_ref().is_some_and(|it| Arc::ptr_eq(own, it)));
            self.drafts.push((seat, draft));
        }
        self.phases |= script.phases();
    }
}
