//! Where ready tasks wait for a worker, and workers for a task.
//!
//! A worker looks in this order:
//!
//! 1. its own deque, newest first, so that work goes depth first while its data is in cache;
//! 2. the tasks placed on it, oldest first;
//! 3. the caller's submissions, oldest first, so that a frame is not overtaken by the next;
//! 4. the other workers' deques, oldest first, which is where the largest pieces are.

use std::cell::Cell;
use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_deque::Steal;
use crossbeam_utils::CachePadded;

use super::pool::SlotKey;
use super::sleep::{Nap, Sleep};
use super::sync::{AtomicBool, Deque, Mutex, Ordering, Stealer, lock};
use crate::task::CALLER;

/// How long an idle worker stays awake: a few times what it costs to wake one.
const SPIN_TIME: Duration = Duration::from_micros(if cfg!(test) { 0 } else { 60 });
/// Pauses between an idle worker's looks, which take cache lines away from busy ones.
const PAUSES_PER_LOOK: usize = 2;
/// Jobs shorter than this cost more to move between cores than to run...
const TINY_JOB: Duration = Duration::from_nanos(400);
/// ...so a worker that has run out of them lets this much time pass, and then finds a batch.
const PATIENCE: Duration = Duration::from_micros(5);
/// With this many submissions waiting, a worker takes a batch of them at once.
const BACKLOG: usize = if cfg!(test) { 2 } else { 16 };

/// The right to run a task, or the next index of one. It owns one hold on its slot.
pub(crate) struct Job {
    pub slot: SlotKey,
}

/// The tasks placed on one worker.
#[derive(Default)]
struct Placed {
    /// Lets the worker look without locking. Written only under the lock.
    any: AtomicBool,
    jobs: Mutex<VecDeque<Job>>,
}

struct Shared {
    deques: Vec<Stealer<Job>>,
    placed: Vec<CachePadded<Placed>>,
    submissions: Stealer<Job>,
    sleep: Sleep,
    /// With more workers than cores, an idle one should give its core to a busy one.
    crowded: bool,
}

/// One worker's access to all the queues.
pub(crate) struct Queue {
    worker: usize,
    deque: Deque<Job>,
    /// Only the caller has this end.
    submissions: Option<Deque<Job>>,
    shared: Arc<Shared>,
    /// When a spin last found this worker something to do.
    busy_since: Cell<Instant>,
    /// How many runs it has started since it last spun.
    runs: Cell<u32>,
}

impl Queue {
    /// A queue for each worker.
    pub fn for_workers(workers: usize) -> impl Iterator<Item = Self> {
        let deques: Vec<_> = (0..workers).map(|_| Deque::new_lifo()).collect();
        let submissions = Deque::new_fifo();
        let shared = Arc::new(Shared {
            deques: deques.iter().map(Deque::stealer).collect(),
            placed: (0..workers).map(|_| CachePadded::default()).collect(),
            submissions: submissions.stealer(),
            sleep: Sleep::new(workers),
            crowded: !cfg!(test)
                && workers > std::thread::available_parallelism().map_or(1, NonZero::get),
        });
        let mut submissions = Some(submissions);
        deques.into_iter().enumerate().map(move |(worker, deque)| Self {
            worker,
            deque,
            submissions: submissions.take_if(|_| worker == CALLER),
            shared: Arc::clone(&shared),
            busy_since: Instant::now().into(),
            runs: Cell::new(0),
        })
    }

    #[inline]
    pub fn worker(&self) -> usize {
        self.worker
    }

    #[inline]
    pub fn workers(&self) -> usize {
        self.shared.deques.len()
    }

    /// Adds a job that this worker should run next.
    #[inline]
    pub fn push(&self, job: Job) {
        self.deque.push(job);
        self.shared.sleep.wake_any();
    }

    /// Adds a job from the caller's own code, behind its earlier ones.
    #[inline]
    pub fn submit(&self, job: Job) {
        self.submissions.as_ref().expect("only the caller submits").push(job);
        self.shared.sleep.wake_any();
    }

