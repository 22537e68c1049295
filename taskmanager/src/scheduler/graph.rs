//! The life of a task.
//!
//! ```text
//! spawn → blocked ─ last dependency finishes → ready ─ claim → running ─ last hold goes → finished
//! ```
//!
//! **Holds.** A task finishes when nothing holds it. Each queued [`Job`] is a hold, as are each
//! running [`Claim`] and each unfinished child. An `iterate` has a job for every worker that could
//! help. Whoever pops one takes the next index and puts the job back, under the children that the
//! index will spawn, which therefore run first.
//!
//! **Credit.** Siblings would all fight over their parent's count of holds. So a worker buys holds
//! in bulk, and keeps those that come back to it, for one task at a time. That delays nothing,
//! provided that it settles up before doing anything that the task is not waiting for anyway.
//!
//! **Who may touch a slot's contents.** The spawner writes them before anybody knows of the task.
//! Whoever has a hold may read them, and so may whoever unblocks the task. A task that runs once has
//! a single job, whose claim may change them. So may whoever removes the last hold.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use super::pool::Pool;
use super::queue::{Job, Queue};
use super::sleep::Nap;
use super::slot::{Contents, Slot};
use super::sync::{AtomicBool, Ordering};
use crate::body::{Body, CallbackFn, IndexFn, OnceFn};
use crate::data::DataTask;
use crate::error::catch_panic;
use crate::task::{CALLER, Origin, Task};
use crate::{Cause, Error, Placement, TaskId};

/// How many holds a worker buys at once.
const BULK: usize = 64;

/// Holds on one task that a worker owns but is not using.
#[derive(Clone, Copy)]
struct Credit {
    slot: u32,
    holds: usize,
}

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

/// A run of a task, which must be passed to [`Graph::end`].
#[must_use]
pub(crate) struct Claim<'a> {
    pub id: TaskId,
    pub name: &'static str,
    pub work: Work<'a>,
}

/// The code that a [`Claim`] is to run.
pub(crate) enum Work<'a> {
    Once(&'a mut OnceFn<'static>),
    Index(&'a IndexFn<'static>, usize),
    Data(&'a mut (dyn DataTask<'static> + 'static)),
    Callback(&'a mut CallbackFn<'static>, Option<Error>),
}

/// One worker's access to all tasks.
pub(crate) struct Graph {
    manager: u32,
    pool: Pool,
    queue: Queue,
    shutdown: Arc<AtomicBool>,
    credit: Cell<Option<Credit>>,
    /// Spare room for the dependants of a finished task.
    unblocked: Cell<Vec<u32>>,
}

