//! Slots, reused so that a task costs no allocation.
//!
//! Slots live in segments that double in size and never move or shrink. Each worker keeps a stack
//! of free ones. Since one worker often frees what another took, they trade in batches.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use crossbeam_utils::CachePadded;

use super::slot::Slot;
use super::sync::{Mutex, lock};

/// How many slots a worker takes or returns at once, and the size of the first segment.
const BATCH: usize = if cfg!(test) { 2 } else { 64 };
/// Enough for nearly every `u32` index.
const SEGMENTS: usize = (u32::BITS - BATCH.ilog2()) as usize;

struct Shared {
    segments: [OnceLock<Box<[Slot]>>; SEGMENTS],
    free: CachePadded<Mutex<Vec<u32>>>,
}

/// One worker's access to the slots.
pub(crate) struct Pool {
    shared: Arc<Shared>,
    free: RefCell<Vec<u32>>,
}

impl Pool {
    /// A pool for each worker.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        let segments = [const { OnceLock::new() }; SEGMENTS];
        let shared = Arc::new(Shared { segments, free: CachePadded::default() });
        std::iter::repeat_n(shared, workers)
            .map(|shared| Self { shared, free: Vec::with_capacity(2 * BATCH).into() })
    }

    #[inline]
    pub fn slot(&self, index: u32) -> &Slot {
        let position = index as usize + BATCH;
        let segment = (position / BATCH).ilog2() as usize;
        let slots = self.shared.segments[segment].get().expect("the index came from `take`");
        &slots[position - (BATCH << segment)]
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.shared.segments.iter().map_while(OnceLock::get).flatten()
    }

    /// The index of a slot that nobody else is using.
    #[inline]
    pub fn take(&self) -> u32 {
        let mut free = self.free.borrow_mut();
        if free.is_empty() {
            self.refill(&mut free);
        }
        free.pop().expect("a refill brings a batch")
    }

    #[inline]
    pub fn put_back(&self, index: u32) {
        let mut free = self.free.borrow_mut();
        free.push(index);
        if free.len() == 2 * BATCH {
            lock(&self.shared.free).extend(free.drain(..BATCH));
        }
    }

    #[cold]
    fn refill(&self, free: &mut Vec<u32>) {
        let mut shared = lock(&self.shared.free);
        if shared.is_empty() {
            let segments = &self.shared.segments;
            let segment = segments.iter().map_while(OnceLock::get).count();
            let len = BATCH << segment;
            segments[segment].get_or_init(|| (0..len).map(|_| Slot::new()).collect());
            let total = 2 * len - BATCH;
            shared.reserve(total);
            shared.extend(((total - len) as u32..total as u32).rev());
        }
        let rest = shared.len() - BATCH;
        free.extend(shared.drain(rest..));
    }
}
