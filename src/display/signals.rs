//! Ending cleanly on SIGINT, SIGTERM and their like.
//!
//! A handler only notes its signal. The game loop sees that, closes the display and writes its
//! files, and then the process dies of the signal, as whoever sent it expects. If the game is stuck
//! and never looks, a watchdog thread does what is [urgent](super::emergency), and ends the process
//! without it.

#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::atomic::{AtomicI32, AtomicUsize, Ordering::SeqCst};
use std::sync::{Once, mpsc};
use std::thread;
use std::time::Duration;

use signal_hook::consts::{SIGABRT, TERM_SIGNALS};
use signal_hook::low_level::{emulate_default_handler, register};

use super::background::{Background, Stop, TICK};
use super::emergency::{rescue_files, restore_screen};

/// How long the game has to notice a signal.
const GRACE: Duration = Duration::from_secs(3);
/// How long the watchdog's work may take. A terminal that has stopped reading would make it last
/// for ever.
const TIME_TO_RESCUE: Duration = Duration::from_secs(2);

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
#[cfg(any(feature = "terminal", all(feature = "console", target_os = "linux")))]
pub fn interrupt() {
    PENDING.store(signal_hook::consts::SIGINT, SeqCst);
}

fn install_handlers() {
    #[cfg(unix)]
    let others = [SIGABRT, libc::SIGHUP, libc::SIGXFSZ];
    #[cfg(not(unix))]
    let others = [SIGABRT];

    for &signal in TERM_SIGNALS.iter().chain(&others).filter(|&&signal| !is_ignored(signal)) {
        // SAFETY: the handler uses only atomics, `nanosleep` and signal-hook's default action,
        // which are all async-signal-safe, and it cannot panic.
        unsafe { register(signal, move || handle(signal)) }
            .expect("any process may handle these signals");
    }
}

fn handle(signal: c_int) {
    match signal {
        // Then a write past `ulimit -f` fails as one to a full disk does.
        #[cfg(unix)]
        libc::SIGXFSZ => {}
        _ if WATCHES.load(SeqCst) == 0 => die_of(signal),
        SIGABRT => {
            PENDING.store(signal, SeqCst);
            // `abort` goes on to end the process when this returns, so let the watchdog act.
            thread::sleep(TIME_TO_RESCUE);
        }
        _ => PENDING.store(signal, SeqCst),
    }
}

/// Whether the program was started deaf to `signal`, as by `nohup`. It only asks, since a signal
/// that came while its action was changed and put back would be lost.
#[cfg(unix)]
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    let current = unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current
    };
    current.sa_sigaction == libc::SIG_IGN
}

/// Only Unix hands that down.
#[cfg(not(unix))]
pub fn is_ignored(_: c_int) -> bool {
    false
}

fn watchdog(stop: Stop) {
    let mut waited = Duration::ZERO;
    while !stop.comes_within(TICK) {
        match PENDING.load(SeqCst) {
            0 => {}
            // What Rust said of it went to a screen that is about to vanish.
            SIGABRT => give_up(SIGABRT, "the game aborted, as it does if memory runs out"),
            signal if waited >= GRACE => give_up(signal, "the game was stuck, and has been killed"),
            _ => waited += TICK,
        }
    }
}

fn give_up(signal: c_int, message: &str) {
    let restore = || {
        restore_screen();
        // If standard error is closed, there is nobody to tell.
        let _ = writeln!(io::stderr(), "Error: {message}");
    };
    // Each job has a thread, so that neither can hold up the other, or the end.
    thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        let jobs: [&(dyn Fn() + Sync); 2] = [&restore, &rescue_files];
        for (job, working) in jobs.into_iter().zip([working.clone(), working]) {
            let work = move || {
                job();
                drop(working);
            };
            if thread::Builder::new().spawn_scoped(scope, work).is_err() {
                job();
            }
        }
        let _ = done.recv_timeout(TIME_TO_RESCUE);
        die_of(signal);
    });
}

fn die_of(signal: c_int) {
    // It fails only for signals that it does not know.
    let _ = emulate_default_handler(signal);
}