/// Spawning.
impl Graph {
    /// A view of one new graph for each worker, the caller's first.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        static MANAGERS: AtomicU32 = AtomicU32::new(0);
        let manager = MANAGERS.fetch_add(1, Ordering::Relaxed);
        let shutdown = Arc::new(AtomicBool::new(false));
        Pool::for_workers(workers).zip(Queue::for_workers(workers)).map(move |(pool, queue)| Self {
            manager,
            pool,
            queue,
            shutdown: Arc::clone(&shutdown),
            credit: Cell::new(None),
            unblocked: Vec::with_capacity(BULK).into(),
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

    /// Adds a task. The origin's parent must be an open scope, or be running on this worker.
    #[inline]
    pub fn spawn(&self, mut task: Task, origin: Origin, dependencies: &[TaskId]) -> TaskId {
        let parent = origin.parent().map(|parent| parent.slot);
        if let Some(parent) = parent {
            self.take_hold(parent);
        }
        let missing_spe = task.placement.worker().filter(|&spe| spe >= self.workers());
        if missing_spe.is_some() {
            task.placement = Placement::Any;
        }
        let (id, slot) = self.occupy(Contents { parent, task });
        if let Some(spe) = missing_spe {
            slot.fail(Cause::NoSuchSpe { spe, workers: self.workers() }.into());
        }
        if dependencies.is_empty() || self.link(id.slot, dependencies) {
            self.make_ready(id.slot, matches!(origin, Origin::Caller { .. }));
        }
        id
    }

    /// Adds a task that has no body, and is held until [`Self::close_scope`].
    pub fn open_scope(&self) -> TaskId {
        let task = Task { name: "scope", placement: Placement::Any, body: Body::Empty };
        self.occupy(Contents { parent: None, task }).0
    }

    pub fn close_scope(&self, scope: TaskId) {
        self.return_hold(scope.slot);
    }

    #[inline]
    fn occupy(&self, contents: Contents) -> (TaskId, &Slot) {
        let index = self.pool.take();
        let slot = self.pool.slot(index);
        slot.holds.store(self.jobs_for(&contents.task), Ordering::Relaxed);
        slot.next_index.store(0, Ordering::Relaxed);
        // SAFETY: a free slot is its taker's alone. Its body is `Empty`, and need not be dropped.
        unsafe { std::ptr::write(slot.contents_mut(), contents) };
        (self.id_of(index, slot), slot)
    }

    #[inline]
    fn id_of(&self, index: u32, slot: &Slot) -> TaskId {
        TaskId { manager: self.manager, slot: index, generation: slot.generation() }
    }

    #[inline]
    fn jobs_for(&self, task: &Task) -> usize {
        match (&task.body, task.placement) {
            (Body::Iterate { count, .. }, Placement::Any) => (*count).clamp(1, self.workers()),
            _ => 1,
        }
    }

    /// Makes a new task wait for others, and returns whether they have all finished already.
    fn link(&self, index: u32, dependencies: &[TaskId]) -> bool {
        let slot = self.pool.slot(index);
        // One more than can finish, so that the task does not start half linked.
        slot.blockers.store(dependencies.len() + 1, Ordering::Relaxed);
        let mut lifted = 1;
        for &dependency in dependencies {
            if self.owns(dependency)
                && self.pool.slot(dependency.slot).add_dependant(dependency.generation, index)
            {
                continue;
            }
            lifted += 1;
            if let Err(error) = self.outcome(dependency) {
                slot.fail(error);
            }
        }
        slot.blockers.fetch_sub(lifted, Ordering::AcqRel) == lifted
    }

    #[inline]
    fn make_ready(&self, index: u32, submitted: bool) {
        // SAFETY: the task has no job yet, and the borrow ends before it has.
        let task = unsafe { &self.pool.slot(index).contents().task };
        let (jobs, worker) = (self.jobs_for(task), task.placement.worker());
        for _ in 0..jobs {
            let job = Job { slot: index };
            match worker {
                Some(worker) => self.queue.place(job, worker),
                None if submitted => self.queue.submit(job),
                None => self.queue.push(job),
            }
        }
    }
}

/// Running.
impl Graph {
    /// The next thing to run, or `None` once the goal is reached. Calls `on_wake` after idling.
    #[inline]
    pub fn next(&self, goal: Goal, on_wake: impl Fn()) -> Option<Claim<'_>> {
        while !self.has_reached(goal) {
            let job = self.queue.pop();
            if self.must_settle_before(job.as_ref()) {
                // Settling may reach the goal, or unblock something that should go first.
                job.into_iter().for_each(|job| self.put_back(job));
                self.settle();
            } else if let Some(job) = job.or_else(|| self.queue.steal()) {
                if let Some(claim) = self.claim(job) {
                    return Some(claim);
                }
            } else if self.idle(goal) == Nap::Stalled && !self.break_cycles() {
                break;
            } else {
                on_wake();
            }
        }
        self.settle();
        self.queue.leave();
        None
    }

    /// The next of this worker's own jobs, if it is a data task that `accept` agrees to.
    pub fn next_data_task(
        &self,
        accept: impl FnOnce(&dyn DataTask<'static>) -> bool,
    ) -> Option<Claim<'_>> {
        let job = self.queue.pop()?;
        if matches!(&self.contents_of(&job).task.body, Body::Data(task) if accept(&**task)) {
            return self.claim(job);
        }
        self.put_back(job);
        None
    }

    /// Turns a job into a run, unless its task has failed or has no index left.
    #[inline]
    fn claim(&self, job: Job) -> Option<Claim<'_>> {
        let index = job.slot;
        let slot = self.pool.slot(index);
        let (id, failed) = (self.id_of(index, slot), slot.has_failed());
        // SAFETY: the job's hold passes to the claim, or is returned after the last use.
        let Task { name, body, .. } = unsafe { &slot.contents().task };
        let name = *name;
        let work = if let Body::Iterate { count, body } = body {
            let next = slot.next_index.fetch_add(1, Ordering::Relaxed);
            if !failed && next + 1 < *count {
                self.take_hold(index);
                self.put_back(job);
            }
            (!failed && next < *count).then_some(Work::Index(&**body, next))
        } else {
            // SAFETY: as above, and this is the task's only job.
            match unsafe { &mut slot.contents_mut().task.body } {
                Body::Callback(body) => {
                    Some(Work::Callback(&mut **body, slot.outcome(id.generation).err()))
                }
                Body::Once(body) if !failed => Some(Work::Once(&mut **body)),
                Body::Data(task) if !failed => Some(Work::Data(&mut **task)),
                _ => None,
            }
        };
        if work.is_none() {
            self.return_hold(index);
        }
        Some(Claim { id, name, work: work? })
    }

