//! Giving the screen back and saving the recording, however the program ends.
//!
//! `Drop` alone is not enough. A panic's message is printed before anything is dropped, onto a
//! screen that is about to vanish; and `exit`, `abort` and a fatal signal drop nothing. So what must
//! be done is kept in globals, where the panic hook, an exit handler and the
//! [watchdog](super::signals) can all find it.

#![allow(unsafe_code)]

use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::{io, panic};

struct Undo {
    action: Box<dyn FnMut() + Send>,
    has_run: bool,
}

static UNDO: Mutex<Option<Undo>> = Mutex::new(None);
static UNSAVED: Mutex<Vec<Weak<dyn Unsaved>>> = Mutex::new(Vec::new());

/// Runs its action when it is dropped, and before that in any emergency.
pub struct Restorer(());

impl Restorer {
    /// `action` may run more than once, on any thread, and must not panic.
    pub fn new(action: impl FnMut() + Send + 'static) -> io::Result<Self> {
        install_hooks();
        let mut undo = lock(&UNDO);
        if undo.is_some() {
            return Err(io::Error::other("another game in this program is using the screen"));
        }
        *undo = Some(Undo { action: Box::new(action), has_run: false });
        Ok(Self(()))
    }

    /// Fails if the screen has been given back, so that nothing more is drawn on it.
    pub fn check(&self) -> io::Result<()> {
        match *lock(&UNDO) {
            Some(Undo { has_run: false, .. }) => Ok(()),
            _ => Err(io::Error::other("it was closed after a panic")),
        }
    }
}

impl Drop for Restorer {
    fn drop(&mut self) {
        restore_screen();
        *lock(&UNDO) = None;
    }
}

/// What has yet to be written to its file.
pub trait Unsaved: Send + Sync {
    /// Writes it, or says why it cannot. It may run on any thread, and must not panic.
    fn rescue(&self);
}

/// Has `unsaved` rescued if the process ends while it lives.
pub fn guard(unsaved: &Arc<impl Unsaved + 'static>) {
    install_hooks();
    let mut all = lock(&UNSAVED);
    all.retain(|other| other.strong_count() > 0);
    all.push(Arc::downgrade(unsaved) as _);
}

/// Gives back whatever screen is in use.
pub fn restore_screen() {
    if let Some(undo) = &mut *lock(&UNDO) {
        (undo.action)();
        undo.has_run = true;
    }
}

pub fn rescue_files() {
    lock(&UNSAVED).iter().filter_map(Weak::upgrade).for_each(|unsaved| unsaved.rescue());
}

/// Locks a mutex, even after a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn install_hooks() {
    extern "C" fn at_exit() {
        restore_screen();
        rescue_files();
    }

    static HOOKS: Once = Once::new();
    HOOKS.call_once(|| {
        let print_message = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            restore_screen();
            print_message(panic);
        }));
        // SAFETY: `at_exit` is a plain function that neither unwinds nor calls `exit`.
        unsafe { libc::atexit(at_exit) };
    });
}
