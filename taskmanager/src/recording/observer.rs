//! Collecting counters and recordings from running workers.
//!
//! Each worker writes to a log of its own, whose lock only the caller's occasional read contends
//! for. While nothing is being recorded, a hook costs one test of a flag.

use std::cell::Cell;
use std::mem::take;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crossbeam_utils::CachePadded;

use super::{Links, Recording, Run, Spawn, Step, Transfer, Wait};
use crate::scheduler::{Claim, Work};
use crate::spe_sim::{DmaEvent, Spe};
use crate::task::Origin;
use crate::{Counters, Placement, TaskId, lock};

/// A frame makes millions of DMAs, so only the first few of each run are kept...
const DMA_EVENTS_PER_RUN: usize = 16;
/// ...until the workers have this many between them.
const DMA_EVENTS_PER_RECORDING: usize = 100_000;

#[derive(Default)]
struct Log {
    counters: Counters,
    tape: Option<Tape>,
}

/// One worker's part of a recording.
struct Tape {
    origin: Instant,
    dma_events_left: usize,
    runs: Vec<Run>,
    script: Vec<Step>,
    links: Vec<(TaskId, Links)>,
    /// The start of the run in progress.
    running_since: Option<Duration>,
    /// The children of the run in progress.
    children: Vec<Spawn>,
    /// When the scheduler's present work began, if that is known.
    scheduling_since: Option<Duration>,
}

impl Tape {
    fn new(origin: Instant, workers: usize) -> Self {
        Self {
            origin,
            dma_events_left: DMA_EVENTS_PER_RECORDING / workers,
            runs: Vec::new(),
            script: Vec::new(),
            links: Vec::new(),
            running_since: None,
            children: Vec::new(),
            scheduling_since: None,
        }
    }

    fn now(&self) -> Duration {
        self.origin.elapsed()
    }

    fn overhead_until(&self, time: Duration) -> Duration {
        self.scheduling_since.map_or(Duration::ZERO, |since| time.saturating_sub(since))
    }

    fn take_transfers(&mut self, spe: &Spe) -> Vec<Transfer> {
        let mut events = Vec::new();
        spe.drain_dma_events(&mut events);
        // Some may be left from a run that the last recording stopped in the middle of.
        events.retain(|event| event.start >= self.origin);
        self.dma_events_left = self.dma_events_left.saturating_sub(events.len());
        let transfer = |DmaEvent { start, duration, direction, bytes, .. }| Transfer {
            start: start - self.origin,
            modelled: duration,
            direction,
            bytes,
        };
        events.into_iter().map(transfer).collect()
    }
}

struct Shared {
    recording: CachePadded<AtomicBool>,
    logs: Vec<CachePadded<Mutex<Log>>>,
}

/// One worker's access to the logs.
pub(crate) struct Observer {
    worker: usize,
    shared: Arc<Shared>,
    /// When the caller started recording.
    origin: Cell<Option<Instant>>,
}

impl Observer {
    /// An observer for each worker.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        let logs = (0..workers).map(|_| CachePadded::default()).collect();
        let shared = Arc::new(Shared { recording: CachePadded::default(), logs });
        (0..workers).map(move |worker| Self {
            worker,
            shared: Arc::clone(&shared),
            origin: Cell::new(None),
        })
    }

    pub fn counters(&self) -> Counters {
        self.logs().map(|log| log.counters).sum()
    }

    pub fn reset_counters(&self) {
        self.logs().for_each(|mut log| log.counters = Counters::default());
    }

    pub fn start_recording(&self) {
        let (origin, workers) = (Instant::now(), self.shared.logs.len());
        self.logs().for_each(|mut log| log.tape = Some(Tape::new(origin, workers)));
        self.origin.set(Some(origin));
        self.shared.recording.store(true, Ordering::Relaxed);
    }

    pub fn stop_recording(&self) -> Recording {
        self.shared.recording.store(false, Ordering::Relaxed);
        let tapes: Vec<_> = self.logs().filter_map(|mut log| log.tape.take()).collect();
        let mut recording = Recording {
            duration: self.origin.take().map_or(Duration::ZERO, |origin| origin.elapsed()),
            workers: self.shared.logs.len(),
            runs: Vec::new(),
            script: Vec::new(),
            links: Default::default(),
        };
        for tape in tapes {
            recording.runs.extend(tape.runs);
            recording.script.extend(tape.script);
            recording.links.extend(tape.links);
        }
        recording
    }

    #[inline]
    pub fn spawned(&self, task: TaskId, origin: &Origin, placement: Placement, after: &[TaskId]) {
        self.record(move |tape| {
            let spawn = Spawn { task, at: tape.now() };
            match origin {
                Origin::Caller { .. } => tape.script.push(Step::Spawn(spawn)),
                Origin::Task(_) if tape.running_since.is_some() => tape.children.push(spawn),
                Origin::Task(_) => return,
            }
            let links = Links { parent: origin.parent(), dependencies: after.to_vec(), placement };
            tape.links.push((task, links));
        });
    }

    #[inline]
    pub fn waiting_for(&self, task: TaskId, wait: impl FnOnce()) {
        let mut start = Duration::ZERO;
        self.record(|tape| {
            start = tape.now();
            tape.scheduling_since = Some(start);
        });
        wait();
        self.record(|tape| {
            let end = tape.now();
            let overhead = tape.overhead_until(end);
            tape.script.push(Step::Wait(Wait { task, start, end, overhead }));
        });
    }

    #[inline]
    pub fn end_idling(&self) {
        self.record(|tape| tape.scheduling_since = Some(tape.now()));
    }

    #[inline]
    pub fn start_run(&self, spe: &Spe) {
        self.record(|tape| {
            spe.trace_dma(DMA_EVENTS_PER_RUN.min(tape.dma_events_left));
            tape.running_since = Some(tape.now());
        });
    }

    #[inline(always)]
    pub fn end_run(&self, spe: &mut Spe, claim: &Claim<'_>) {
        if let Some(counters) = spe.take_counters() {
            self.add(counters);
        }
        let (task, name) = (claim.id, claim.name);
        let index = if let Work::Index(_, index) = claim.work { Some(index) } else { None };
        self.record(move |tape| {
            let Some(start) = tape.running_since.take() else { return };
            let end = tape.now();
            let run = Run {
                task,
                name,
                index,
                worker: self.worker,
                start,
                end,
                overhead: tape.overhead_until(start),
                children: take(&mut tape.children),
                dma: tape.take_transfers(spe),
            };
            tape.runs.push(run);
            tape.scheduling_since = Some(end);
        });
    }

    fn add(&self, counters: Counters) {
        self.log(self.worker).counters += counters;
    }

    #[inline]
    fn record(&self, write: impl FnOnce(&mut Tape)) {
        if self.shared.recording.load(Ordering::Relaxed) {
            self.write_tape(write);
        }
    }

    #[cold]
    #[inline(never)]
    fn write_tape(&self, write: impl FnOnce(&mut Tape)) {
        if let Some(tape) = &mut self.log(self.worker).tape {
            write(tape);
        }
    }

    fn logs(&self) -> impl Iterator<Item = MutexGuard<'_, Log>> {
        (0..self.shared.logs.len()).map(|worker| self.log(worker))
    }

    fn log(&self, worker: usize) -> MutexGuard<'_, Log> {
        lock(&self.shared.logs[worker])
    }
}
