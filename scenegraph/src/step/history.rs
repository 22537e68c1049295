//! Where nodes were when the latest step began, so that a frame can show a moment within it.
//!
//! Only nodes that change leave a record, so a step costs nothing for those that stand still.

use cerium_rendering::glam::Affine3A;

use crate::node::{column_lengths, with_column_lengths};
use crate::tree::Slot;

/// A node's transform at the start of the step of this number.
#[derive(Clone, Copy, Default)]
pub(super) struct Past {
    /// Without the padding of an [`Affine3A`].
    transform: [f32; 12],
    step: u64,
}

impl Past {
    /// Notes the transform that a node is about to leave, unless it has moved before in this step.
    #[inline]
    pub fn leave(&mut self, transform: &Affine3A, step: u64) {
        if self.step != step {
            self.jump(transform, step);
        }
    }

    /// Has the node begin the step at `transform`.
    #[inline]
    pub fn jump(&mut self, transform: &Affine3A, step: u64) {
        *self = Self { transform: transform.to_cols_array(), step };
    }
}

#[derive(Default)]
pub(crate) struct History {
    /// The latest step's number, from 1. Paused steps count.
    step: u64,
    is_stepping: bool,
    /// By slot, as far as is needed.
    pasts: Vec<Past>,
    /// The slots whose nodes have been lent for editing, each once.
    edited: Vec<u32>,
    is_edited: Vec<bool>,
}

impl History {
    #[inline]
    pub fn will_edit(&mut self, slot: Slot, transform: &Affine3A) {
        if slot >= self.is_edited.len() {
            self.is_edited.resize(slot + 1, false);
        }
        if !std::mem::replace(&mut self.is_edited[slot], true) {
            self.edited.push(slot as u32);
            if self.is_stepping {
                let (step, pasts) = self.pasts(slot + 1);
                pasts[slot].leave(transform, step);
            }
        }
    }

    /// The transform at `fraction` of the latest step, of a node that ended it at `now`.
    #[inline]
    pub fn between(&self, slot: Slot, now: &Affine3A, fraction: f32) -> Affine3A {
        match self.pasts.get(slot) {
            Some(past) if past.step == self.step => {
                blend(&Affine3A::from_cols_array(&past.transform), now, fraction)
            }
            _ => *now,
        }
    }

    pub(super) fn step(&self) -> u64 {
        self.step
    }

    pub(super) fn begin_step(&mut self) {
        self.step += 1;
        self.is_stepping = true;
    }

    pub(super) fn end_step(&mut self) {
        self.is_stepping = false;
    }

    pub(super) fn pop_edited(&mut self) -> Option<Slot> {
        let slot = self.edited.pop()? as Slot;
        self.is_edited[slot] = false;
        Some(slot)
    }

    pub(super) fn jump(&mut self, slot: Slot, transform: &Affine3A) {
        if self.is_stepping {
            let (step, pasts) = self.pasts(slot + 1);
            pasts[slot].jump(transform, step);
        }
    }

    /// The step's number, and the records of the first `count` slots.
    pub(super) fn pasts(&mut self, count: usize) -> (u64, &mut [Past]) {
        if count > self.pasts.len() {
            self.pasts.resize(count, Past::default());
        }
        (self.step, &mut self.pasts[..count])
    }
}

/// A step turns a node only a little, so its axes are blended as vectors and given their lengths
/// back. Unlike a decomposition, that copes with shear and with a scale of zero.
fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
    let translation = from.translation + (to.translation - from.translation) * fraction;
    let (from, to) = (from.matrix3, to.matrix3);
    if from == to {
        return Affine3A { matrix3: to, translation };
    }
    let lengths = column_lengths(&from).lerp(column_lengths(&to), fraction);
    Affine3A { matrix3: with_column_lengths(from + (to - from) * fraction, lengths), translation }
}
