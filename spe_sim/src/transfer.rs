//! The transfers that an SPE waits for on the spot, and what the direct model offers instead.

use bytemuck::Pod;

use crate::rules::{self, LATENCY_TICKS, MAX_TRANSFER_BYTES};
use crate::{Direction, Ea, EaMut, EaVec, Spe};

impl Spe {
    /// Copies from main memory, under both models. Panics if the lengths differ.
    #[inline]
    #[track_caller]
    pub fn get<T: Pod>(&self, into: &mut [T], from: Ea<'_, [T]>) {
        into.copy_from_slice(from.0);
        self.account(Direction::Get, into, from.0);
    }

    /// Copies to main memory. Panics if the lengths differ.
    #[inline]
    #[track_caller]
    pub fn put<T: Pod>(&self, from: &[T], to: EaMut<'_, [T]>) {
        self.account(Direction::Put, from, to.0);
        to.0.copy_from_slice(from);
    }

    /// Copies to the end of a vector in main memory, and returns the first new element's index.
    #[inline]
    #[track_caller]
    pub fn append<T: Pod>(&self, from: &[T], to: &mut EaVec<'_, T>) -> usize {
        let index = to.0.len();
        to.0.extend_from_slice(from);
        self.account(Direction::Put, from, &to.0[index..]);
        index
    }

    /// Copies into a vector in main memory from `index` on, growing it with zeroes as needed.
    #[inline]
    #[track_caller]
    pub fn put_at<T: Pod>(&self, from: &[T], to: &mut EaVec<'_, T>, index: usize) {
        if from.is_empty() {
            return;
        }
        let end = index.saturating_add(from.len());
        to.grow_to(end);
        self.put(from, EaMut(&mut to.0[index..end]));
    }

    /// Gets `from[index]` into each place, and waits once for all of them.
    #[inline(always)]
    #[track_caller]
    pub fn gather<'a, T: Pod>(
        &self,
        from: Ea<'_, [T]>,
        elements: impl IntoIterator<Item = (&'a mut T, usize)>,
    ) {
        if !self.is_cell() {
            return elements.into_iter().for_each(|(place, index)| *place = from.0[index]);
        }
        let mut count = 0;
        for (place, index) in elements {
            *place = from.0[index];
            self.check_is_local(bytemuck::bytes_of(place));
            rules::check(bytemuck::bytes_of(place), bytemuck::bytes_of(&from.0[index]));
            count += 1;
        }
        rules::check_list(count, size_of::<T>());
        if count > 0 {
            self.stall_for(Direction::Get, count, count * size_of::<T>());
        }
    }

    /// The data itself under the direct model, where the host's caches do a software cache's work.
    /// Under the cell model there is no such thing, and this returns `None`.
    #[inline]
    pub fn borrow<'a, T: Pod>(&self, data: Ea<'a, [T]>) -> Option<&'a [T]> {
        (!self.is_cell()).then_some(data.0)
    }

    /// Hints that `ea` will be read soon. Only the direct model has caches to warm.
    #[inline]
    pub fn prefetch<T: ?Sized>(&self, ea: Ea<'_, T>) {
        if !self.is_cell() {
            crate::prefetch::prefetch(ea.0);
        }
    }

    /// Under the Cell model, checks and counts a copy that the SPE waits for at once.
    #[inline]
    #[track_caller]
    fn account<T: Pod>(&self, direction: Direction, local: &[T], main: &[T]) {
        if self.is_cell() && size_of_val(main) > 0 {
            self.check_is_local(bytemuck::cast_slice(local));
            self.account_local(direction, local, main);
        }
    }

    /// [`Self::account`], once the model is known to be Cell and `local` to be in the store.
    #[inline]
    #[track_caller]
    pub(crate) fn account_local<T: Pod>(&self, direction: Direction, local: &[T], main: &[T]) {
        let bytes = size_of_val(main);
        if bytes > 0 {
            rules::check(bytemuck::cast_slice(local), bytemuck::cast_slice(main));
            self.stall_for(direction, bytes.div_ceil(MAX_TRANSFER_BYTES), bytes);
        }
    }

    /// Transfers that are issued together share one latency.
    #[inline]
    pub(crate) fn stall_for(&self, direction: Direction, transfers: usize, bytes: usize) {
        self.meter.count_dma(direction, transfers, bytes);
        self.meter.count_stall(LATENCY_TICKS + bytes as u64);
    }
}