    /// Ends a run, and with it the task unless something else holds it.
    #[inline]
    pub fn end(&self, claim: Claim<'_>, outcome: Result<(), Error>) {
        let index = claim.id.slot;
        if let Err(error) = outcome {
            self.pool.slot(index).fail(error);
        }
        if matches!(claim.work, Work::Index(..)) {
            self.return_hold(index);
        } else if let Some(parent) = self.release(index, 1 + self.take_credit(index)) {
            self.return_hold(parent);
        }
    }

    #[inline]
    fn contents_of<'a>(&'a self, job: &'a Job) -> &'a Contents {
        // SAFETY: the job holds the task, and only a claim of its sole job could change it.
        unsafe { self.pool.slot(job.slot).contents() }
    }

    #[inline]
    fn put_back(&self, job: Job) {
        match self.contents_of(&job).task.placement {
            Placement::Any => self.queue.push(job),
            _ => self.queue.replace(job),
        }
    }
}

/// Finishing.
impl Graph {
    /// Adds a hold to a task that this worker already holds.
    #[inline]
    fn take_hold(&self, slot: u32) {
        let mut holds = self.take_credit(slot);
        if holds == 0 {
            self.settle();
            self.pool.slot(slot).holds.fetch_add(BULK, Ordering::Relaxed);
            holds = BULK;
        }
        self.credit.set((holds > 1).then_some(Credit { slot, holds: holds - 1 }));
    }

    #[inline]
    fn return_hold(&self, slot: u32) {
        let holds = self.take_credit(slot) + 1;
        self.settle();
        self.credit.set(Some(Credit { slot, holds }));
    }

    #[inline]
    fn take_credit(&self, slot: u32) -> usize {
        let credit = self.credit.get().filter(|credit| credit.slot == slot);
        credit.inspect(|_| self.credit.set(None)).map_or(0, |credit| credit.holds)
    }

    #[inline]
    fn must_settle_before(&self, job: Option<&Job>) -> bool {
        self.credit.get().is_some_and(|Credit { slot, .. }| {
            job.is_none_or(|job| job.slot != slot && self.contents_of(job).parent != Some(slot))
        })
    }

    /// Gives up this worker's credit, which may finish a task, its parent, and so on.
    #[inline]
    pub fn settle(&self) {
        if let Some(Credit { mut slot, mut holds }) = self.credit.take() {
            while let Some(parent) = self.release(slot, holds) {
                (slot, holds) = (parent, 1);
            }
        }
    }

    /// Removes holds. If they were the last, finishes the task and returns its hold on its parent.
    fn release(&self, index: u32, holds: usize) -> Option<u32> {
        let slot = self.pool.slot(index);
        // Nobody can add a hold without having one, so the owner of them all need not subtract.
        if slot.holds.load(Ordering::Acquire) != holds
            && slot.holds.fetch_sub(holds, Ordering::AcqRel) != holds
        {
            return None;
        }
        // SAFETY: the last hold was ours.
        let Contents { parent, task } = unsafe { slot.contents_mut() };
        let dropped = catch_panic(|| {
            task.body = Body::Empty;
            Ok(())
        });
        if let Err(error) = dropped {
            slot.fail(error);
        }

        let (parent, finished) = (*parent, slot.finish(task.name));
        if let (Some(parent), Some(error)) = (parent, &finished.failure) {
            self.pool.slot(parent).fail(error.clone());
        }
        if finished.watched {
            self.unblock_dependants([slot], finished.failure.as_ref());
        }
        if finished.awaited {
            self.queue.wake(CALLER);
        }
        self.pool.put_back(index);
        parent
    }

    /// Stops anything from waiting for these tasks, and returns whether anything did.
    fn unblock_dependants<'a>(
        &self,
        slots: impl IntoIterator<Item = &'a Slot>,
        failure: Option<&Error>,
    ) -> bool {
        let mut unblocked = self.unblocked.take();
        slots.into_iter().for_each(|slot| slot.drain_dependants(&mut unblocked));
        let any = !unblocked.is_empty();
        // Backwards, so that this worker pops them in the order that they were spawned.
        while let Some(index) = unblocked.pop() {
            let dependant = self.pool.slot(index);
            if let Some(error) = failure {
                dependant.fail(error.clone());
            }
            if dependant.blockers.fetch_sub(1, Ordering::AcqRel) == 1 {
                self.make_ready(index, false);
            }
        }
        self.unblocked.set(unblocked);
        any
    }
}

/// Waiting.
impl Graph {
    #[inline]
    fn owns(&self, task: TaskId) -> bool {
        task.manager == self.manager
    }

    /// How a finished task ended.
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
        self.unblock_dependants(self.pool.slots(), Some(&Cause::Cycle.into()))
    }

    /// Lets the other workers reach [`Goal::Shutdown`].
    pub fn shut_down(&self) {
        self.shutdown.store(true, Ordering::Relaxed);
        (0..self.workers()).for_each(|worker| self.queue.wake(worker));
    }
}
