//! Tasks with dependencies, run on SPE threads.
//!
//! A [`TaskManager`] owns the threads. A [`Spawner`] describes tasks and starts them. A running task
//! gets a [`Context`], with its SPE's local store and DMA from [`spe_sim`]. A [`Recording`] tells
//! where the time went. `docs/tasks.md` in the repository is the tutorial.
//!
//! ```
//! use cerium_taskmanager::{Config, Error, TaskManager};
//!
//! let manager = TaskManager::new(Config::default())?;
//! let mut squares = [0; 4];
//! manager.scope(|spawner| {
//!     let task = spawner.array("square", squares.iter_mut().enumerate(), |_, (number, square)| {
//!         *square = number * number;
//!         Ok(())
//!     });
//!     task.spawn();
//! })?;
//! assert_eq!(squares, [0, 1, 4, 9]);
//! # Ok::<(), Error>(())
//! ```

mod body;
mod buffer;
mod data;
mod error;
mod manager;
mod recording;
mod scheduler;
mod spawner;
mod task;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use buffer::{Buffer, Region};
pub use cerium_spe_sim as spe_sim;
pub use data::{Input, Output};
pub use error::{Cause, Error};
pub use manager::{Config, MAX_WORKERS, TaskManager};
pub use recording::{Recording, Run, Shares};
pub use spawner::{Context, Spawner, TaskBuilder};
pub use spe_sim::{Counters, MemoryModel};
pub use task::{Placement, TaskId};

/// Locks, ignoring poison: a task's panic is reported as its failure.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
