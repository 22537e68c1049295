//! The scheduler's primitives. In unit tests they are loom's, which explores their interleavings.

use std::sync::PoisonError;

#[cfg(not(test))]
use std as platform;

#[cfg(not(test))]
pub(crate) use crossbeam_deque::{Stealer, Worker as Deque};
#[cfg(test)]
use loom as platform;
#[cfg(test)]
pub(crate) use {
    super::checks::{Deque, Stealer},
    loom::cell::UnsafeCell,
};

pub(crate) use platform::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering, fence};
pub(crate) use platform::sync::{Condvar, Mutex, MutexGuard};
pub(crate) use platform::thread;

/// Locks, ignoring poison: no user's code runs under the scheduler's locks.
#[inline]
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// [`std::cell::UnsafeCell`] with loom's interface, which tells reads from writes.
#[cfg(not(test))]
pub(crate) struct UnsafeCell<T>(std::cell::UnsafeCell<T>);

#[cfg(not(test))]
impl<T> UnsafeCell<T> {
    pub fn new(value: T) -> Self {
        Self(value.into())
    }

    #[inline]
    pub fn with<R>(&self, read: impl FnOnce(*const T) -> R) -> R {
        read(self.0.get())
    }

    #[inline]
    pub fn with_mut<R>(&self, write: impl FnOnce(*mut T) -> R) -> R {
        write(self.0.get())
    }
}
