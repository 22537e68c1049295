//! Ending on a signal, promptly, and with no temporary file left behind.
//!
//! A thread waits for signals. Whoever has a temporary file holds a lock that this thread must take
//! before it ends the process, so nothing else needs to poll.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static TEMPORARY_FILES: RwLock<()> = RwLock::new(());

/// Puts off the end of the process for as long as the result lives.
pub fn hold() -> RwLockReadGuard<'static, ()> {
    TEMPORARY_FILES.read().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, SIGINT and SIGTERM print `message` before they end the process.
#[cfg(unix)]
pub fn watch(message: impl Fn() -> String + Send + 'static) -> anyhow::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Catching SIGXFSZ turns a write past `ulimit -f` into an ordinary error.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _nobody_writes = TEMPORARY_FILES.write();
            crate::messages::last(&message());
            // Dying of the signal itself tells a shell to leave its loop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

/// Ctrl-C keeps its usual effect.
#[cfg(not(unix))]
pub fn watch(_message: impl Fn() -> String + Send + 'static) -> anyhow::Result<()> {
    Ok(())
}
