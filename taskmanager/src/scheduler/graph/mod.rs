//! The life of a task.
//!
//! ```text
//! spawn → blocked ─ last dependency finishes → ready ─ claim → running ─ last hold goes → finished
//! ```
//!
//! **Holds.** A task finishes when nothing holds it. Each queued [`Job`](super::queue::Job) is a
//! hold, as are each running [`Claim`] and each unfinished child. An `iterate` has a job for every
//! worker that could help. Whoever pops one takes the next index and puts the job back, under the
//! children that the index will spawn, which therefore run first.
//!
//! **Credit.** Siblings would all fight over their parent's count of holds. So a worker buys holds
//! in bulk, and keeps those that come back to it, for one task at a time. That delays nothing,
//! provided that it settles up before doing anything that the task is not waiting for anyway.
//!
//! **Who may touch a slot's contents.** The spawner writes them before anybody knows of the task.
//! Whoever has a hold may read them, and so may whoever unblocks the task. A task that runs once has
//! a single job, whose claim may change them. So may whoever removes the last hold.

#![allow(unsafe_code)]

mod finish;
mod run;
mod spawn;

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use finish::Credit;
pub(crate) use run::{Claim, Work};
pub(crate) use spawn::Draft;

use super::pool::{Pool, SlotKey};
use super::queue::Queue;
use super::sleep::Nap;
use super::sync::{AtomicBool, Ordering};
use crate::{Cause, Error, TaskId};

/// When a worker should stop.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// For the caller: when this task has finished.
    Finished(TaskId),
    /// For the caller: when every task has finished.
    Drained,
    /// For the other workers: when the caller shuts them down.
    Shutdown,
}

/// One worker's access to all tasks.
pub(crate) struct Graph {
    manager: u64,
    pool: Pool,
    queue: Queue,
    shutdown: Arc<AtomicBool>,
    credit: Cell<Option<Credit>>,
    /// Spare room for the dependants of a finished task.
    unblocked: Cell<Vec<SlotKey>>,
}

impl Graph {
    /// A view of one new graph for each worker, the caller's first.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        static MANAGERS: AtomicU64 = AtomicU64::new(0);
        let manager = MANAGERS.fetch_add(1, Ordering::Relaxed);
        let shutdown = Arc::new(AtomicBool::new(false));
        Pool::for_workers(workers).zip(Queue::for_workers(workers)).map(move |(pool, queue)| Self {
            manager,
            pool,
            queue,
            shutdown: Arc::clone(&shutdown),
            credit: Cell::new(None),
            unblocked: Cell::default(),
        })
    }

    #[inline]
    pub fn worker(&self) -> usize {
        self.queue.worker()
    }

    #[inline]
    pub fn workers(&self) -> usize {
        self.queue.workers()
    }

    #[inline]
    fn owns(&self, task: TaskId) -> bool {
        task.manager == self.manager
    }

    /// How a task has ended, or has failed already.
    pub fn outcome(&self, task: TaskId) -> Result<(), Error> {
        if !self.owns(task) {
            return Err(Cause::ForeignTask.into());
        }
        self.pool.slot(task.slot).outcome(task.generation)
    }

    #[inline]
    pub fn has_reached(&self, goal: Goal) -> bool {
        match goal {
            Goal::Finished(task) => {
                !self.owns(task) || self.pool.slot(task.slot).generation() != task.generation
            }
            Goal::Drained => false,
            Goal::Shutdown => self.shutdown.load(Ordering::Relaxed),
        }
    }

    #[inline(never)]
    fn idle(&self, goal: Goal) -> Nap {
        if self.queue.spin(|| self.has_reached(goal)) {
            return Nap::Woken;
        }
        if let Goal::Finished(task) = goal {
            self.pool.slot(task.slot).mark_awaited(task.generation);
        }
        self.queue.sleep(|| self.has_reached(goal))
    }

    /// In a stall no blocked task can ever start. Fails them all, and returns whether there were any.
    #[cold]
    fn break_cycles(&self) -> bool {
        self.unblock_dependants(&self.pool.all_keys(), Some(&Cause::Cycle.into()))
    }

    /// Lets the other workers reach [`Goal::Shutdown`].
    pub fn shut_down(&self) {
        self.shutdown.store(true, Ordering::Relaxed);
        (0..self.workers()).for_each(|worker| self.queue.wake(worker));
    }
}
