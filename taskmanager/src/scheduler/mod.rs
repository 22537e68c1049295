//! Which task runs next, and where. Nothing here knows what a task does.
//!
//! | module | job |
//! |---|---|
//! | [`graph`] | a task's life: spawned, blocked, ready, running, finished |
//! | [`slot`] | one task's shared state |
//! | [`pool`] | where slots come from |
//! | [`queue`] | ready tasks, and stealing |
//! | [`sleep`] | idle workers |
//! | [`sync`] | the primitives, which unit tests swap for loom's |

#[cfg(test)]
mod checks;
mod graph;
mod pool;
mod queue;
mod sleep;
mod slot;
pub(crate) mod sync;

pub(crate) use graph::{Claim, Draft, Goal, Graph, Work};
pub(crate) use pool::SlotKey;
