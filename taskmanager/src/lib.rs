//! Tasks with dependencies, run on SPE threads.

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

pub use buffer::{Buffer, Region};
pub use cerium_spe_sim as spe_sim;
pub use data::{Input, Output};
pub use error::{Cause, Error};
pub use manager::{Config, MAX_WORKERS, TaskManager};
pub use recording::{Recording, Run, Shares};
pub use spawner::{Context, Spawner, TaskBuilder};
pub use spe_sim::{Counters, MemoryModel};
pub use task::{Placement, TaskId};
