//! From a draft to a blocked or ready task.

use super::Graph;
use crate::body::Body;
use crate::scheduler::pool::SlotKey;
use crate::scheduler::queue::Job;
use crate::scheduler::slot::Contents;
use crate::scheduler::sync::Ordering;
use crate::task::Origin;
use crate::{Cause, Placement, TaskId};

/// A task that has a slot but has not been spawned. Nobody else knows of it.
#[must_use]
pub(crate) struct Draft(SlotKey);

impl Graph {
    /// Takes a slot for a new task. `body` is called last, so that it can build its result in place.
    #[inline(always)]
    pub fn draft(&self, name: &'static str, body: impl FnOnce() -> Body<'static>) -> Draft {
        let key = self.pool.take();
        // SAFETY: a free slot is its taker's alone.
        let contents = unsafe { self.pool.slot(key).contents_mut() };
        contents.name = name;
        // The old body is `Empty`.
        std::mem::forget(std::mem::replace(&mut contents.body, body()));
        Draft(key)
    }

    /// The id that the task will have.
    #[inline]
    pub fn id_for(&self, draft: &Draft) -> TaskId {
        self.id_of(draft.0)
    }

    /// Drops the body of a task that will not be spawned after all.
    #[cold]
    pub fn discard(&self, Draft(key): Draft) {
        // SAFETY: the draft was the only way to the slot.
        let body = unsafe { &mut self.pool.slot(key).contents_mut().body };
        let _dropped_last = std::mem::replace(body, Body::Empty);
        self.pool.put_back(key);
    }

    /// Adds a task. The origin's parent must be an open scope, or be running on this worker.
    #[inline]
    pub fn spawn(
        &self,
        draft: Draft,
        origin: &Origin,
        placement: Placement,
        dependencies: &[TaskId],
    ) {
        let key = draft.0;
        let parent = origin.parent().map(|parent| parent.slot);
        if let Some(parent) = parent {
            self.take_hold(parent);
        }
        let only_worker = placement.worker().and_then(|spe| self.check_spe(&draft, spe));
        self.occupy(draft, parent, only_worker);
        if dependencies.is_empty() || self.link(key, dependencies) {
            self.make_ready(key, matches!(origin, Origin::Caller { .. }));
        }
    }

    /// Fails the task if there is no such SPE.
    fn check_spe(&self, draft: &Draft, spe: usize) -> Option<u16> {
        let workers = self.workers();
        if spe >= workers {
            self.pool.slot(draft.0).fail(Cause::NoSuchSpe { spe, workers }.into());
            return None;
        }
        spe.try_into().ok()
    }

    /// Adds a task that has no body, and is held until [`Self::close_scope`].
    pub fn open_scope(&self) -> TaskId {
        let draft = self.draft("scope", || Body::Empty);
        let scope = self.id_for(&draft);
        self.occupy(draft, None, None);
        scope
    }

    pub fn close_scope(&self, scope: TaskId) {
        self.return_hold(scope.slot);
    }

    #[inline]
    fn occupy(&self, Draft(key): Draft, parent: Option<SlotKey>, only_worker: Option<u16>) {
        let slot = self.pool.slot(key);
        // SAFETY: the draft was the only way to the slot.
        let contents = unsafe { slot.contents_mut() };
        (contents.parent, contents.only_worker) = (parent, only_worker);
        slot.holds.store(self.jobs_for(contents), Ordering::Relaxed);
        slot.next_index.store(0, Ordering::Relaxed);
    }

    #[inline]
    pub(super) fn id_of(&self, key: SlotKey) -> TaskId {
        TaskId { manager: self.manager, slot: key, generation: self.pool.slot(key).generation() }
    }

    #[inline]
    fn jobs_for(&self, contents: &Contents) -> usize {
        match (&contents.body, contents.only_worker) {
            (Body::Iterate { count, .. }, None) => (*count).min(self.workers()).max(1),
            _ => 1,
        }
    }

    /// Makes a new task wait for others, and returns whether they have all finished already.
    fn link(&self, key: SlotKey, dependencies: &[TaskId]) -> bool {
        let slot = self.pool.slot(key);
        // One more than can finish, so that the task does not start half linked.
        slot.blockers.store(dependencies.len() + 1, Ordering::Relaxed);
        let mut lifted = 1;
        for &dependency in dependencies {
            if self.owns(dependency)
                && self.pool.slot(dependency.slot).add_dependant(dependency.generation, key)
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
    pub(super) fn make_ready(&self, key: SlotKey, submitted: bool) {
        // SAFETY: the task has no job yet, and the borrow ends before it has.
        let contents = unsafe { self.pool.slot(key).contents() };
        let (jobs, worker) = (self.jobs_for(contents), contents.only_worker);
        for _ in 0..jobs {
            let job = Job { slot: key };
            match worker {
                Some(worker) => self.queue.place(job, worker.into()),
                None if submitted => self.queue.submit(job),
                None => self.queue.push(job),
            }
        }
    }
}
