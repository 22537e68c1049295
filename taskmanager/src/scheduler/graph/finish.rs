//! Counting holds, and what happens when the last one goes.

use super::Graph;
use crate::Error;
use crate::body::Body;
use crate::error::catch_panic;
use crate::scheduler::pool::SlotKey;
use crate::scheduler::slot::Contents;
use crate::scheduler::sync::Ordering;
use crate::task::CALLER;

/// How many holds a worker buys at once.
const BULK: usize = 64;

/// Holds on one task that a worker owns but is not using.
#[derive(Clone, Copy)]
pub(super) struct Credit {
    pub slot: SlotKey,
    holds: usize,
}

impl Graph {
    /// Adds a hold to a task that this worker already holds.
    #[inline]
    pub(super) fn take_hold(&self, slot: SlotKey) {
        let mut holds = self.take_credit(slot);
        if holds == 0 {
            self.settle();
            self.pool.slot(slot).holds.fetch_add(BULK, Ordering::Relaxed);
            holds = BULK;
        }
        self.credit.set((holds > 1).then_some(Credit { slot, holds: holds - 1 }));
    }

    #[inline]
    pub(super) fn return_hold(&self, slot: SlotKey) {
        let holds = self.take_credit(slot) + 1;
        self.settle();
        self.credit.set(Some(Credit { slot, holds }));
    }

    #[inline]
    pub(super) fn take_credit(&self, slot: SlotKey) -> usize {
        let credit = self.credit.get().filter(|credit| credit.slot == slot);
        credit.inspect(|_| self.credit.set(None)).map_or(0, |credit| credit.holds)
    }

    /// Gives up this worker's credit, which may finish a task, its parent, and so on.
    #[inline]
    pub fn settle(&self) {
        if let Some(credit) = self.credit.take() {
            self.release_upwards(credit);
        }
    }

    #[inline(never)]
    fn release_upwards(&self, Credit { mut slot, mut holds }: Credit) {
        while let Some(parent) = self.release(slot, holds) {
            (slot, holds) = (parent, 1);
        }
    }

    /// Removes holds. If they were the last, finishes the task and returns its hold on its parent.
    #[inline]
    pub(super) fn release(&self, key: SlotKey, holds: usize) -> Option<SlotKey> {
        let slot = self.pool.slot(key);
        // Nobody can add a hold without having one, so the owner of them all need not subtract.
        if slot.holds.load(Ordering::Acquire) != holds
            && slot.holds.fetch_sub(holds, Ordering::AcqRel) != holds
        {
            return None;
        }
        // SAFETY: the last hold was ours.
        let Contents { name, parent, body, .. } = unsafe { slot.contents_mut() };
        let dropped = catch_panic(|| {
            *body = Body::Empty;
            Ok(())
        });
        if let Err(error) = dropped {
            slot.fail(error);
        }

        let (parent, finished) = (*parent, slot.finish(name, self.workers() > 1));
        if let (Some(parent), Some(error)) = (parent, &finished.failure) {
            self.pool.slot(parent).fail(error.clone());
        }
        if finished.watched {
            self.unblock_dependants(&[key], finished.failure.as_ref());
        }
        if finished.awaited {
            self.queue.wake(CALLER);
        }
        self.pool.put_back(key);
        parent
    }

    /// Stops anything from waiting for these tasks, and returns whether anything did.
    #[inline(never)]
    pub(super) fn unblock_dependants(&self, keys: &[SlotKey], failure: Option<&Error>) -> bool {
        let mut unblocked = self.unblocked.take();
        keys.iter().for_each(|&key| self.pool.slot(key).drain_dependants(&mut unblocked));
        let any = !unblocked.is_empty();
        // Backwards, so that this worker pops them in the order that they were spawned.
        while let Some(key) = unblocked.pop() {
            let dependant = self.pool.slot(key);
            if let Some(error) = failure {
                dependant.fail(error.clone());
            }
            if dependant.blockers.fetch_sub(1, Ordering::AcqRel) == 1 {
                self.make_ready(key, false);
            }
        }
        self.unblocked.set(unblocked);
        any
    }
}
