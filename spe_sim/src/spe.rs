//! The SPE itself: its local store, its counters and its clock.

use std::cell::RefCell;
use std::fmt;
use std::time::Instant;

use bytemuck::Pod;

use crate::counters::Meter;
use crate::queue::CommandQueue;
use crate::rules;
use crate::store::LocalStore;
use crate::{Counters, DmaEvent, Error, Mailbox, MemoryModel, Resident};

/// One simulated SPE: a local store, a DMA engine, mailboxes and counters.
///
/// A task uses it through `&self`. Whoever runs the tasks calls [`reset`](Self::reset) between them.
pub struct Spe {
    model: MemoryModel,
    pub(crate) store: LocalStore,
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

    #[inline]
    #[track_caller]
    pub(crate) fn check_is_local(&self, bytes: &[u8]) {
        assert!(
            self.store.contains(bytes),
            "illegal DMA: its local side is not in this SPE's local store"
        );
    }
}

impl fmt::Debug for Spe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Spe");
        fields.field("model", &self.model).field("counters", &self.counters());
        fields.finish_non_exhaustive()
    }
}
