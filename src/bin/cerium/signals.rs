//! Ending on SIGINT, SIGTERM or SIGHUP. Elsewhere than on Unix, Ctrl-C keeps its usual effect.

#![allow(unsafe_code)]

use anyhow::Result;

/// From now on, a thread waits for a signal, and then ends the process with a message.
#[cfg(unix)]
pub fn watch() -> Result<()> {
    use anyhow::Context;
    use libc::{SIG_IGN, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

    use crate::{ending, messages};

    // What `nohup` or a shell has asked to be ignored stays so.
    let wanted =
        [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&signal| !cerium::is_signal_ignored(signal));
    let mut signals = signal_hook::iterator::Signals::new(wanted)?;
    // A write past `ulimit -f` is then an ordinary error.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(SIGXFSZ, SIG_IGN) };
    let wait = move || {
        if let Some(signal) = signals.forever().next() {
            ending::stop_writing();
            messages::last(format_args!("interrupted{}", ending::progress()));
            // Dying of the signal itself tells a shell to leave its loop too.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).context("cannot start a thread")?;
    Ok(())
}

#[cfg(not(unix))]
pub fn watch() -> Result<()> {
    Ok(())
}
