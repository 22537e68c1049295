//! Putting idle workers to sleep without losing a wake-up.
//!
//! ```text
//! waker                          sleeper
//! 1. publish the news            1. lock, and add itself to `sleepers`
//! 2. SeqCst fence                2. SeqCst fence
//! 3. read `sleepers`; if it is   3. look for news once more; if there is none,
//!    not 0, lock and wake one       wait, which unlocks
//! ```
//!
//! One of the two fences comes first. If it is the waker's, the sleeper sees the news. If it is the
//! sleeper's, the waker sees the count, and cannot take the lock until the sleeper really waits.
//! While nobody sleeps, waking costs a fence and a read of a line that nobody writes.
//!
//! The caller counts as asleep only within a wait. So if everybody is asleep, nothing will ever
//! happen again. That is reported to the caller as a [stall](Nap::Stalled).

use std::sync::PoisonError;

use crossbeam_utils::CachePadded;

use super::sync::{AtomicUsize, Condvar, Mutex, Ordering, fence, lock};
use crate::task::CALLER;

/// How an attempt to sleep ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Nap {
    /// There may be news.
    Woken,
    /// There is no news, and nobody is awake to make any. Only the caller is told this.
    Stalled,
}

pub(crate) struct Sleep {
    /// How many of `asleep` are true. Written only under that lock.
    sleepers: CachePadded<AtomicUsize>,
    asleep: CachePadded<Mutex<Vec<bool>>>,
    alarms: Vec<Condvar>,
}

impl Sleep {
    pub fn new(workers: usize) -> Self {
        Self {
            sleepers: AtomicUsize::new(0).into(),
            asleep: Mutex::new(vec![false; workers]).into(),
            alarms: (0..workers).map(|_| Condvar::new()).collect(),
        }
    }

    /// Sleeps until woken, unless there is news.
    pub fn sleep(&self, worker: usize, has_news: impl Fn() -> bool) -> Nap {
        let mut asleep = lock(&self.asleep);
        let is_last = self.sleepers.fetch_add(1, Ordering::Relaxed) + 1 == asleep.len();
        fence(Ordering::SeqCst);
        let has_news = has_news();
        if has_news || (is_last && worker == CALLER) {
            self.sleepers.fetch_sub(1, Ordering::Relaxed);
            return if has_news { Nap::Woken } else { Nap::Stalled };
        }
        asleep[worker] = true;
        if is_last {
            // The caller will try to sleep again, and find the stall for itself.
            self.rouse(&mut asleep, CALLER);
        }
        while asleep[worker] {
            asleep = self.alarms[worker].wait(asleep).unwrap_or_else(PoisonError::into_inner);
        }
        Nap::Woken
    }

    /// Wakes one sleeper, if there is any, after news that anybody can act on.
    #[inline]
    pub fn wake_any(&self) {
        if self.has_sleepers() {
            self.wake_last_sleeper();
        }
    }

    /// Wakes this worker, if it sleeps, after news for it alone.
    pub fn wake(&self, worker: usize) {
        if self.has_sleepers() {
            self.rouse(&mut lock(&self.asleep), worker);
        }
    }

    #[inline]
    fn has_sleepers(&self) -> bool {
        self.alarms.len() > 1 && {
            fence(Ordering::SeqCst);
            self.sleepers.load(Ordering::Relaxed) > 0
        }
    }

    /// The caller is the last choice: it should be free to return when its wait is over.
    #[cold]
    fn wake_last_sleeper(&self) {
        let mut asleep = lock(&self.asleep);
        if let Some(worker) = asleep.iter().rposition(|&asleep| asleep) {
            self.rouse(&mut asleep, worker);
        }
    }

    fn rouse(&self, asleep: &mut [bool], worker: usize) {
        if std::mem::take(&mut asleep[worker]) {
            self.sleepers.fetch_sub(1, Ordering::Relaxed);
            self.alarms[worker].notify_one();
        }
    }
}
