//! Where the workers' time went.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::Recording;

/// A recording's time, divided up. The parts add up to [`total`](Self::total).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shares {
    /// The recording's duration times its workers.
    pub total: Duration,
    /// The time in tasks of each name, longest first.
    pub tasks: Vec<(&'static str, Duration)>,
    /// The time that the caller spent in its own code, outside any wait.
    pub main_thread: Duration,
    /// The time spent finding, finishing and recording tasks.
    pub scheduling: Duration,
    /// The time that workers had nothing to do.
    pub idle: Duration,
}

impl Shares {
    /// One of the parts as a fraction of the total, from 0 to 1.
    pub fn fraction(&self, part: Duration) -> f64 {
        if self.total.is_zero() { 0.0 } else { part.div_duration_f64(self.total) }
    }
}

impl Recording {
    /// Divides the workers' time between tasks, the main thread, the scheduler and idleness.
    pub fn shares(&self) -> Shares {
        let mut by_name = BTreeMap::<_, Duration>::new();
        for run in &self.runs {
            *by_name.entry(run.name).or_default() += run.end - run.start;
        }
        let in_tasks: Duration = by_name.values().sum();
        let mut tasks = Vec::from_iter(by_name);
        tasks.sort_by_key(|&(_, time)| Reverse(time));

        let total = self.duration * self.workers as u32;
        let main_thread = self.main_thread_spans().map(|(start, end)| end - start).sum();
        let before_runs = self.runs.iter().map(|run| run.overhead);
        let scheduling = before_runs.chain(self.waits().map(|wait| wait.overhead)).sum();
        let idle = total.saturating_sub(in_tasks + main_thread + scheduling);
        Shares { total, tasks, main_thread, scheduling, idle }
    }
}
