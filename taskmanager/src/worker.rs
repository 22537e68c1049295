//! A thread that runs tasks on its SPE.

use std::cell::RefCell;
use std::rc::Rc;

use crate::error::catch_panic;
use crate::recording::Observer;
use crate::scheduler::{Claim, Goal, Graph, Work};
use crate::spe_sim::{DataSizes, DoubleBuffer, Spe};
use crate::task::Origin;
use crate::{Context, Error, MemoryModel, Spawner, TaskId};

/// All that belongs to one thread.
pub(crate) struct Worker {
    pub graph: Graph,
    pub observer: Observer,
    spe: RefCell<Spe>,
    /// Emptied lists of dependencies, for task builders to reuse.
    pub spare_lists: RefCell<Vec<Vec<TaskId>>>,
}

impl Worker {
    pub fn new(graph: Graph, observer: Observer, spe: Spe) -> Self {
        Self { graph, observer, spe: spe.into(), spare_lists: RefCell::default() }
    }

    /// Panics if this thread is running a task, which must never block.
    #[track_caller]
    pub fn assert_may_wait(&self) {
        assert!(self.spe.try_borrow_mut().is_ok(), "a task cannot wait: use `wait_for`");
    }

    /// Runs tasks, or sleeps, until the goal is reached.
    pub fn work_until(self: &Rc<Self>, goal: Goal) {
        let spe = &mut *self.spe.borrow_mut();
        let guard = AbortOnUnwind;
        while let Some(mut claim) = self.graph.next(goal, || self.observer.end_idling()) {
            self.observer.start_run(spe);
            if let Work::Data(task) = &claim.work {
                let sizes = task.sizes();
                self.stream(spe, claim, sizes, goal);
                continue;
            }
            let id = claim.id;
            let outcome = self.run(spe, &mut claim, |cx, work| match work {
                Work::Once(body) => body(cx),
                Work::Index(body, index) => body(cx, *index),
                Work::Callback(callback) => {
                    callback(self.graph.outcome(id).as_ref().copied());
                    Ok(())
                }
                Work::Data(_) => unreachable!("data tasks are streamed"),
            });
            self.graph.end(claim.ended(outcome));
        }
        std::mem::forget(guard);
    }

    /// Calls `code` as the claimed task, with a fresh local store, and ends the observed run.
    #[inline(always)]
    fn run(
        self: &Rc<Self>,
        spe: &mut Spe,
        claim: &mut Claim<'_>,
        code: impl FnOnce(&Context<'_, 'static>, &mut Work<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let spawner = Spawner::new(Rc::clone(self), Origin::Task(claim.id));
        let outcome = catch_panic(|| code(&Context::new(spe, &spawner), &mut claim.work));
        spe.reset();
        self.observer.end_run(spe, claim);
        outcome
    }

    /// Runs a data task. Under the Cell model, goes on to any that follow it and fit the same
    /// buffers, reading task n+1's input and writing task n−1's output while task n runs.
    #[inline(never)]
    fn stream(self: &Rc<Self>, spe: &mut Spe, first: Claim<'_>, sizes: DataSizes, goal: Goal) {
        let mut buffers = DoubleBuffer::new(sizes);
        let mut reading = self.start_reading(spe, &mut buffers, first);
        let mut writing = None;
        while let Some(mut current) = reading.take() {
            if spe.model() == MemoryModel::Cell && !self.graph.has_reached(goal) {
                let next = self.graph.next_data_task(|task| task.sizes() == sizes);
                reading = next.and_then(|next| self.start_reading(spe, &mut buffers, next));
            }
            self.graph.settle();
            let is_last = reading.is_none();
            let outcome = self.run(spe, &mut current, |cx, work| {
                let Work::Data(task) = work else { unreachable!("only data tasks are streamed") };
                let outcome = task.run(&mut buffers, cx);
                if is_last {
                    buffers.flush(cx.spe());
                }
                outcome
            });
            if let Some(written) = writing.replace(current.ended(outcome)) {
                self.graph.end(written);
            }
            if !is_last {
                self.observer.start_run(spe);
            }
        }
        if let Some(written) = writing {
            self.graph.end(written);
        }
    }

    /// Starts to fetch a data task's input, or else ends the task.
    fn start_reading<'a>(
        &self,
        spe: &mut Spe,
        buffers: &mut DoubleBuffer,
        mut claim: Claim<'a>,
    ) -> Option<Claim<'a>> {
        let Work::Data(task) = &mut claim.work else {
            unreachable!("only data tasks are streamed")
        };
        let outcome = task.read(buffers, spe);
        spe.reset();
        if outcome.is_ok() {
            return Some(claim);
        }
        self.graph.end(claim.ended(outcome));
        None
    }
}

/// Tasks' panics are caught. If anything else unwound out of a wait, it would free what running
/// tasks still borrow.
struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}
