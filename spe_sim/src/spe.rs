//! The SPE itself, and the transfers that it waits for on the spot.

use std::cell::RefCell;
use std::time::Instant;

use bytemuck::Pod;

use crate::counters::Meter;
use crate::queue::CommandQueue;
use crate::rules::{self, LATENCY_TICKS, MAX_TRANSFER_BYTES, QUADWORD};
use crate::store::LocalStore;
use crate::{
    Counters, Direction, DmaEvent, Ea, EaMut, EaVec, Error, Mailbox, MemoryModel, Resident,
};

/// The most that [`Spe::put_unaligned`] borrows from the local store.
const STAGING_BYTES: usize = 2048;

/// One simulated SPE: a local store, a DMA engine, mailboxes and counters.
///
/// A task uses it through `&self`. Whoever runs the tasks calls [`reset`](Self::reset) between them.
pub struct Spe {
    model: MemoryModel,
    store: LocalStore,
    pub(crate) meter: Meter,
    pub(crate) queue: RefCell<CommandQueue>,
    mailbox: Mailbox,
    epoch: Instant,
    /// Stalls that [`Self::take_counters`] has moved out of the meter, but the clock must keep.
    earlier_stalled_ticks: u64,
}

impl Spe {
    /// An SPE with an empty local store.
    pub fn new(model: MemoryModel) -> Self {
        Self {
            model,
            store: LocalStore::new(),
            meter: Meter::default(),
            queue: RefCell::new(CommandQueue::new()),
            mailbox: Mailbox::spe_end(),
            epoch: Instant::now(),
            earlier_stalled_ticks: 0,
        }
    }

    /// How this SPE reaches main memory.
    #[inline]
    pub fn model(&self) -> MemoryModel {
        self.model
    }

    /// The SPE's end of its mailboxes.
    pub fn mailbox(&self) -> &Mailbox {
        &self.mailbox
    }

    /// Ends a task: frees its scratch. Residents and counters stay.
    #[inline]
    pub fn reset(&mut self) {
        self.store.reset();
    }

    /// Scratch for `len` values until the task ends: aligned to 64 bytes, and **not** cleared.
    #[inline]
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<&mut [T], Error> {
        self.store.alloc(len)
    }

    /// Scratch for one value. See [`alloc`](Self::alloc).
    #[inline]
    pub fn alloc_one<T: Pod>(&self) -> Result<&mut T, Error> {
        Ok(&mut self.alloc(1)?[0])
    }

    /// This SPE's one `T` that outlives tasks. It starts as zeroes, and takes its room for good.
    ///
    /// Fails if there is no room, or if it is already borrowed.
    #[inline]
    pub fn resident<T: Pod>(&self) -> Result<Resident<'_, T>, Error> {
        self.store.resident()
    }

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
        let index = to.len();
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

    /// Copies any number of bytes to any address in main memory. Panics if the lengths differ.
    ///
    /// Under the Cell model this takes several transfers, and may pass through up to 2 KB of free
    /// local store, to give both sides the same alignment.
    #[inline]
    #[track_caller]
    pub fn put_unaligned(&self, from: &[u8], to: EaMut<'_, [u8]>) {
        if self.is_cell() && !from.is_empty() {
            self.put_realigned(from, to.0);
        } else {
            to.0.copy_from_slice(from);
        }
    }

    #[track_caller]
    fn put_realigned(&self, from: &[u8], to: &mut [u8]) {
        assert_eq!(from.len(), to.len(), "a DMA needs equal lengths on both sides");
        self.check_is_local(from);
        let put_in_pieces = |from: &[u8], to: &mut [u8]| {
            to.copy_from_slice(from);
            self.stall_for(Direction::Put, rules::pieces(to).count(), to.len());
        };
        let skew = rules::skew(to);
        if rules::skew(from) == skew {
            return put_in_pieces(from, to);
        }
        self.store.with_spare(
            STAGING_BYTES.min(from.len().next_multiple_of(QUADWORD)) + QUADWORD,
            |staging| {
                assert!(staging.len() > QUADWORD, "local store overflow: no room to realign a DMA");
                let step = staging.len() - QUADWORD;
                for (from, to) in from.chunks(step).zip(to.chunks_mut(step)) {
                    let staged = &mut staging[skew..][..from.len()];
                    staged.copy_from_slice(from);
                    put_in_pieces(staged, to);
                }
            },
        );
    }

    /// Hints that `ea` will be read soon. Only the direct model has caches to warm.
    #[inline]
    pub fn prefetch<T: ?Sized>(&self, ea: Ea<'_, T>) {
        if !self.is_cell() {
            crate::prefetch::prefetch(ea.0);
        }
    }

    /// Adds a software cache's results to the counters.
    #[inline]
    pub fn count_cache_lookups(&self, hits: u64, misses: u64) {
        self.meter.count_cache_lookups(hits, misses);
    }

    /// The totals since this SPE was made, or since [`take_counters`](Self::take_counters).
    pub fn counters(&self) -> Counters {
        self.meter.read(self.store.peak())
    }

    /// Returns the totals and starts them again from zero. `None`, quickly, if all are zero.
    #[inline]
    pub fn take_counters(&mut self) -> Option<Counters> {
        if self.meter.is_zero() && self.store.peak() == 0 {
            return None;
        }
        let counters = self.counters();
        self.earlier_stalled_ticks += self.meter.stalled_ticks();
        self.meter.clear();
        self.store.forget_peak();
        Some(counters)
    }

    /// Keeps an event for each of the next `limit` DMAs.
    pub fn trace_dma(&self, limit: usize) {
        self.meter.want_events(limit);
    }

    /// Stops [tracing](Self::trace_dma), and appends the events kept to `events`.
    pub fn drain_dma_events(&self, events: &mut Vec<DmaEvent>) {
        self.meter.drain_events(events);
    }

    #[inline]
    pub(crate) fn is_cell(&self) -> bool {
        self.model == MemoryModel::Cell
    }

    /// The SPE's clock in ticks: the host's, plus every modelled stall.
    pub(crate) fn now(&self) -> u64 {
        let stalled = self.earlier_stalled_ticks + self.meter.stalled_ticks();
        rules::ticks_in(self.epoch.elapsed()) + stalled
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

    #[inline]
    #[track_caller]
    pub(crate) fn check_is_local(&self, bytes: &[u8]) {
        assert!(
            self.store.contains(bytes),
            "illegal DMA: its local side is not in this SPE's local store"
        );
    }
}
