//! The local store: 256 KB shared by two bump allocators.
//!
//! ```text
//! 0 [ scratch →      free      ← residents ] 256 KB
//!              ^ top           ^ ceiling
//! ```
//!
//! Scratch is freed all at once, which takes `&mut self` and so proves that none is still borrowed.
//! Residents are never freed. Every byte is always initialised and only [`Pod`] types are handed
//! out, so nothing needs clearing.

#![allow(unsafe_code)]

use std::any::{TypeId, type_name};
use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::{Pod, Zeroable};

use crate::Error;

/// The size of an SPE's local store.
pub const LOCAL_STORE_BYTES: usize = 256 * 1024;

/// Allocations start on a cache line, which also suits DMA and every vector type.
const MIN_ALIGN: usize = 64;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(4096))]
struct Memory([u8; LOCAL_STORE_BYTES]);

struct ResidentEntry {
    key: TypeId,
    offset: usize,
    borrowed: bool,
}

pub(crate) struct LocalStore {
    /// Owned, but not a `Box`, which would claim to be the only way to these bytes.
    memory: NonNull<Memory>,
    top: Cell<usize>,
    ceiling: Cell<usize>,
    peak: Cell<usize>,
    residents: RefCell<Vec<ResidentEntry>>,
}

// SAFETY: the store owns its memory, and cannot move while any of it is borrowed.
unsafe impl Send for LocalStore {}

impl LocalStore {
    pub fn new() -> Self {
        Self {
            memory: NonNull::from(Box::leak(bytemuck::zeroed_box())),
            top: Cell::new(0),
            ceiling: Cell::new(LOCAL_STORE_BYTES),
            peak: Cell::new(0),
            residents: RefCell::default(),
        }
    }

    /// Frees all scratch and leaves its bytes alone: the same requests find the same contents.
    #[inline]
    pub fn reset(&mut self) {
        self.top.set(0);
    }

    /// The most bytes that were in use after any request since [`Self::forget_peak`].
    #[inline]
    pub fn peak(&self) -> usize {
        self.peak.get()
    }

    #[inline]
    pub fn forget_peak(&mut self) {
        self.peak.set(0);
    }

    #[inline]
    pub fn contains(&self, bytes: &[u8]) -> bool {
        bytes.as_ptr().addr().wrapping_sub(self.base()) < LOCAL_STORE_BYTES
    }

    #[inline]
    #[expect(clippy::mut_from_ref, reason = "each call returns different bytes")]
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<&mut [T], Error> {
        let bytes = size_of::<T>().saturating_mul(len);
        let start = (self.base() + self.top.get()).next_multiple_of(align::<T>()) - self.base();
        let end = start.saturating_add(bytes);
        if end > self.ceiling.get() {
            return Err(self.overflow(bytes, start));
        }
        self.top.set(end);
        self.update_peak();
        // SAFETY: `start..end` is aligned for `T` and was free. It is not handed out again while
        // `self` is borrowed. Its bytes are initialised, which is all that a `Pod` needs.
        Ok(unsafe { std::slice::from_raw_parts_mut(self.pointer(start).cast(), len) })
    }

    /// Lends up to `most` bytes of scratch for the length of a call: as many as are free.
    #[inline]
    pub fn with_spare(&self, most: usize, borrower: impl FnOnce(&mut [u8])) {
        let before = self.top.get();
        let free = self.ceiling.get().saturating_sub(before.next_multiple_of(MIN_ALIGN));
        let spare = self.alloc(free.min(most)).unwrap_or_default();
        let after = self.top.get();
        borrower(spare);
        if self.top.get() == after {
            self.top.set(before);
        }
    }

    #[inline]
    pub fn resident<T: Pod>(&self) -> Result<Resident<'_, T>, Error> {
        let mut residents = self.residents.borrow_mut();
        let key = TypeId::of::<T>();
        let index = match residents.iter().position(|entry| entry.key == key) {
            Some(index) => index,
            None => {
                let offset = self.lower_ceiling(size_of::<T>(), align::<T>())?;
                residents.push(ResidentEntry { key, offset, borrowed: false });
                residents.len() - 1
            }
        };
        let entry = &mut residents[index];
        if std::mem::replace(&mut entry.borrowed, true) {
            return Err(Error::ResidentBorrowed(type_name::<T>()));
        }
        self.update_peak();
        // SAFETY: these initialised bytes were set aside for a `T`, and `borrowed` keeps everybody
        // else out until the `Resident` is dropped.
        let value = unsafe { &mut *self.pointer(entry.offset).cast() };
        Ok(Resident { value, store: self, index })
    }

    /// Sets zeroed bytes aside for good, and returns their offset.
    #[cold]
    fn lower_ceiling(&self, bytes: usize, align: usize) -> Result<usize, Error> {
        let offset = (self.base() + self.ceiling.get())
            .checked_sub(bytes)
            .and_then(|address| (address - address % align).checked_sub(self.base()))
            .filter(|&offset| offset >= self.top.get())
            .ok_or_else(|| self.overflow(bytes, self.top.get().next_multiple_of(MIN_ALIGN)))?;
        self.ceiling.set(offset);
        // SAFETY: the bytes lay between `top` and the old ceiling, so nobody has borrowed them.
        unsafe { self.pointer(offset).write_bytes(0, bytes) };
        Ok(offset)
    }

    #[cold]
    fn overflow(&self, requested: usize, first_free: usize) -> Error {
        Error::Overflow { requested, available: self.ceiling.get().saturating_sub(first_free) }
    }

    #[inline]
    fn update_peak(&self) {
        let used = LOCAL_STORE_BYTES - (self.ceiling.get() - self.top.get());
        self.peak.set(self.peak.get().max(used));
    }

    #[inline]
    fn base(&self) -> usize {
        self.memory.as_ptr().addr()
    }

    #[inline]
    fn pointer(&self, offset: usize) -> *mut u8 {
        self.memory.as_ptr().cast::<u8>().wrapping_add(offset)
    }
}

impl Drop for LocalStore {
    fn drop(&mut self) {
        // SAFETY: `new` leaked this box, and every borrow of it has ended.
        drop(unsafe { Box::from_raw(self.memory.as_ptr()) });
    }
}

#[inline]
fn align<T>() -> usize {
    align_of::<T>().max(MIN_ALIGN)
}

/// A borrow of a value that stays in the local store from task to task.
/// See [`Spe::resident`](crate::Spe::resident).
pub struct Resident<'a, T> {
    value: &'a mut T,
    store: &'a LocalStore,
    index: usize,
}

impl<T> Deref for Resident<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Resident<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.value
    }
}

impl<T> Drop for Resident<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.store.residents.borrow_mut()[self.index].borrowed = false;
    }
}
