//! Ending early, on a signal or for want of memory: promptly, with a message that says how far the
//! work has come, and with no temporary file left behind.
//!
//! Whoever has a temporary file holds a lock that the ending thread must take, so nothing needs to
//! poll. Nothing on the way out allocates.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use cerium::output::printable;

static TEMPORARY_FILES: RwLock<()> = RwLock::new(());
static PROGRESS: OnceLock<Arc<dyn Display + Send + Sync>> = OnceLock::new();
static MODELS_AT_HAND: Mutex<Vec<String>> = Mutex::new(Vec::new());

thread_local! {
    /// Kept here, so that a thread that runs out of memory while it writes can let go.
    static HOLD: Cell<Option<ManuallyDrop<RwLockReadGuard<'static, ()>>>> = const { Cell::new(None) };
}

/// Puts off the end of the process until `write` is done.
pub fn uninterrupted<T>(write: impl FnOnce() -> T) -> T {
    let hold = TEMPORARY_FILES.read().unwrap_or_else(PoisonError::into_inner);
    HOLD.set(Some(ManuallyDrop::new(hold)));
    let outcome = write();
    let_go();
    outcome
}

/// Waits for the files that are being written, and lets no other begin. Only the first caller ever
/// returns, and it must end the process.
pub fn stop_writing() {
    let_go();
    std::mem::forget(TEMPORARY_FILES.write());
}

fn let_go() {
    drop(HOLD.take().map(ManuallyDrop::into_inner));
}

/// Makes `progress` a part of any last message.
pub fn report_progress(progress: Arc<dyn Display + Send + Sync>) {
    PROGRESS.get_or_init(|| progress);
}

/// What follows the cause in a last message.
pub fn progress() -> impl Display {
    fmt::from_fn(|f| {
        PROGRESS.get().map_or(Ok(()), |it| write!(f, ": {it}; --skip-existing resumes"))
    })
}

/// Counts a model among those [at hand](models_at_hand), for as long as it lives.
pub struct AtHand(String);

impl AtHand {
    pub fn new(model: &Path) -> Self {
        let name = printable(&model.display().to_string());
        MODELS_AT_HAND.lock().unwrap_or_else(PoisonError::into_inner).push(name.clone());
        Self(name)
    }
}

impl Drop for AtHand {
    fn drop(&mut self) {
        MODELS_AT_HAND.lock().unwrap_or_else(PoisonError::into_inner).retain(|it| *it != self.0);
    }
}

/// The names of the models that are being worked on, to begin a last message with.
pub fn models_at_hand() -> impl Display {
    fmt::from_fn(|f| {
        // The thread that holds the lock may be one that has run out of memory.
        let Ok(names) = MODELS_AT_HAND.try_lock() else { return Ok(()) };
        let mut names = names.iter().peekable();
        while let Some(name) = names.next() {
            write!(f, "{name}{} ", if names.peek().is_some() { ',' } else { ':' })?;
        }
        Ok(())
    })
}
