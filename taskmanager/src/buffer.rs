//! Main memory that one task writes and a later one reads.
//!
//! The borrow checker cannot see that `wait_for` orders two tasks, so here borrows are checked as
//! the tasks run instead, range by range.

#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::ops::{Range, RangeBounds};
use std::sync::{Arc, Mutex};

use bytemuck::Pod;

use crate::{Cause, Error, lock};

/// An array in main memory whose [`Region`]s are the input and output of
/// [data tasks](crate::Spawner::data_task). Clones share the array.
///
/// A task fails if it would write elements that another is using, or read ones being written.
#[derive(Clone)]
pub struct Buffer<T>(Arc<Storage<T>>);

struct Storage<T> {
    elements: Box<[UnsafeCell<T>]>,
    leases: Mutex<Vec<(Range<usize>, Access)>>,
}

// SAFETY: elements are reached only through leases, which follow the rules of `&` and `&mut`.
unsafe impl<T: Send + Sync> Sync for Storage<T> {}

impl<T: Pod> From<Vec<T>> for Buffer<T> {
    fn from(elements: Vec<T>) -> Self {
        let elements = elements.into_iter().map(UnsafeCell::new).collect();
        Self(Arc::new(Storage { elements, leases: Mutex::default() }))
    }
}

impl<T: Pod> Buffer<T> {
    /// Some of the elements. Panics if `range` is out of bounds.
    #[track_caller]
    pub fn region(&self, range: impl RangeBounds<usize>) -> Region<T> {
        let (start, end) = (range.start_bound().cloned(), range.end_bound().cloned());
        let from_start = self.0.elements[(start, std::ops::Bound::Unbounded)].len();
        let (first, len) =
            (self.0.elements.len() - from_start, self.0.elements[(start, end)].len());
        Region { storage: Arc::clone(&self.0), range: first..first + len, lease: None }
    }

    /// A copy of the elements. Fails if a task is writing any of them.
    pub fn to_vec(&self) -> Result<Vec<T>, Error> {
        Ok(self.region(..).read()?.to_vec())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Write,
}

/// A range of a [`Buffer`], to be a task's [`Input`](crate::Input) or [`Output`](crate::Output).
pub struct Region<T> {
    storage: Arc<Storage<T>>,
    range: Range<usize>,
    /// Taken on first use, and kept until the region is dropped.
    lease: Option<Access>,
}

impl<T> Region<T> {
    pub(crate) fn len(&self) -> usize {
        self.range.len()
    }

    pub(crate) fn read(&mut self) -> Result<&[T], Error> {
        let elements = self.lease(Access::Read)?;
        // SAFETY: the lease keeps writers out for as long as `self` is borrowed.
        Ok(unsafe { &*elements })
    }

    pub(crate) fn write(&mut self) -> Result<&mut [T], Error> {
        let elements = self.lease(Access::Write)?;
        // SAFETY: the lease keeps everybody else out for as long as `self` is borrowed.
        Ok(unsafe { &mut *elements })
    }

    fn lease(&mut self, access: Access) -> Result<*mut [T], Error> {
        if self.lease != Some(access) {
            self.end_lease();
            let mut leases = lock(&self.storage.leases);
            for (other, other_access) in leases.iter() {
                let common = other.start.max(self.range.start)..other.end.min(self.range.end);
                if !common.is_empty() && (access, *other_access) != (Access::Read, Access::Read) {
                    return Err(Cause::BufferInUse(common).into());
                }
            }
            leases.push((self.range.clone(), access));
            self.lease = Some(access);
        }
        let cells = &self.storage.elements[self.range.clone()];
        Ok(std::ptr::slice_from_raw_parts_mut(UnsafeCell::raw_get(cells.as_ptr()), cells.len()))
    }

    fn end_lease(&mut self) {
        if let Some(access) = self.lease.take() {
            let mut leases = lock(&self.storage.leases);
            let ours = leases.iter().position(|lease| *lease == (self.range.clone(), access));
            leases.swap_remove(ours.expect("a lease is listed until it ends"));
        }
    }
}

impl<T> Drop for Region<T> {
    fn drop(&mut self) {
        self.end_lease();
    }
}
