//! Giving the terminal or the console back, however the program ends.
//!
//! `Drop` alone is not enough. A panic's message is printed before anything is dropped, onto a
//! screen that is about to vanish; and `exit`, `abort` and a fatal signal drop nothing. So the
//! action is kept in a global, where the panic hook, an exit handler and the
//! [watchdog](super::signals) can all find it.

#![allow(unsafe_code)]

use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{io, panic};

struct Undo {
    action: Box<dyn FnMut() + Send>,
    has_run: bool,
}

static UNDO: Mutex<Option<Undo>> = Mutex::new(None);

/// Runs its action when it is dropped, and before that in any emergency.
pub struct Restorer(());

impl Restorer {
    /// `action` may run more than once, on any thread, and must not panic.
    pub fn new(action: impl FnMut() + Send + 'static) -> io::Result<Self> {
        static HOOKS: Once = Once::new();
        HOOKS.call_once(install_hooks);
        let mut undo = undo();
        if undo.is_some() {
            return Err(io::Error::other("another game in this program is using the screen"));
        }
        *undo = Some(Undo { action: Box::new(action), has_run: false });
        Ok(Self(()))
    }

    /// Fails if the screen has been given back, so that nothing more is drawn on it.
    pub fn check(&self) -> io::Result<()> {
        match *undo() {
            Some(Undo { has_run: false, .. }) => Ok(()),
            _ => Err(io::Error::other("it was closed after a panic")),
        }
    }
}

impl Drop for Restorer {
    fn drop(&mut self) {
        restore();
        *undo() = None;
    }
}

/// Gives back whatever screen is in use.
pub extern "C" fn restore() {
    if let Some(undo) = &mut *undo() {
        (undo.action)();
        undo.has_run = true;
    }
}

fn undo() -> MutexGuard<'static, Option<Undo>> {
    UNDO.lock().unwrap_or_else(PoisonError::into_inner)
}

fn install_hooks() {
    let print_message = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        restore();
        print_message(panic);
    }));
    // SAFETY: `restore` is a plain function that neither unwinds nor calls `exit`.
    unsafe { libc::atexit(restore) };
}
