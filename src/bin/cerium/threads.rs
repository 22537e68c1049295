//! How many threads work.

use anyhow::{Result, anyhow};
use cerium::taskmanager::Config;

/// The cores that this process may use.
pub fn cores() -> usize {
    Config::default().workers
}

/// Makes loading and encoding, too, keep to this many threads.
pub fn limit_loading(workers: usize) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(workers.min(cores()));
    // Its error already quotes its cause, which the chain of causes would print again.
    pool.build_global()
        .map_err(|error| anyhow!("cannot start the threads that load models: {error}"))
}
