//! Where the depth-first order is cut into legs.
//!
//! Any set of nodes will do as cuts, so an edit can only make a route less even, never wrong.

use rustc_hash::FxHashMap;

use crate::tree::{Slot, Tree, WORLD};

/// The most nodes in a run: several microseconds of work.
pub(super) const LEG_LENGTH: usize = 512;

/// A node at which a task can take up the walk.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub first: Slot,
    /// Its parent's index in the spine.
    pub above: Option<u32>,
}

impl Leg {
    /// The leg that begins with the first root, whichever that is.
    pub const FIRST: Self = Self { first: WORLD, above: None };
}

#[derive(Default)]
pub(crate) struct Route {
    /// All but the first.
    pub(super) legs: Vec<Leg>,
    /// The ancestors of the legs' first nodes, parents first.
    pub(super) spine: Vec<Leg>,
    /// By slot, the number of the leg that begins there. The first leg's, 0, stands for none.
    numbers: Vec<u32>,
    is_stale: bool,
}

impl Route {
    /// Notes that a node is gone.
    pub fn forget(&mut self, slot: Slot) {
        if self.is_cut(slot) {
            self.numbers[slot] = 0;
            self.is_stale = true;
        }
    }

    /// Notes that a node has another parent.
    pub fn ancestry_changed(&mut self) {
        self.is_stale = true;
    }

    #[inline]
    pub(super) fn is_cut(&self, slot: Slot) -> bool {
        self.leg_from(slot).is_some()
    }

    /// The number of the leg that begins at `slot`.
    #[inline]
    pub(super) fn leg_from(&self, slot: Slot) -> Option<usize> {
        self.numbers.get(slot).filter(|&&number| number != 0).map(|&number| number as usize)
    }

    /// Numbers the legs and finds the spine, in time that grows with their sizes, not the scene's.
    pub(super) fn prepare(&mut self, tree: &Tree) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        self.legs.retain(|leg| self.numbers[leg.first] != 0);
        self.spine.clear();
        let (mut indices, mut unknown) = (FxHashMap::default(), Vec::new());
        for (leg, number) in self.legs.iter_mut().zip(1..) {
            self.numbers[leg.first] = number;
            leg.above = None;
            for ancestor in tree.lineage(leg.first).skip(1) {
                leg.above = indices.get(&ancestor).copied();
                if leg.above.is_some() {
                    break;
                }
                unknown.push(ancestor);
            }
            while let Some(first) = unknown.pop() {
                let index = self.spine.len() as u32;
                indices.insert(first, index);
                self.spine.push(Leg { first, above: leg.above.replace(index) });
            }
        }
    }

    /// Takes the first node and the length of each run of a walk, and makes a leg of each, or of
    /// several that are short.
    pub(super) fn recut(&mut self, runs: impl Iterator<Item = (Slot, usize)>) {
        let (mut cuts, mut so_far) = (Vec::with_capacity(self.legs.len()), 0);
        for (first, length) in runs {
            so_far += length;
            if so_far > LEG_LENGTH {
                cuts.push(first);
                so_far = length;
            }
        }
        if self.legs.iter().map(|leg| &leg.first).eq(&cuts) {
            return;
        }
        for leg in self.legs.drain(..) {
            self.numbers[leg.first] = 0;
        }
        for (first, number) in cuts.into_iter().zip(1..) {
            self.numbers.resize(self.numbers.len().max(first + 1), 0);
            self.numbers[first] = number;
            self.legs.push(Leg { first, above: None });
        }
        self.is_stale = true;
    }
}
