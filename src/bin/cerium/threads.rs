//! How many threads work.

use anyhow::{Context, Result};
use cerium::taskmanager::Config;

/// The cores that this process may use.
pub fn cores() -> usize {
    Config::default().workers
}

/// Makes loading and encoding, too, keep to this many threads.
pub fn limit_loading(workers: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.min(cores()));
    pool.build_global().context("cannot start the threads that load models")
}
