//! Predictions for made-up recordings, whose answers can be worked out on paper.

use std::time::Duration;

use crate::recording::{Links, Recording, Run, Spawn, Step, Wait};
use crate::scheduler::SlotKey;
use crate::{Placement, TaskId};

/// Builds a recording. Times are in seconds, beside which a steal costs nothing.
struct Script {
    recording: Recording,
    overhead: u64,
}

fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

impl Script {
    fn new() -> Self {
        let (runs, script, links) = Default::default();
        let recording = Recording { duration: Duration::ZERO, workers: 1, runs, script, links };
        Self { recording, overhead: 0 }
    }

    fn add(&mut self, runs: &[u64], links: Links) -> TaskId {
        let generation = self.recording.links.len() as u64;
        let task = TaskId { manager: 0, slot: SlotKey::NOWHERE, generation };
        self.recording.links.insert(task, links);
        self.recording.runs.extend(runs.iter().enumerate().map(|(index, &length)| Run {
            task,
            name: "task",
            index: Some(index),
            worker: 0,
            start: Duration::ZERO,
            end: seconds(length),
            overhead: seconds(self.overhead),
            children: Vec::new(),
            dma: Vec::new(),
        }));
        task
    }

    /// The caller spawns a task with runs of these lengths.
    fn place(&mut self, runs: &[u64], after: &[TaskId], placement: Placement) -> TaskId {
        let task = self.add(runs, Links { parent: None, dependencies: after.to_vec(), placement });
        self.recording.script.push(Step::Spawn(Spawn { task, at: self.recording.duration }));
        task
    }

    fn spawn(&mut self, runs: &[u64], after: &[TaskId]) -> TaskId {
        self.place(runs, after, Placement::Any)
    }

    /// The parent's first run spawns a task, `at` seconds in.
    fn spawn_child(&mut self, parent: TaskId, at: u64, runs: &[u64]) {
        let links = Links { parent: Some(parent), dependencies: vec![], placement: Placement::Any };
        let task = self.add(runs, links);
        let run = self.recording.runs.iter_mut().find(|run| run.task == parent).unwrap();
        run.children.push(Spawn { task, at: seconds(at) });
    }

    fn compute(&mut self, length: u64) {
        self.recording.duration += seconds(length);
    }

    /// The recorded length of a wait must not matter.
    fn wait(&mut self, task: TaskId) {
        let start = self.recording.duration;
        self.compute(1000);
        let end = self.recording.duration;
        self.recording.script.push(Step::Wait(Wait { task, start, end, overhead: Duration::ZERO }));
    }

    fn predict<const N: usize>(&self, workers: [usize; N]) -> [u64; N] {
        workers.map(|workers| self.recording.predict(workers).as_secs())
    }
}

#[test]
fn equal_tasks_run_in_rounds() {
    let mut script = Script::new();
    let task = script.spawn(&[5; 12], &[]);
    script.wait(task);
    assert_eq!(script.predict([1, 2, 5, 12, 64]), [60, 30, 15, 5, 5]);
}

#[test]
fn serial_time_and_the_cost_per_task_give_amdahls_law() {
    let mut script = Script::new();
    script.overhead = 1;
    script.compute(7);
    let task = script.spawn(&[4; 12], &[]);
    script.wait(task);
    script.compute(3);
    assert_eq!(script.predict([1, 6, 12]), [70, 20, 15]);
}

#[test]
fn a_diamond_takes_its_critical_path() {
    let mut script = Script::new();
    let top = script.spawn(&[1], &[]);
    let sides = [script.spawn(&[10], &[top]), script.spawn(&[4], &[top])];
    let bottom = script.spawn(&[2], &sides);
    script.wait(bottom);
    assert_eq!(script.predict([1, 2, 16]), [17, 13, 13]);
}

#[test]
fn children_start_when_spawned_and_hold_up_their_parents_dependants() {
    let mut script = Script::new();
    let parent = script.spawn(&[10], &[]);
    script.spawn_child(parent, 4, &[20, 20]);
    let last = script.spawn(&[1], &[parent]);
    script.wait(last);
    assert_eq!(script.predict([1, 2, 3]), [51, 31, 25]);
}

#[test]
fn the_caller_works_only_while_it_waits() {
    let mut script = Script::new();
    let task = script.spawn(&[10, 10], &[]);
    script.compute(15);
    script.wait(task);
    assert_eq!(script.predict([1, 2, 3]), [35, 20, 15]);
}

#[test]
fn two_frames_in_flight_cannot_use_more_than_two_workers() {
    let mut script = Script::new();
    let mut previous = script.spawn(&[10], &[]);
    for _ in 1..8 {
        let frame = script.spawn(&[10], &[]);
        script.wait(previous);
        previous = frame;
    }
    script.wait(previous);
    assert_eq!(script.predict([1, 16]), [80, 40]);
}

#[test]
fn placed_tasks_stay_on_their_worker() {
    let mut script = Script::new();
    let task = script.place(&[3; 4], &[], Placement::Main);
    script.wait(task);
    assert_eq!(script.predict([1, 8]), [12, 12]);
}
