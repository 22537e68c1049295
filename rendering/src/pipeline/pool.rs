//! Buffers that outlive a frame, so that drawing the next allocates almost nothing.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

/// Nothing here can be left half changed, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Spare buffers. The last one returned is the first one taken, as it is likeliest to be cached.
#[derive(Default)]
pub(crate) struct Pool<T>(Arc<Mutex<Vec<T>>>);

impl<T> Clone for Pool<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> Pool<T> {
    pub fn take(&self) -> Pooled<T> {
        Pooled { buffer: lock(&self.0).pop().unwrap_or_default(), pool: self.clone() }
    }

    /// Takes one that `fits`, if there is one, and otherwise any.
    pub fn take_fitting(&self, fits: impl Fn(&T) -> bool) -> Pooled<T> {
        let mut spare = lock(&self.0);
        let index = spare.iter().rposition(fits).or(spare.len().checked_sub(1));
        Pooled {
            buffer: index.map(|it| spare.swap_remove(it)).unwrap_or_default(),
            pool: self.clone(),
        }
    }
}

/// A buffer that goes back to its pool when dropped.
pub(crate) struct Pooled<T: Default> {
    buffer: T,
    pool: Pool<T>,
}

impl<T: Default> Deref for Pooled<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.buffer
    }
}

impl<T: Default> DerefMut for Pooled<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.buffer
    }
}

impl<T: Default> Drop for Pooled<T> {
    fn drop(&mut self) {
        lock(&self.pool.0).push(std::mem::take(&mut self.buffer));
    }
}

/// A buffer that one task fills and later tasks read, without a lock between the readers.
#[derive(Default)]
pub(crate) struct Slot<T> {
    spare: Mutex<T>,
    filled: OnceLock<T>,
}

impl<T: Default> Slot<T> {
    /// Runs `fill` on whatever the buffer last held, and publishes the result.
    pub fn fill<R>(&self, fill: impl FnOnce(&mut T) -> R) -> R {
        let mut buffer = std::mem::take(&mut *lock(&self.spare));
        let result = fill(&mut buffer);
        assert!(self.filled.set(buffer).is_ok(), "a slot is filled once");
        result
    }

    #[inline]
    pub fn get(&self) -> &T {
        self.filled.get().expect("readers wait for the task that fills a slot")
    }

    pub fn reopen(&mut self) {
        if let Some(buffer) = self.filled.take() {
            self.spare = Mutex::new(buffer);
        }
    }
}
