//! Tasks with dependencies, run on SPE threads.
