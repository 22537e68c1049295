//! What the workers did, and three ways to look at it: shares, a timeline, and a prediction.

mod observer;
mod predict;
mod shares;
mod trace;

use std::collections::HashMap;
use std::time::Duration;

pub(crate) use observer::Observer;
pub use shares::Shares;

use crate::spe_sim::Direction;
use crate::{Placement, TaskId};

/// All that a manager did between [`start_recording`](crate::TaskManager::start_recording) and
/// [`stop_recording`](crate::TaskManager::stop_recording). Times count from the first of those.
#[derive(Clone, Debug)]
pub struct Recording {
    duration: Duration,
    workers: usize,
    runs: Vec<Run>,
    /// What the caller's own code did, in order.
    script: Vec<Step>,
    links: HashMap<TaskId, Links>,
}

/// One run of a task's body. An `iterate` has one for each index.
#[derive(Clone, Debug)]
pub struct Run {
    /// The task.
    pub task: TaskId,
    /// The task's name.
    pub name: &'static str,
    /// The index, if the task is an `iterate` or an array.
    pub index: Option<usize>,
    /// The SPE that ran it.
    pub worker: usize,
    /// When the body started.
    pub start: Duration,
    /// When the body ended.
    pub end: Duration,
    /// The scheduler's work since this worker last ran a task, idled or began to wait.
    overhead: Duration,
    children: Vec<Spawn>,
    dma: Vec<Transfer>,
}

#[derive(Clone, Copy, Debug)]
struct Spawn {
    task: TaskId,
    at: Duration,
}

#[derive(Clone, Copy, Debug)]
struct Transfer {
    start: Duration,
    modelled: Duration,
    direction: Direction,
    bytes: usize,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Spawn(Spawn),
    Wait(Wait),
}

#[derive(Clone, Copy, Debug)]
struct Wait {
    task: TaskId,
    start: Duration,
    end: Duration,
    /// The scheduler's work after the caller's last run, or its last idling.
    overhead: Duration,
}

/// A task's place in the graph.
#[derive(Clone, Debug)]
struct Links {
    parent: Option<TaskId>,
    dependencies: Vec<TaskId>,
    placement: Placement,
}

impl Recording {
    /// How long the recording lasted.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// How many workers the manager had.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// Every run, worker by worker, in order of time.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The task or scope that spawned `task` during the recording.
    pub fn parent(&self, task: TaskId) -> Option<TaskId> {
        self.links.get(&task)?.parent
    }

    /// What `task` was told to wait for, if it was spawned during the recording.
    pub fn dependencies(&self, task: TaskId) -> &[TaskId] {
        self.links.get(&task).map_or(&[], |links| &links.dependencies)
    }

    fn waits(&self) -> impl Iterator<Item = &Wait> {
        self.script.iter().filter_map(|step| match step {
            Step::Wait(wait) => Some(wait),
            Step::Spawn(_) => None,
        })
    }

    /// When the caller was in its own code: from the start or a wait, to a wait or the end.
    fn main_thread_spans(&self) -> impl Iterator<Item = (Duration, Duration)> {
        let starts = [Duration::ZERO].into_iter().chain(self.waits().map(|wait| wait.end));
        starts.zip(self.waits().map(|wait| wait.start).chain([self.duration]))
    }
}
