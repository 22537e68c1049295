//! What an SPE has done: totals, and on request single transfers.

use std::cell::{Cell, RefCell};
use std::iter::Sum;
use std::ops::{Add, AddAssign};
use std::time::{Duration, Instant};

use crate::rules::{LATENCY_TICKS, duration_of};

/// Totals for one SPE or, added up, for several. DMA is counted only under the Cell model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// DMA transfers of at most 16 KB. Each element of a list is one.
    pub transfers: u64,
    /// Bytes moved from main memory to the local store.
    pub bytes_in: u64,
    /// Bytes moved from the local store to main memory.
    pub bytes_out: u64,
    /// How long a Cell would have stalled, at 100 ns of latency and 25.6 GB/s.
    pub dma_wait: Duration,
    /// Lookups that a software cache answered.
    pub cache_hits: u64,
    /// Lookups that a software cache had to fetch.
    pub cache_misses: u64,
    /// The most bytes of a local store in use at once. Adding keeps the larger.
    pub peak_local_store: usize,
}

impl Add for Counters {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            transfers: self.transfers + other.transfers,
            bytes_in: self.bytes_in + other.bytes_in,
            bytes_out: self.bytes_out + other.bytes_out,
            dma_wait: self.dma_wait + other.dma_wait,
            cache_hits: self.cache_hits + other.cache_hits,
            cache_misses: self.cache_misses + other.cache_misses,
            peak_local_store: self.peak_local_store.max(other.peak_local_store),
        }
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Counters {
    fn sum<I: Iterator<Item = Self>>(counters: I) -> Self {
        counters.fold(Self::default(), Add::add)
    }
}

/// Which way a DMA moves its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// From main memory to the local store.
    Get,
    /// From the local store to main memory.
    Put,
}

/// One get, put or list. See [`Spe::trace_dma`](crate::Spe::trace_dma).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DmaEvent {
    /// When it was issued.
    pub start: Instant,
    /// How long it would take on an idle bus.
    pub duration: Duration,
    /// Which way it went.
    pub direction: Direction,
    /// How much it moved.
    pub bytes: usize,
}

/// The running form of [`Counters`]: plain cells, since an SPE belongs to one thread.
#[derive(Default)]
pub(crate) struct Meter {
    transfers: Cell<u64>,
    bytes_in: Cell<u64>,
    bytes_out: Cell<u64>,
    stalled_ticks: Cell<u64>,
    cache_hits: Cell<u64>,
    cache_misses: Cell<u64>,
    events_wanted: Cell<usize>,
    events: RefCell<Vec<DmaEvent>>,
}

impl Meter {
    #[inline]
    pub fn count_dma(&self, direction: Direction, transfers: usize, bytes: usize) {
        increase(&self.transfers, transfers as u64);
        match direction {
            Direction::Get => increase(&self.bytes_in, bytes as u64),
            Direction::Put => increase(&self.bytes_out, bytes as u64),
        }
        if self.events_wanted.get() > 0 {
            self.keep_event(direction, bytes);
        }
    }

    #[cold]
    fn keep_event(&self, direction: Direction, bytes: usize) {
        self.events_wanted.update(|wanted| wanted - 1);
        let (start, duration) = (Instant::now(), duration_of(LATENCY_TICKS + bytes as u64));
        self.events.borrow_mut().push(DmaEvent { start, duration, direction, bytes });
    }

    #[inline]
    pub fn count_stall(&self, ticks: u64) {
        increase(&self.stalled_ticks, ticks);
    }

    #[inline]
    pub fn count_cache_lookups(&self, hits: u64, misses: u64) {
        increase(&self.cache_hits, hits);
        increase(&self.cache_misses, misses);
    }

    pub fn stalled_ticks(&self) -> u64 {
        self.stalled_ticks.get()
    }

    pub fn want_events(&self, limit: usize) {
        self.events_wanted.set(limit);
    }

    pub fn drain_events(&self, into: &mut Vec<DmaEvent>) {
        self.events_wanted.set(0);
        into.append(&mut self.events.borrow_mut());
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        let lookups = self.cache_hits.get() | self.cache_misses.get();
        self.transfers.get() | self.stalled_ticks.get() | lookups == 0
    }

    pub fn read(&self, peak_local_store: usize) -> Counters {
        Counters {
            transfers: self.transfers.get(),
            bytes_in: self.bytes_in.get(),
            bytes_out: self.bytes_out.get(),
            dma_wait: duration_of(self.stalled_ticks.get()),
            cache_hits: self.cache_hits.get(),
            cache_misses: self.cache_misses.get(),
            peak_local_store,
        }
    }

    /// Zeroes the totals, and leaves the events.
    pub fn clear(&mut self) {
        let (events_wanted, events) = (self.events_wanted.clone(), self.events.take().into());
        *self = Self { events_wanted, events, ..Self::default() };
    }
}

#[inline]
fn increase(counter: &Cell<u64>, amount: u64) {
    counter.set(counter.get() + amount);
}
