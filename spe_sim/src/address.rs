//! Effective addresses: names for main memory that only an [`Spe`](crate::Spe) can follow.
//!
//! Each wraps an ordinary reference, so the borrow checker rules out the races that DMA would allow.

use std::ops::{Bound, RangeBounds};

/// The address of something in main memory that may be read.
pub struct Ea<'a, T: ?Sized>(pub(crate) &'a T);

impl<T: ?Sized> Clone for Ea<'_, T> {
    #[inline]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Ea<'_, T> {}

impl<'a, T: ?Sized> Ea<'a, T> {
    /// The address of `value`.
    #[inline]
    pub fn new(value: &'a T) -> Self {
        Self(value)
    }

    /// The address of a part. `select` stands for address arithmetic, and should do nothing else.
    #[inline(always)]
    pub fn field<U: ?Sized>(self, select: fn(&T) -> &U) -> Ea<'a, U> {
        Ea(select(self.0))
    }
}

impl<'a, T> Ea<'a, [T]> {
    /// The number of elements.
    #[inline]
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The address of one element. Panics if `index` is out of bounds.
    #[inline]
    pub fn at(self, index: usize) -> Ea<'a, T> {
        Ea(&self.0[index])
    }

    /// The address of some elements. Panics if `range` is out of bounds.
    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        Ea(&self.0[bounds(range)])
    }

    /// The addresses of successive runs of `len` elements; the last may be shorter.
    #[inline]
    pub fn chunks(self, len: usize) -> impl ExactSizeIterator<Item = Self> {
        self.0.chunks(len).map(Ea)
    }
}

/// The address of something in main memory that may be written.
pub struct EaMut<'a, T: ?Sized>(pub(crate) &'a mut T);

impl<'a, T: ?Sized> EaMut<'a, T> {
    /// The address of `value`.
    #[inline]
    pub fn new(value: &'a mut T) -> Self {
        Self(value)
    }
}

impl<T> EaMut<'_, [T]> {
    /// The address of some elements. Panics if `range` is out of bounds.
    #[inline]
    pub fn slice(&mut self, range: impl RangeBounds<usize>) -> EaMut<'_, [T]> {
        EaMut(&mut self.0[bounds(range)])
    }
}

/// The address of a vector in main memory, for output whose length is not known in advance.
pub struct EaVec<'a, T>(pub(crate) &'a mut Vec<T>);

impl<'a, T> EaVec<'a, T> {
    /// The address of `vector`.
    #[inline]
    pub fn new(vector: &'a mut Vec<T>) -> Self {
        Self(vector)
    }

    /// The address of what it holds so far.
    #[inline]
    pub fn address(&self) -> Ea<'_, [T]> {
        Ea(self.0)
    }

    /// Makes the vector at least this long, with zeroes. That is an allocation, not a transfer.
    #[inline]
    pub fn grow_to(&mut self, len: usize)
    where
        T: bytemuck::Pod,
    {
        if self.0.len() < len {
            self.0.resize(len, T::zeroed());
        }
    }
}

#[inline]
fn bounds(range: impl RangeBounds<usize>) -> (Bound<usize>, Bound<usize>) {
    (range.start_bound().cloned(), range.end_bound().cloned())
}
