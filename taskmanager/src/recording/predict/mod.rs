//! Replaying a recording on imaginary workers.
//!
//! This is a discrete-event simulation of the scheduler: the same queues, searched in the same
//! order. A run takes its measured time plus the scheduling that preceded it, and spawns its
//! children at the same offsets. The caller repeats its own code at its measured speed, and works
//! only while it waits. So serial code and a limit on frames in flight both show.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, VecDeque};
use std::time::Duration;

use super::{Recording, Run, Spawn, Step};
use crate::task::CALLER;
use crate::{MAX_WORKERS, TaskId};

/// What a steal adds to a run: a few cache lines change cores.
const STEAL_COST: Duration = Duration::from_nanos(200);

impl Recording {
    /// Predicts how long the recorded work would take on this many workers (1 to [`MAX_WORKERS`]).
    ///
    /// It includes the main thread's own time, its waits and the scheduler's cost. It ignores memory
    /// bandwidth, shared caches and the time to wake a thread, so it tends to be optimistic. It is
    /// most faithful from a recording of one worker.
    pub fn predict(&self, workers: usize) -> Duration {
        Replay::new(self, workers.clamp(1, MAX_WORKERS)).run()
    }
}

/// A task or a scope.
#[derive(Default)]
struct Node<'a> {
    /// The runs that have not started, last first.
    runs: Vec<&'a Run>,
    only_worker: Option<usize>,
    parent: Option<usize>,
    dependencies: Vec<usize>,
    dependants: Vec<usize>,
    blockers: usize,
    /// One until it is ready, one for each unfinished run, and one for each unfinished child.
    holds: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Spawn {
        node: usize,
        worker: usize,
    },
    RunEnds {
        node: usize,
        worker: usize,
    },
    /// The caller has come to the next step of its script, or to the end.
    CallerArrives,
}

struct Replay<'a> {
    recording: &'a Recording,
    numbers: HashMap<TaskId, usize>,
    nodes: Vec<Node<'a>>,
    now: Duration,
    /// In order of time, and then of scheduling.
    events: BinaryHeap<Reverse<(Duration, usize, Event)>>,
    scheduled: usize,
    deques: Vec<VecDeque<usize>>,
    placed: Vec<VecDeque<usize>>,
    submissions: VecDeque<usize>,
    /// How many jobs are in all those queues.
    queued: usize,
    idle: BTreeSet<usize>,
    /// What the caller has yet to do. It works, or idles, while the first step is an unfinished wait.
    script: &'a [Step],
}

impl<'a> Replay<'a> {
    fn new(recording: &'a Recording, workers: usize) -> Self {
        let mut replay = Self {
            recording,
            numbers: HashMap::new(),
            nodes: Vec::new(),
            now: Duration::ZERO,
            events: BinaryHeap::new(),
            scheduled: 0,
            deques: vec![VecDeque::new(); workers],
            placed: vec![VecDeque::new(); workers],
            submissions: VecDeque::new(),
            queued: 0,
            idle: (0..workers).filter(|&worker| worker != CALLER).collect(),
            script: &recording.script,
        };
        for run in &recording.runs {
            let node = replay.number(run.task);
            replay.nodes[node].runs.push(run);
            replay.nodes[node].holds += 1;
            // A task from before the recording has no spawn to replay, and is there from the start.
            if !recording.links.contains_key(&run.task) && replay.nodes[node].runs.len() == 1 {
                replay.nodes[node].holds += 1;
                replay.schedule(Duration::ZERO, Event::Spawn { node, worker: CALLER });
            }
        }
        for (&task, links) in &recording.links {
            let parent = links.parent.map(|parent| replay.number(parent));
            let dependencies = links.dependencies.iter().map(|&task| replay.number(task)).collect();
            let node = replay.number(task);
            let node = &mut replay.nodes[node];
            node.only_worker = links.placement.worker().map(|worker| worker % workers);
            (node.parent, node.dependencies) = (parent, dependencies);
            node.holds += 1;
        }
        for node in &mut replay.nodes {
            node.runs.sort_by_key(|run| Reverse(run.index));
        }
        replay
    }

