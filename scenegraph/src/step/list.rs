//! The behaviours of one node, and the phases that each takes part in.

use smallvec::SmallVec;

use super::tick::Counts;
use super::{Behavior, Tick};
use crate::Node;
use crate::graph::exclusive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    Move,
    Collision,
    Late,
    Stop,
}

impl Phase {
    pub fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The name of its tasks.
    pub fn name(self) -> &'static str {
        ["Move", "Collision", "LateUpdate", "Stop"][self as usize]
    }
}

/// A change to a node's behaviours.
pub(crate) enum ListEdit {
    Add(Attached),
    StopActions,
    Clear,
}

/// A behaviour on a node.
pub(crate) struct Attached {
    behavior: Box<dyn Behavior>,
    /// When it started.
    start: Option<Counts>,
    /// The phases that it takes part in. It leaves each whose hook turns out to be the default.
    phases: u8,
    is_action: bool,
}

impl Attached {
    pub(super) fn new(behavior: impl Behavior, phases: u8) -> Self {
        // Any behaviour is started by its first move at the latest.
        let phases = phases | Phase::Move.bit();
        Self { behavior: Box::new(behavior), start: None, phases, is_action: false }
    }

    pub(super) fn action(behavior: impl Behavior) -> Self {
        Self { is_action: true, ..Self::new(behavior, 0) }
    }
}

/// The behaviours of one node.
#[derive(Default)]
pub(super) struct BehaviorList(SmallVec<[Attached; 2]>);

impl BehaviorList {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The phases that any of them takes part in.
    #[inline]
    pub fn phases(&self) -> u8 {
        self.0.iter().fold(0, |phases, attached| phases | attached.phases)
    }

    /// Makes the edits that `node` has gathered.
    #[inline]
    pub fn adopt(&mut self, node: &mut Node) {
        let Some(mut list_edits) = node.list_edits.take() else { return };
        for edit in exclusive(&mut list_edits).drain(..) {
            match edit {
                ListEdit::Add(attached) => self.0.push(attached),
                ListEdit::StopActions => self.0.retain(|attached| !attached.is_action),
                ListEdit::Clear => self.0.clear(),
            }
        }
    }

    /// Calls one hook of each behaviour that has it.
    #[inline]
    pub fn run(
        &mut self,
        node: &mut Node,
        tick: &mut Tick,
        hook: impl Fn(&mut dyn Behavior, &mut Node, &mut Tick),
    ) {
        let phase = tick.phase;
        self.0.retain(|attached| {
            if attached.phases & phase.bit() == 0 {
                return true;
            }
            let is_new = attached.start.is_none();
            let start = *attached.start.get_or_insert(tick.now);
            tick.begin_behavior(start);
            if is_new {
                attached.behavior.on_start(node, tick);
            }
            hook(&mut *attached.behavior, node, tick);

            if tick.has_declined {
                attached.phases &= !phase.bit();
            }
            !tick.has_finished
        });
    }

    pub fn stop(&mut self, node: &mut Node, tick: &mut Tick) {
        for attached in &mut self.0 {
            if let Some(start) = attached.start {
                tick.begin_behavior(start);
                attached.behavior.on_stop(node, tick);
            }
        }
    }
}
