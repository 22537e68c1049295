//! Slots, reused so that a task costs no allocation.
//!
//! Slots are made in batches, and neither move nor are freed until the manager is gone. Each worker
//! keeps a stack of free ones. Since one worker often frees what another took, they trade batches.

#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ptr::NonNull;
use std::sync::Arc;

use super::slot::Slot;
use super::sync::{Mutex, lock};

/// How many slots a worker takes or returns at once.
const BATCH: usize = if cfg!(test) { 2 } else { 64 };

/// The address of a slot. Only the [`Pool`] that it came from may follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SlotKey(NonNull<Slot>);

// SAFETY: it stands for a `&Slot`, and slots are `Sync`.
unsafe impl Send for SlotKey {}
// SAFETY: as above.
unsafe impl Sync for SlotKey {}

#[cfg(test)]
impl SlotKey {
    pub const NOWHERE: Self = Self(NonNull::dangling());
}

#[derive(Default)]
struct Shared {
    batches: Vec<Vec<Slot>>,
    free: Vec<SlotKey>,
}

/// One worker's access to the slots.
pub(crate) struct Pool {
    shared: Arc<Mutex<Shared>>,
    free: RefCell<Vec<SlotKey>>,
}

impl Pool {
    /// A view of one new pool for each worker.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        std::iter::repeat_n(Arc::default(), workers)
            .map(|shared| Self { shared, free: Vec::with_capacity(2 * BATCH).into() })
    }

    /// `key` must be from this pool: one in a user's `TaskId` has to be checked first.
    #[inline]
    pub fn slot(&self, key: SlotKey) -> &Slot {
        // SAFETY: `self` keeps every batch alive, and a batch is never changed once it is made.
        unsafe { key.0.as_ref() }
    }

    pub fn all_keys(&self) -> Vec<SlotKey> {
        lock(&self.shared).batches.iter().flatten().map(|slot| SlotKey(slot.into())).collect()
    }

    /// A slot that nobody else is using.
    #[inline]
    pub fn take(&self) -> SlotKey {
        let mut free = self.free.borrow_mut();
        free.pop().unwrap_or_else(|| self.refill(&mut free))
    }

    #[inline]
    pub fn put_back(&self, key: SlotKey) {
        let mut free = self.free.borrow_mut();
        free.push(key);
        if free.len() == 2 * BATCH {
            self.spill(&mut free);
        }
    }

    #[cold]
    fn spill(&self, free: &mut Vec<SlotKey>) {
        lock(&self.shared).free.extend(free.drain(..BATCH));
    }

    /// Fetches a batch, and takes one of it.
    #[cold]
    fn refill(&self, free: &mut Vec<SlotKey>) -> SlotKey {
        let shared = &mut *lock(&self.shared);
        if let Some(rest) = shared.free.len().checked_sub(BATCH) {
            free.extend(shared.free.drain(rest..));
        } else {
            let batch: Vec<_> = (0..BATCH).map(|_| Slot::new()).collect();
            free.extend(batch.iter().rev().map(|slot| SlotKey(slot.into())));
            shared.batches.push(batch);
            shared.free.reserve(shared.batches.len() * BATCH);
        }
        free.pop().expect("a batch is not empty")
    }
}
