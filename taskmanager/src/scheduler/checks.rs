//! The scheduler under loom, which tries the interleavings and stale reads that the memory model
//! allows, and reports any deadlock or data race.
//!
//! Loom cannot see inside crossbeam's deque, so a locked one with the same interface stands in for
//! it. Its lock would hide a missing fence, so the sleep protocol is also checked alone. The larger
//! checks bound the number of preemptions; `LOOM_MAX_PREEMPTIONS` raises the bound.

use std::collections::VecDeque;
use std::sync::Arc;

use crossbeam_deque::Steal;
use loom::model::Builder;

use super::sleep::{Nap, Sleep};
use super::sync::{AtomicBool, AtomicUsize, Mutex, Ordering::Relaxed, lock, thread};
use crate::task::CALLER;
use crate::{Config, Error, MemoryModel, Placement, TaskManager};

pub(crate) struct Deque<T> {
    stealer: Stealer<T>,
    lifo: bool,
}

pub(crate) struct Stealer<T>(Arc<Mutex<VecDeque<T>>>);

impl<T> Deque<T> {
    pub fn new_lifo() -> Self {
        Self { lifo: true, ..Self::new_fifo() }
    }

    pub fn new_fifo() -> Self {
        Self { stealer: Stealer(Arc::default()), lifo: false }
    }

    pub fn stealer(&self) -> Stealer<T> {
        Stealer(Arc::clone(&self.stealer.0))
    }

    pub fn push(&self, item: T) {
        lock(&self.stealer.0).push_back(item);
    }

    pub fn pop(&self) -> Option<T> {
        if self.lifo { lock(&self.stealer.0).pop_back() } else { self.stealer.steal().success() }
    }
}

impl<T> Stealer<T> {
    pub fn len(&self) -> usize {
        lock(&self.0).len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn steal(&self) -> Steal<T> {
        lock(&self.0).pop_front().map_or(Steal::Empty, Steal::Success)
    }

    pub fn steal_batch_and_pop(&self, into: &Deque<T>) -> Steal<T> {
        let first = self.steal();
        self.steal().success().into_iter().for_each(|second| into.push(second));
        first
    }
}

/// Two sleepers, each of which needs one item of news. A lost wake-up is a deadlock.
#[test]
fn news_always_reaches_a_sleeper() {
    let mut model = Builder::new();
    model.preemption_bound.get_or_insert(3);
    model.check(|| {
        let shared = Arc::new((Sleep::new(3), AtomicUsize::new(0)));
        for worker in [1, 2] {
            let shared = Arc::clone(&shared);
            thread::spawn(move || {
                let (sleep, news) = &*shared;
                while news.fetch_update(Relaxed, Relaxed, |news| news.checked_sub(1)).is_err() {
                    sleep.sleep(worker, || news.load(Relaxed) > 0);
                }
            });
        }
        let (sleep, news) = &*shared;
        for _ in 0..2 {
            news.fetch_add(1, Relaxed);
            sleep.wake_any();
        }
    });
}

#[test]
fn the_caller_hears_of_a_stall_but_only_after_the_work_is_done() {
    loom::model(|| {
        let shared = Arc::new((Sleep::new(2), AtomicBool::new(false), AtomicBool::new(false)));
        let theirs = Arc::clone(&shared);
        thread::spawn(move || {
            let (sleep, worked, stop) = &*theirs;
            worked.store(true, Relaxed);
            while !stop.load(Relaxed) {
                assert_eq!(sleep.sleep(1, || stop.load(Relaxed)), Nap::Woken);
            }
        });
        let (sleep, worked, stop) = &*shared;
        while sleep.sleep(CALLER, || false) == Nap::Woken {}
        assert!(worked.load(Relaxed));
        stop.store(true, Relaxed);
        sleep.wake(1);
    });
}

/// Runs `scenario` on two workers in every way, with a counter that has no ordering of its own.
fn check_manager(scenario: fn(&TaskManager, &AtomicUsize)) {
    let mut model = Builder::new();
    model.preemption_bound.get_or_insert(2);
    model.max_branches = 10_000;
    model.check(move || {
        // Loom's first thread has too small a stack.
        let caller = thread::Builder::new().stack_size(1 << 14).spawn(move || {
            let config = Config { workers: 2, memory: MemoryModel::Direct };
            scenario(&TaskManager::new(config).unwrap(), &AtomicUsize::new(0));
        });
        caller.unwrap().join().unwrap();
    });
}

fn count(counter: &AtomicUsize) -> Result<(), Error> {
    counter.fetch_add(1, Relaxed);
    Ok(())
}

fn expect(counter: &AtomicUsize, value: usize) -> Result<(), Error> {
    if counter.load(Relaxed) == value { count(counter) } else { Err(Error::other("too early")) }
}

#[test]
fn a_join_sees_what_both_dependencies_did() {
    check_manager(|manager, counter| {
        let outcome = manager.scope(|spawner| {
            let both = [(); 2].map(|()| spawner.task("leaf", |_| count(counter)).spawn());
            spawner.task("join", |_| expect(counter, 2)).wait_for_all(both).spawn();
        });
        outcome.unwrap();
        expect(counter, 3).unwrap();
    });
}

#[test]
fn an_iterate_finishes_after_its_indices_and_their_children() {
    check_manager(|manager, counter| {
        let outcome = manager.scope(|spawner| {
            let parent = spawner.iterate("parent", 2, |cx, _| {
                cx.spawner().task("child", |_| count(counter)).spawn();
                Ok(())
            });
            manager.wait(parent.spawn()).and_then(|()| expect(counter, 2))
        });
        outcome.unwrap().unwrap();
    });
}

#[test]
fn placed_tasks_wake_their_workers() {
    check_manager(|manager, counter| {
        let outcome = manager.scope(|spawner| {
            let away = spawner.task("away", |_| count(counter)).on(Placement::Spe(1)).spawn();
            spawner.task("home", |_| expect(counter, 1)).on(Placement::Main).wait_for(away).spawn();
        });
        outcome.unwrap();
        expect(counter, 2).unwrap();
    });
}

#[test]
fn a_failure_reaches_a_dependant_however_late_it_is_spawned() {
    check_manager(|manager, counter| {
        let outcome = manager.scope(|spawner| {
            let bad = spawner.task("bad", |_| Err(Error::other("bad"))).spawn();
            let next = spawner.task("next", |_| count(counter)).wait_for(bad).spawn();
            assert_eq!(manager.wait(next).unwrap_err().task(), Some("bad"));
        });
        assert_eq!(outcome.unwrap_err().task(), Some("bad"));
        expect(counter, 0).unwrap();
    });
}

#[test]
fn a_wait_ends_while_the_other_worker_is_still_busy() {
    check_manager(|manager, counter| {
        let gate = Mutex::new(());
        let outcome = manager.scope(|spawner| {
            let _closed = lock(&gate);
            let quick = spawner.task("quick", |_| count(counter)).on(Placement::Spe(1)).spawn();
            let slow = spawner.task("slow", |_| {
                let _passed = lock(&gate);
                expect(counter, 2)
            });
            slow.on(Placement::Spe(1)).spawn();
            manager.wait(quick).and_then(|()| expect(counter, 1))
        });
        outcome.unwrap().unwrap();
    });
}
