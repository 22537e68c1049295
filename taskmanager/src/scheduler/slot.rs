//! One task's shared state, in a slot that later tasks reuse.
//!
//! The slot's *generation* goes up when its task finishes, so a [`TaskId`](crate::TaskId) is
//! finished exactly when its generation is no longer the slot's. Flags in the same word tell the
//! finisher whether anybody cares. Usually nobody does, and it takes no lock.

#![allow(unsafe_code)]

use smallvec::SmallVec;

use super::pool::SlotKey;
use super::sync::{AtomicU64, AtomicUsize, Mutex, Ordering, UnsafeCell, lock};
use crate::Error;
use crate::body::Body;

/// Some task may be listed in `dependants`.
const WATCHED: u64 = 1;
/// The caller may be asleep, waiting for this task.
const AWAITED: u64 = 2;
/// `failures` ends with this generation's.
const FAILED: u64 = 4;
const FLAG_BITS: u32 = 3;

/// What only a slot's owner may change.
#[repr(C)]
pub(crate) struct Contents {
    pub name: &'static str,
    pub parent: Option<SlotKey>,
    /// The only worker that may run the task.
    pub only_worker: Option<u16>,
    /// Last, since a small closure leaves the end of it untouched.
    pub body: Body<'static>,
}

#[derive(Default)]
struct Links {
    /// The slots of the tasks that wait for this one.
    dependants: SmallVec<[SlotKey; 4]>,
    /// Every failure that this slot has seen, by generation, since an id may be waited for at any
    /// later time.
    failures: Vec<(u64, Error)>,
}

#[repr(C, align(128))]
pub(crate) struct Slot {
    /// The generation and the flags.
    state: AtomicU64,
    /// What keeps the task from finishing: its jobs, its running bodies and its children.
    pub holds: AtomicUsize,
    /// What keeps the task from starting: its unfinished dependencies.
    pub blockers: AtomicUsize,
    /// The next index that nobody has taken.
    pub next_index: AtomicUsize,
    contents: UnsafeCell<Contents>,
    links: Mutex<Links>,
}

// SAFETY: `contents` is reached only through the two unsafe methods below. Every body is `Send`,
// and the one kind that threads share is `Sync`.
unsafe impl Sync for Slot {}

impl Drop for Slot {
    /// A body is left only if its builder was leaked, and what it borrowed may be gone by now.
    fn drop(&mut self) {
        // SAFETY: `self` is borrowed exclusively.
        let body = unsafe { &mut self.contents_mut().body };
        std::mem::forget(std::mem::replace(body, Body::Empty));
    }
}

/// What a task leaves behind.
pub(crate) struct Finished {
    pub failure: Option<Error>,
    pub awaited: bool,
    pub watched: bool,
}

impl Slot {
    pub fn new() -> Self {
        let contents = Contents { name: "", parent: None, only_worker: None, body: Body::Empty };
        Self {
            state: AtomicU64::new(0),
            holds: AtomicUsize::new(0),
            blockers: AtomicUsize::new(0),
            next_index: AtomicUsize::new(0),
            contents: UnsafeCell::new(contents),
            links: Mutex::default(),
        }
    }

    /// # Safety
    ///
    /// Nobody may change the contents while the result lives.
    #[inline]
    pub unsafe fn contents(&self) -> &Contents {
        // SAFETY: the caller's promise.
        self.contents.with(|contents| unsafe { &*contents })
    }

    /// # Safety
    ///
    /// Nobody else may use the contents while the result lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "the caller promises to be alone")]
    pub unsafe fn contents_mut(&self) -> &mut Contents {
        // SAFETY: the caller's promise.
        self.contents.with_mut(|contents| unsafe { &mut *contents })
    }

    /// Once this has passed a task's generation, all that the task did is visible.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.state.load(Ordering::Acquire) >> FLAG_BITS
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.state.load(Ordering::Relaxed) & FAILED != 0
    }

    /// Marks the unfinished task as failed. The first failure is the one that is kept.
    #[cold]
    pub fn fail(&self, error: Error) {
        let mut links = lock(&self.links);
        let state = self.state.fetch_or(FAILED, Ordering::Relaxed);
        if state & FAILED == 0 {
            links.failures.push((state >> FLAG_BITS, error));
        }
    }

    /// Whether the task of this generation has failed, and why.
    pub fn outcome(&self, generation: u64) -> Result<(), Error> {
        let failures = &lock(&self.links).failures;
        match failures.binary_search_by_key(&generation, |failure| failure.0) {
            Ok(found) => Err(failures[found].1.clone()),
            Err(_) => Ok(()),
        }
    }

    /// Lists a dependant, and returns true, unless the task of this generation has finished.
    pub fn add_dependant(&self, generation: u64, dependant: SlotKey) -> bool {
        let mut links = lock(&self.links);
        let unfinished = self.raise(generation, WATCHED);
        if unfinished {
            links.dependants.push(dependant);
        }
        unfinished
    }

    /// Asks for the caller to be woken when the task of this generation finishes.
    pub fn mark_awaited(&self, generation: u64) {
        self.raise(generation, AWAITED);
    }

    fn raise(&self, generation: u64, flag: u64) -> bool {
        let raised = |state| (state >> FLAG_BITS == generation).then_some(state | flag);
        self.state.fetch_update(Ordering::Acquire, Ordering::Acquire, raised).is_ok()
    }

    /// Moves the dependants to the end of `into`. Both lists keep their capacity.
    pub fn drain_dependants(&self, into: &mut Vec<SlotKey>) {
        into.extend(lock(&self.links).dependants.drain(..));
    }

    /// Ends the generation of the task called `name`. No hold on it may be left.
    ///
    /// With one worker the slot is not shared, and no flag can be raised meanwhile.
    #[inline]
    pub fn finish(&self, name: &'static str, is_shared: bool) -> Finished {
        let failure = if self.has_failed() { self.blame(name) } else { None };
        let mut state = self.state.load(Ordering::Relaxed);
        let next = ((state >> FLAG_BITS) + 1) << FLAG_BITS;
        if is_shared {
            state = self.state.swap(next, Ordering::AcqRel);
        } else {
            self.state.store(next, Ordering::Relaxed);
        }
        Finished { failure, awaited: state & AWAITED != 0, watched: state & WATCHED != 0 }
    }

    #[cold]
    fn blame(&self, name: &'static str) -> Option<Error> {
        let mut links = lock(&self.links);
        let (_, error) = links.failures.last_mut()?;
        error.blame(name);
        Some(error.clone())
    }
}
