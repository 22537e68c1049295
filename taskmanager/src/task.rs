//! What is known of a task besides its body.

use crate::scheduler::SlotKey;

/// The worker that is the calling thread.
pub(crate) const CALLER: usize = 0;

/// Names a spawned task. It stays valid for ever, and never comes to mean another task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId {
    pub(crate) manager: u64,
    pub(crate) slot: SlotKey,
    pub(crate) generation: u64,
}

/// Where a task may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// On whichever SPE is free first.
    #[default]
    Any,
    /// On this SPE. They are numbered from 0, and SPE 0 is the main thread's.
    Spe(usize),
    /// On the thread that owns the manager, while it waits.
    Main,
}

impl Placement {
    /// The only worker that may run the task, if there is one.
    #[inline]
    pub(crate) fn worker(self) -> Option<usize> {
        match self {
            Self::Any => None,
            Self::Spe(spe) => Some(spe),
            Self::Main => Some(CALLER),
        }
    }
}

/// Who spawns a task.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    /// The calling thread, perhaps within a scope.
    Caller { scope: Option<TaskId> },
    /// A running task.
    Task(TaskId),
}

impl Origin {
    /// The scope or task that cannot finish before the new task has.
    #[inline]
    pub fn parent(self) -> Option<TaskId> {
        match self {
            Self::Caller { scope } => scope,
            Self::Task(task) => Some(task),
        }
    }
}
