//! The TaskManager: its threads, and waiting for them.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use crate::recording::Observer;
use crate::scheduler::sync::thread;
use crate::scheduler::{Goal, Graph};
use crate::spe_sim::{Mailbox, Spe};
use crate::task::Origin;
use crate::worker::Worker;
use crate::{Cause, Counters, Error, MemoryModel, Recording, Spawner, TaskId};

/// The most workers that a manager may have.
pub const MAX_WORKERS: usize = 1024;

/// Generous, since untouched pages cost nothing.
const STACK_BYTES: usize = if cfg!(test) { 1 << 14 } else { 8 << 20 };

/// How to set up a [`TaskManager`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// How many threads compute, the caller included. By default, one for each available core.
    ///
    /// With one, every task runs on the caller while it waits, always in the same order.
    pub workers: usize,
    /// How the SPEs reach main memory.
    pub memory: MemoryModel,
}

impl Default for Config {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { workers: cores.min(MAX_WORKERS), memory: MemoryModel::default() }
    }
}

/// Runs tasks on a fixed set of SPEs: one for each of its threads, and one for the calling thread,
/// which works while it waits.
///
/// It may move to another thread but not be shared. Dropping it finishes every task first.
pub struct TaskManager {
    spawner: Spawner<'static>,
    memory: MemoryModel,
    mailboxes: Vec<Mailbox>,
    threads: Vec<thread::JoinHandle<()>>,
}

#[expect(unsafe_code)]
// SAFETY: only the spawner's `Rc` is not `Send`. Its clones are made and dropped within calls that
// borrow the manager, and are lent only by reference, so none exists when the manager moves.
unsafe impl Send for TaskManager {}

impl TaskManager {
    /// Starts the worker threads.
    pub fn new(Config { workers, memory }: Config) -> Result<Self, Error> {
        if !(1..=MAX_WORKERS).contains(&workers) {
            return Err(Cause::WorkerCount(workers).into());
        }
        let mut mailboxes = Vec::new();
        let parts = Graph::for_workers(workers).zip(Observer::for_workers(workers));
        let mut workers: Vec<_> = parts
            .map(|(graph, observer)| {
                let spe = Spe::new(memory);
                mailboxes.push(spe.mailbox().other_end());
                Worker::new(graph, observer, spe)
            })
            .collect();
        let spawner = Spawner::new(Rc::new(workers.remove(0)), Origin::Caller { scope: None });
        let mut manager = Self { spawner, memory, mailboxes, threads: Vec::new() };
        for worker in workers {
            let thread = thread::Builder::new()
                .name(format!("SPE {}", worker.graph.worker()))
                .stack_size(STACK_BYTES)
                .spawn(move || Rc::new(worker).work_until(Goal::Shutdown));
            manager.threads.push(thread.map_err(Cause::Thread)?);
        }
        Ok(manager)
    }

    /// How many threads compute, the caller included.
    pub fn workers(&self) -> usize {
        self.caller().graph.workers()
    }

    /// How the SPEs reach main memory.
    pub fn memory(&self) -> MemoryModel {
        self.memory
    }

    /// The main thread's end of each SPE's mailboxes.
    pub fn mailboxes(&self) -> &[Mailbox] {
        &self.mailboxes
    }

    /// Spawns tasks that borrow nothing.
    pub fn spawner(&self) -> &Spawner<'static> {
        &self.spawner
    }

    /// Calls `spawn`, whose tasks may borrow from outside it, and works until they have all ended.
    ///
    /// Fails with the first of their failures.
    pub fn scope<'scope, R>(&self, spawn: impl FnOnce(&Spawner<'scope>) -> R) -> Result<R, Error> {
        let caller = self.caller();
        caller.assert_may_wait();
        let scope = caller.graph.open_scope();
        let spawner = Spawner::new(Rc::clone(caller), Origin::Caller { scope: Some(scope) });
        // Even a panic must not free what the tasks borrow before they have ended.
        let result = catch_unwind(AssertUnwindSafe(|| spawn(&spawner)));
        caller.graph.close_scope(scope);
        let outcome = self.wait(scope);
        let value = result.unwrap_or_else(|panic| resume_unwind(panic));
        outcome.map(|()| value)
    }

    /// Works until `task` has finished, if it has not already, and tells how it ended.
    pub fn wait(&self, task: TaskId) -> Result<(), Error> {
        let caller = self.caller();
        caller.assert_may_wait();
        caller.observer.waiting_for(task, || caller.work_until(Goal::Finished(task)));
        caller.graph.outcome(task)
    }

    /// The counters of all SPEs added up, for the runs of tasks that have ended.
    pub fn counters(&self) -> Counters {
        self.caller().observer.counters()
    }

    /// Starts the counters again from zero.
    pub fn reset_counters(&self) {
        self.caller().observer.reset_counters();
    }

    /// Starts to record what every worker does, discarding any recording in progress.
    ///
    /// For a faithful record, start and stop while no task is in flight.
    pub fn start_recording(&self) {
        self.caller().observer.start_recording();
    }

    /// What has happened since [`start_recording`](Self::start_recording). Empty without that call.
    pub fn stop_recording(&self) -> Recording {
        self.caller().observer.stop_recording()
    }

    fn caller(&self) -> &Rc<Worker> {
        &self.spawner.worker
    }
}

impl Drop for TaskManager {
    fn drop(&mut self) {
        // If a thread could not be started there are no tasks, and not everybody would fall asleep.
        if self.threads.len() + 1 == self.workers() {
            self.caller().work_until(Goal::Drained);
        }
        self.caller().graph.shut_down();
        for thread in self.threads.drain(..) {
            thread.join().expect("workers catch every panic");
        }
    }
}

impl std::fmt::Debug for TaskManager {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("TaskManager");
        fields.field("workers", &self.workers()).field("memory", &self.memory);
        fields.finish_non_exhaustive()
    }
}
