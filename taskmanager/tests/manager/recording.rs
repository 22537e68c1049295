//! Recordings of real runs. Predictions are tested beside their code, on exact durations.

use std::time::Duration;

use cerium_taskmanager::spe_sim::Ea;
use cerium_taskmanager::{MemoryModel, Recording, TaskId};
use serde_json::Value;

use crate::{direct, manager};

const AWKWARD_NAME: &str = "a \"quoted\"\nname";

/// Records a parent with eight children, each of 100 DMAs, and then a dependant.
fn record(workers: usize) -> (Recording, [TaskId; 2]) {
    let manager = manager(workers, MemoryModel::Cell);
    let spawner = manager.spawner();
    manager.wait(spawner.task("before", |_| Ok(())).spawn()).unwrap();
    manager.start_recording();
    let parent = spawner.task("parent", |cx| {
        let children = cx.spawner().iterate("child", 8, |cx, _| {
            let mut inbox = cx.spe().inbox::<u32>(1)?;
            (0..100).for_each(|_| _ = inbox.get_one(Ea::new(&7)));
            Ok(())
        });
        children.spawn();
        Ok(())
    });
    let parent = parent.spawn();
    let last = spawner.task(AWKWARD_NAME, |_| Ok(())).wait_for(parent).spawn();
    std::thread::sleep(Duration::from_millis(2));
    manager.wait(last).unwrap();
    (manager.stop_recording(), [parent, last])
}

#[test]
fn a_recording_holds_every_run_with_its_links() {
    let (recording, [parent, last]) = record(1);
    let runs = recording.runs();
    let names: Vec<_> = runs.iter().map(|run| run.name).collect();
    assert_eq!(names, [&["parent"][..], &["child"; 8], &[AWKWARD_NAME]].concat());
    assert!(runs.iter().filter_map(|run| run.index).eq(0..8));
    assert!(
        runs.iter().flat_map(|run| [run.start, run.end]).chain([recording.duration()]).is_sorted()
    );
    assert_eq!((recording.parent(runs[1].task), recording.parent(last)), (Some(parent), None));
    assert_eq!(recording.dependencies(last), [parent]);
}

#[test]
fn shares_add_up_and_include_the_callers_own_time() {
    for workers in [1, 3] {
        let (recording, _) = record(workers);
        let shares = recording.shares();
        let in_tasks: Duration = shares.tasks.iter().map(|task| task.1).sum();
        let total = in_tasks + shares.main_thread + shares.scheduling + shares.idle;
        assert_eq!(total, recording.duration() * workers as u32);
        assert_eq!(shares.fraction(total), 1.0);
        assert_eq!(shares.tasks.len(), 3);
        assert!(shares.main_thread >= Duration::from_millis(2));
        assert_eq!(shares.idle.is_zero(), workers == 1);
    }
}

#[test]
fn replaying_one_worker_on_one_worker_is_exact() {
    let (recording, _) = record(1);
    assert_eq!(recording.predict(1), recording.duration());
    assert!(recording.predict(4) >= Duration::from_millis(2));
}

#[test]
fn the_trace_is_json_with_a_row_per_spe_and_bounded_dma_inside_its_tasks() {
    let mut json = Vec::new();
    record(3).0.write_trace(&mut json).unwrap();
    let trace: Value = serde_json::from_slice(&json).unwrap();
    let named = |name: &str| -> Vec<&Value> {
        trace["traceEvents"].as_array().unwrap().iter().filter(|e| e["name"] == name).collect()
    };
    let rows: Vec<_> = named("thread_name").iter().map(|row| &row["args"]["name"]).collect();
    assert_eq!(rows, ["SPE 0", "SPE 1", "SPE 2"]);
    assert_eq!((named(AWKWARD_NAME).len(), named("DMA get").len()), (1, 8 * 16));

    let nanoseconds = |time: &Value| (time.as_f64().unwrap() * 1e3).round() as u64;
    let span = |e: &Value| (nanoseconds(&e["ts"]), nanoseconds(&e["ts"]) + nanoseconds(&e["dur"]));
    for dma in named("DMA get") {
        let encloses = |task: &&Value| {
            task["tid"] == dma["tid"] && span(task).0 <= span(dma).0 && span(dma).1 <= span(task).1
        };
        assert!(named("child").iter().any(encloses), "{dma}");
    }
}

#[test]
fn a_recording_may_start_and_stop_with_tasks_in_flight() {
    let manager = direct(1);
    assert!(manager.stop_recording().runs().is_empty());
    let early = manager.spawner().iterate("early", 3, |_, _| Ok(())).spawn();
    manager.start_recording();
    manager.spawner().task("late", |_| Ok(())).wait_for(early).spawn();
    manager.wait(early).unwrap();
    let recording = manager.stop_recording();
    assert_eq!(recording.runs().len(), 3);
    assert_eq!(recording.predict(1), recording.duration());
}
