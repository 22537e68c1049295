//! From a queued job to a run, and back.

use super::finish::Credit;
use super::{Goal, Graph};
use crate::body::{Body, CallbackFn, IndexFn, OnceFn};
use crate::data::DataTask;
use crate::scheduler::pool::SlotKey;
use crate::scheduler::queue::Job;
use crate::scheduler::sleep::Nap;
use crate::scheduler::slot::Contents;
use crate::scheduler::sync::Ordering;
use crate::{Error, TaskId};

/// The right and the duty to run a task, or one index of it.
#[must_use]
pub(crate) struct Claim<'a> {
    pub id: TaskId,
    pub name: &'static str,
    pub work: Work<'a>,
}

impl Claim<'_> {
    /// Lets go of the body, which [`Graph::end`] may drop.
    #[inline]
    pub fn ended(self, outcome: Result<(), Error>) -> Ended {
        Ended { key: self.id.slot, is_index: matches!(self.work, Work::Index(..)), outcome }
    }
}

/// A claim whose code has run. It holds its task until it is passed to [`Graph::end`].
#[must_use]
pub(crate) struct Ended {
    key: SlotKey,
    is_index: bool,
    outcome: Result<(), Error>,
}

/// The code that a [`Claim`] is to run.
pub(crate) enum Work<'a> {
    Once(&'a mut OnceFn<'static>),
    Index(&'a IndexFn<'static>, usize),
    Data(&'a mut (dyn DataTask<'static> + 'static)),
    Callback(&'a mut CallbackFn<'static>),
}

impl Graph {
    /// The next thing to run, or `None` once the goal is reached. Calls `on_wake` after idling.
    #[inline(always)]
    pub fn next(&self, goal: Goal, on_wake: impl Fn()) -> Option<Claim<'_>> {
        while !self.has_reached(goal) {
            let job = self.queue.pop();
            if self.must_settle_before(job.as_ref()) {
                // Settling may reach the goal, or unblock something that should go first.
                job.into_iter().for_each(|job| self.put_back(job));
                self.settle();
            } else if let Some(job) = job.or_else(|| self.queue.steal()) {
                if let Some(claim) = self.claim(job) {
                    self.queue.count_run();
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
        if matches!(&self.contents_of(&job).body, Body::Data(task) if accept(&**task)) {
            return self.claim(job);
        }
        self.put_back(job);
        None
    }

    /// Turns a job into a run, unless its task has failed or has no index left.
    #[inline(always)]
    fn claim(&self, job: Job) -> Option<Claim<'_>> {
        let key = job.slot;
        let slot = self.pool.slot(key);
        let (id, failed) = (self.id_of(key), slot.has_failed());
        // SAFETY: the job's hold passes to the claim, or is returned after the last use.
        let Contents { name, body, .. } = unsafe { slot.contents() };
        let name = *name;
        let work = if let Body::Iterate { count, body } = body {
            let next = slot.next_index.fetch_add(1, Ordering::Relaxed);
            if !failed && next + 1 < *count {
                self.take_hold(key);
                self.put_back(job);
            }
            (!failed && next < *count).then_some(Work::Index(&**body, next))
        } else {
            // SAFETY: as above, and this is the task's only job.
            match unsafe { &mut slot.contents_mut().body } {
                Body::Callback(body) => Some(Work::Callback(&mut **body)),
                Body::Once(body) if !failed => Some(Work::Once(&mut **body)),
                Body::Data(task) if !failed => Some(Work::Data(&mut **task)),
                _ => None,
            }
        };
        if work.is_none() {
            self.return_hold(key);
        }
        Some(Claim { id, name, work: work? })
    }

    /// Ends a run, and with it the task unless something else holds it.
    #[inline(always)]
    pub fn end(&self, Ended { key, is_index, outcome }: Ended) {
        if let Err(error) = outcome {
            self.pool.slot(key).fail(error);
        }
        if is_index {
            self.return_hold(key);
        } else if let Some(parent) = self.release(key, 1 + self.take_credit(key)) {
            self.return_hold(parent);
        }
    }

    /// Whether holding on to credit during `job`, or while idle, could delay a task's end.
    #[inline]
    fn must_settle_before(&self, job: Option<&Job>) -> bool {
        self.credit.get().is_some_and(|Credit { slot, .. }| {
            job.is_none_or(|job| job.slot != slot && self.contents_of(job).parent != Some(slot))
        })
    }

    #[inline]
    fn contents_of<'a>(&'a self, job: &'a Job) -> &'a Contents {
        // SAFETY: the job holds the task, and only a claim of its sole job could change it.
        unsafe { self.pool.slot(job.slot).contents() }
    }

    #[inline]
    fn put_back(&self, job: Job) {
        match self.contents_of(&job).only_worker {
            None => self.queue.push(job),
            Some(_) => self.queue.replace(job),
        }
    }
}