    fn number(&mut self, task: TaskId) -> usize {
        *self.numbers.entry(task).or_insert_with(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    fn run(mut self) -> Duration {
        self.resume_caller(Duration::ZERO);
        while let Some(Reverse((time, _, event))) = self.events.pop() {
            self.now = time;
            match event {
                Event::Spawn { node, worker } => self.spawn(node, Some(worker)),
                Event::RunEnds { node, worker } => {
                    self.release(node, worker);
                    self.idle.insert(worker);
                }
                Event::CallerArrives => match self.script {
                    [] => break,
                    [Step::Spawn(Spawn { task, at }), rest @ ..] => {
                        self.spawn(self.numbers[task], None);
                        self.script = rest;
                        self.resume_caller(*at);
                    }
                    [Step::Wait(_), ..] => _ = self.idle.insert(CALLER),
                },
            }
            self.end_wait_if_over();
            self.employ_idle_workers();
        }
        self.now
    }

    fn schedule(&mut self, delay: Duration, event: Event) {
        self.scheduled += 1;
        self.events.push(Reverse((self.now + delay, self.scheduled, event)));
    }

    /// Runs the caller's own code, from a time in the recording to its next step.
    fn resume_caller(&mut self, from: Duration) {
        let until = match self.script.first() {
            Some(Step::Spawn(spawn)) => spawn.at,
            Some(Step::Wait(wait)) => wait.start,
            None => self.recording.duration,
        };
        self.schedule(until - from, Event::CallerArrives);
    }

    fn end_wait_if_over(&mut self) {
        if let [Step::Wait(wait), rest @ ..] = self.script
            && self.idle.contains(&CALLER)
            && self.numbers.get(&wait.task).is_none_or(|&node| self.nodes[node].holds == 0)
        {
            self.idle.remove(&CALLER);
            self.script = rest;
            self.resume_caller(wait.end - wait.overhead);
        }
    }

    /// `worker` is `None` for the caller's own code.
    fn spawn(&mut self, node: usize, worker: Option<usize>) {
        if let Some(parent) = self.nodes[node].parent {
            self.nodes[parent].holds += 1;
        }
        for dependency in std::mem::take(&mut self.nodes[node].dependencies) {
            if self.nodes[dependency].holds > 0 {
                self.nodes[dependency].dependants.push(node);
                self.nodes[node].blockers += 1;
            }
        }
        if self.nodes[node].blockers == 0 {
            self.enqueue_jobs(node, worker);
            self.release(node, worker.unwrap_or(CALLER));
        }
    }

    fn enqueue_jobs(&mut self, node: usize, worker: Option<usize>) {
        let Node { runs, only_worker, .. } = &self.nodes[node];
        let jobs = runs.len().min(if only_worker.is_some() { 1 } else { self.deques.len() });
        let queue = match (*only_worker, worker) {
            (Some(only), _) => &mut self.placed[only],
            (None, Some(worker)) => &mut self.deques[worker],
            (None, None) => &mut self.submissions,
        };
        queue.extend(std::iter::repeat_n(node, jobs));
        self.queued += jobs;
    }

    /// Removes a hold, and follows up whatever finishes as a result.
    fn release(&mut self, node: usize, worker: usize) {
        let mut released = vec![node];
        while let Some(node) = released.pop() {
            self.nodes[node].holds -= 1;
            if self.nodes[node].holds > 0 {
                continue;
            }
            released.extend(self.nodes[node].parent);
            for dependant in std::mem::take(&mut self.nodes[node].dependants).into_iter().rev() {
                self.nodes[dependant].blockers -= 1;
                if self.nodes[dependant].blockers == 0 {
                    self.enqueue_jobs(dependant, Some(worker));
                    released.push(dependant);
                }
            }
        }
    }

    /// Everybody looks at home before anybody steals.
    fn employ_idle_workers(&mut self) {
        for may_steal in [false, true] {
            let mut next = 0;
            while self.queued > 0
                && let Some(&worker) = self.idle.range(next..).next()
            {
                match self.take_job(worker, may_steal) {
                    Some((node, cost)) => self.start_run(node, worker, cost),
                    None => next = worker + 1,
                }
            }
        }
    }

    fn take_job(&mut self, worker: usize, may_steal: bool) -> Option<(usize, Duration)> {
        let own = (self.deques[worker].pop_back())
            .or_else(|| self.placed[worker].pop_front())
            .or_else(|| self.submissions.pop_front());
        let job = own.map(|node| (node, Duration::ZERO)).or_else(|| {
            let (before, after) = may_steal.then(|| self.deques.split_at_mut(worker))?;
            Some((after.iter_mut().chain(before).find_map(VecDeque::pop_front)?, STEAL_COST))
        });
        job.inspect(|_| self.queued -= 1)
    }

    fn start_run(&mut self, node: usize, worker: usize, extra_cost: Duration) {
        let Some(run) = self.nodes[node].runs.pop() else { return };
        if !self.nodes[node].runs.is_empty() {
            self.queued += 1;
            match self.nodes[node].only_worker {
                Some(_) => self.placed[worker].push_front(node),
                None => self.deques[worker].push_back(node),
            }
        }
        self.idle.remove(&worker);
        let delay_of = |time: Duration| extra_cost + run.overhead + (time - run.start);
        for child in &run.children {
            let node = self.numbers[&child.task];
            self.schedule(delay_of(child.at), Event::Spawn { node, worker });
        }
        self.schedule(delay_of(run.end), Event::RunEnds { node, worker });
    }
}