    /// Adds a job that only `worker` may run.
    pub fn place(&self, job: Job, worker: usize) {
        self.change_placed(worker, |jobs| jobs.push_back(job));
        self.wake(worker);
    }

    /// Returns a job that was placed on this worker to the head of the line.
    pub fn replace(&self, job: Job) {
        self.change_placed(self.worker, |jobs| jobs.push_front(job));
    }

    #[inline(never)]
    fn change_placed<R>(&self, worker: usize, change: impl FnOnce(&mut VecDeque<Job>) -> R) -> R {
        let placed = &self.shared.placed[worker];
        let mut jobs = lock(&placed.jobs);
        let result = change(&mut jobs);
        placed.any.store(!jobs.is_empty(), Ordering::Relaxed);
        result
    }

    /// The next job that is not another worker's.
    #[inline]
    pub fn pop(&self) -> Option<Job> {
        self.deque.pop().or_else(|| self.pop_placed()).or_else(|| self.pop_submission())
    }

    #[inline]
    fn pop_placed(&self) -> Option<Job> {
        self.has_placed().then(|| self.change_placed(self.worker, VecDeque::pop_front))?
    }

    #[inline]
    fn pop_submission(&self) -> Option<Job> {
        let stealer = &self.shared.submissions;
        match &self.submissions {
            Some(submissions) if self.workers() == 1 => submissions.pop(),
            _ => match stealer.len() {
                0 => None,
                1..BACKLOG => retry(|| stealer.steal()),
                _ => retry(|| stealer.steal_batch_and_pop(&self.deque))
                    .inspect(|_| self.shared.sleep.wake_any()),
            },
        }
    }

    /// The oldest job of the nearest worker that has any.
    pub fn steal(&self) -> Option<Job> {
        let (before, after) = self.shared.deques.split_at(self.worker);
        let victims = after[1..].iter().chain(before);
        victims.filter(|victim| !victim.is_empty()).find_map(|victim| retry(|| victim.steal()))
    }

    #[inline]
    pub fn count_run(&self) {
        self.runs.update(|runs| runs.wrapping_add(1));
    }

    /// Spins for a while, and returns whether a job or other news has turned up.
    pub fn spin(&self, has_news: impl Fn() -> bool) -> bool {
        let started = Instant::now();
        let jobs_were_tiny = started - self.busy_since.get() < TINY_JOB * self.runs.take();
        let first_look = if jobs_were_tiny { started + PATIENCE } else { started };
        let mut now = started;
        while self.workers() > 1 && now < started + SPIN_TIME {
            if has_news() || (now >= first_look && self.has_jobs()) {
                self.busy_since.set(now);
                return true;
            }
            if self.shared.crowded {
                std::thread::yield_now();
            } else {
                (0..PAUSES_PER_LOOK).for_each(|_| std::hint::spin_loop());
            }
            now = Instant::now();
        }
        false
    }

    /// Sleeps until there is a job, or until whoever makes the news calls [`Self::wake`].
    pub fn sleep(&self, has_news: impl Fn() -> bool) -> Nap {
        self.shared.sleep.sleep(self.worker, || has_news() || self.has_jobs())
    }

    pub fn wake(&self, worker: usize) {
        self.shared.sleep.wake(worker);
    }

    /// Passes on a wake-up that this worker may have been given for a job that it will not take.
    pub fn leave(&self) {
        if self.has_open_jobs() {
            self.shared.sleep.wake_any();
        }
    }

    fn has_jobs(&self) -> bool {
        self.has_placed() || self.has_open_jobs()
    }

    #[inline]
    fn has_placed(&self) -> bool {
        self.shared.placed[self.worker].any.load(Ordering::Relaxed)
    }

    fn has_open_jobs(&self) -> bool {
        let Shared { submissions, deques, .. } = &*self.shared;
        !(submissions.is_empty() && deques.iter().all(Stealer::is_empty))
    }
}

/// Repeats a steal for as long as it loses races.
fn retry(steal: impl Fn() -> Steal<Job>) -> Option<Job> {
    std::iter::repeat_with(steal).find(|attempt| !attempt.is_retry())?.success()
}
