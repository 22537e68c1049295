//! Why a task failed, and which task it was.

use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::{MAX_WORKERS, spe_sim};

/// A failure. It passes unchanged to the failed task's parent and dependants, so it always names
/// the task where things first went wrong.
#[derive(Clone, Debug)]
pub struct Error(Arc<Failure>);

/// Behind a pointer, so that a task's result fits in a register.
#[derive(Clone, Debug)]
struct Failure {
    task: Option<&'static str>,
    cause: Arc<Cause>,
}

/// What went wrong.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The SPE refused a request, such as one for more than its local store holds.
    #[error(transparent)]
    Spe(#[from] spe_sim::Error),
    /// The task panicked, with this message.
    #[error("panicked: {0}")]
    Panic(String),
    /// The task could never start, because a task waits for one of its own ancestors.
    #[error("dependency cycle: a task waits for one that cannot finish without it")]
    Cycle,
    /// A [`TaskId`](crate::TaskId) was given to a manager that did not issue it.
    #[error("cannot wait for a task of another TaskManager")]
    ForeignTask,
    /// The task was placed on an SPE that the manager does not have.
    #[error("there is no SPE {spe}: they are numbered 0 to {}", workers - 1)]
    NoSuchSpe {
        /// The SPE asked for.
        spe: usize,
        /// How many there are.
        workers: usize,
    },
    /// These elements of a [`Buffer`](crate::Buffer) were wanted while in conflicting use.
    #[error("elements {0:?} of a buffer are already in use: is a `wait_for` missing?")]
    BufferInUse(Range<usize>),
    /// The manager cannot have this many workers.
    #[error("cannot have {0} workers: the range is 1 to {MAX_WORKERS}")]
    WorkerCount(usize),
    /// The system would not start a thread.
    #[error("cannot start a worker thread: {0}")]
    Thread(std::io::Error),
    /// The task's own error. See [`Error::other`].
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// Wraps any error or message, for a task to return.
    pub fn other(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Cause::Other(error.into()).into()
    }

    /// The name of the task that failed first, unless the error arose outside any task.
    pub fn task(&self) -> Option<&'static str> {
        self.0.task
    }

    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// Names the task, unless one is named already.
    pub(crate) fn blame(&mut self, task: &'static str) {
        if self.0.task.is_none() {
            Arc::make_mut(&mut self.0).task = Some(task);
        }
    }

    #[cold]
    fn from_panic(payload: Box<dyn Any + Send>) -> Self {
        let message = match payload.downcast_ref::<String>() {
            Some(message) => message,
            None => payload.downcast_ref::<&str>().copied().unwrap_or("(no message)"),
        };
        Cause::Panic(message.to_owned()).into()
    }
}

/// Runs a user's code, and turns its panic into an error.
#[inline]
pub(crate) fn catch_panic(code: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
    catch_unwind(AssertUnwindSafe(code)).unwrap_or_else(|payload| Err(Error::from_panic(payload)))
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(task) = self.task() {
            write!(formatter, "task `{task}`: ")?;
        }
        self.cause().fmt(formatter)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause().source()
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Arc::new(Failure { task: None, cause: Arc::new(cause) }))
    }
}

impl From<spe_sim::Error> for Error {
    fn from(error: spe_sim::Error) -> Self {
        Cause::Spe(error).into()
    }
}
