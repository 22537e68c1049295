//! Ending cleanly on SIGINT, SIGTERM and their like.
//!
//! A handler only notes its signal. The game loop sees that, closes the display and writes its
//! files, and then the process dies of the signal, as whoever sent it expects. If the game is stuck
//! and never looks, a watchdog thread restores the screen and ends the process without it.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::{SIGABRT, SIGINT, TERM_SIGNALS};
use signal_hook::low_level::{emulate_default_handler, register};

use super::background::{Background, Stop, TICK};
use super::restore::restore;

/// How long the game has to notice a signal.
const GRACE: Duration = Duration::from_secs(3);
/// How long restoring may take. A terminal that has stopped reading would make it last for ever.
const TIME_TO_RESTORE: Duration = Duration::from_millis(300);

/// The signal that has come, or 0.
static PENDING: AtomicI32 = AtomicI32::new(0);
/// How many games are watching. With none, a signal does what it would without this module.
static WATCHES: AtomicUsize = AtomicUsize::new(0);

/// Holds back fatal signals while it lives. If one came, dropping it ends the process.
pub struct Watch {
    watchdog: Option<Background>,
}

impl Watch {
    pub fn start() -> io::Result<Self> {
        static HANDLERS: Once = Once::new();
        let watchdog = Some(Background::spawn("watchdog", watchdog)?);
        WATCHES.fetch_add(1, SeqCst);
        HANDLERS.call_once(install_handlers);
        Ok(Self { watchdog })
    }

    /// Tells it that the display is closed, so that what is left to do may take its time.
    pub fn dismiss_watchdog(&mut self) {
        self.watchdog = None;
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if WATCHES.fetch_sub(1, SeqCst) == 1 && is_pending() {
            die_of(PENDING.load(SeqCst));
        }
    }
}

/// Whether the program has been told to end.
pub fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// Does what Ctrl+C would, for displays that keep keys from the kernel's terminal driver.
pub fn interrupt() {
    PENDING.store(SIGINT, SeqCst);
}

fn install_handlers() {
    for &signal in TERM_SIGNALS.iter().chain(&[SIGABRT]).chain(&hang_up()) {
        let handler = move || {
            if WATCHES.load(SeqCst) == 0 {
                return die_of(signal);
            }
            PENDING.store(signal, SeqCst);
            if signal == SIGABRT {
                // `abort` goes on to end the process when this returns, so let the watchdog act.
                thread::sleep(2 * TIME_TO_RESTORE);
            }
        };
        // SAFETY: the handler uses only atomics, `nanosleep` and signal-hook's default action,
        // which are all async-signal-safe, and it cannot panic.
        unsafe { register(signal, handler) }.expect("any process may handle these signals");
    }
}

/// SIGHUP, unless `nohup` has asked for it to be ignored.
#[cfg(unix)]
fn hang_up() -> Option<c_int> {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let current = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut current);
        current
    };
    (current.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hang_up() -> Option<c_int> {
    None
}

fn watchdog(stop: Stop) {
    while !stop.comes_within(TICK) {
        let signal = PENDING.load(SeqCst);
        if signal == SIGABRT || signal != 0 && !stop.comes_within(GRACE) {
            if thread::Builder::new().spawn(|| restore()).is_ok() {
                thread::sleep(TIME_TO_RESTORE);
            }
            die_of(signal);
        }
    }
}

fn die_of(signal: c_int) {
    // It fails only for signals that it does not know.
    let _ = emulate_default_handler(signal);
}
