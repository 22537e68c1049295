//! What runs when, and where.

use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use cerium_taskmanager::{Config, Placement, Spawner, TaskId, TaskManager};

use crate::{Journal, direct, managers};

#[test]
fn a_task_starts_after_its_dependencies_and_all_their_children() {
    for manager in managers() {
        let journal = &Journal::new();
        manager
            .scope(|spawner| {
                let parents = spawner.iterate("parent", 20, |cx, _| {
                    cx.spawner().iterate("child", 3, |_, _| journal.note("child")).spawn();
                    Ok(())
                });
                let parents = parents.spawn();
                let middle = [(); 9].map(|()| {
                    spawner.task("middle", |_| journal.note("middle")).wait_for(parents).spawn()
                });
                spawner.task("last", |_| journal.note("last")).wait_for_all(middle).spawn();
            })
            .unwrap();
        assert_eq!(journal.take(), [&["child"; 60][..], &["middle"; 9], &["last"]].concat());
    }
}

#[test]
fn one_worker_takes_submissions_oldest_first_and_children_newest_first() {
    let journal = &Journal::new();
    direct(1)
        .scope(|spawner| {
            for name in ["a", "b"] {
                let parent = spawner.task("parent", move |cx| {
                    for child in 1..=2 {
                        cx.spawner().task("child", move |_| journal.note((name, child))).spawn();
                    }
                    journal.note((name, 0))
                });
                parent.spawn();
            }
            assert!(journal.take().is_empty());
        })
        .unwrap();
    assert_eq!(journal.take(), [("a", 0), ("a", 2), ("a", 1), ("b", 0), ("b", 2), ("b", 1)]);
}

#[test]
fn an_index_is_followed_by_its_children_and_then_by_the_next_index() {
    for placement in [Placement::Any, Placement::Main] {
        let journal = &Journal::new();
        direct(1)
            .scope(|spawner| {
                let outer = spawner.iterate("outer", 2, |cx, outer| {
                    let inner = move |inner| journal.note((outer, Some(inner)));
                    cx.spawner().iterate("inner", 2, move |_, index| inner(index)).spawn();
                    journal.note((outer, None))
                });
                outer.on(placement).spawn();
            })
            .unwrap();
        let expected = [0, 1].map(|outer| [(outer, None), (outer, Some(0)), (outer, Some(1))]);
        assert_eq!(journal.take(), expected.concat());
    }
}

#[test]
fn every_index_runs_once_and_each_worker_ascends() {
    for manager in managers() {
        for count in [0, 1, 2, 1000] {
            let journal = Journal::new();
            manager
                .scope(|spawner| {
                    spawner
                        .iterate("note", count, |cx, i| journal.note((cx.spe_number(), i)))
                        .spawn()
                })
                .unwrap();
            let mut runs = journal.take();
            runs.sort_by_key(|&(spe, _)| spe);
            assert!(runs.is_sorted());
            runs.sort_by_key(|&(_, index)| index);
            assert!(runs.iter().map(|&(_, index)| index).eq(0..count));
        }
    }
}

#[test]
fn sleeping_workers_all_wake_up_to_share_an_iterate() {
    let (manager, everybody) = (direct(6), Barrier::new(6));
    for _ in 0..3 {
        thread::sleep(Duration::from_millis(5));
        let journal = Journal::new();
        let meet = |spe| {
            everybody.wait();
            journal.note(spe)
        };
        manager.scope(|s| s.iterate("meet", 6, |cx, _| meet(cx.spe_number())).spawn()).unwrap();
        let mut spes = journal.take();
        spes.sort_unstable();
        assert_eq!(spes, [0, 1, 2, 3, 4, 5]);
    }
}

#[test]
fn an_array_hands_each_task_its_own_item() {
    for manager in managers() {
        let mut numbers = vec![0; 1000];
        manager
            .scope(|spawner| {
                let rows = numbers.chunks_mut(10).enumerate();
                let fill = spawner.array("fill", rows, |_, (number, row)| {
                    row.fill(number);
                    Ok(())
                });
                fill.spawn();
            })
            .unwrap();
        assert!(numbers.into_iter().eq((0..1000).map(|index| index / 10)));
    }
}

#[test]
fn placed_tasks_run_where_they_are_told() {
    let (manager, journal) = (direct(3), &Journal::new());
    let main = thread::current().id();
    for (placement, spe) in [(Placement::Main, 0), (Placement::Spe(1), 1), (Placement::Spe(2), 2)] {
        let note = |spe| journal.note((spe, thread::current().id() == main));
        manager
            .scope(|spawner| {
                let first =
                    spawner.task("one", move |cx| note(cx.spe_number())).on(placement).spawn();
                let many = spawner.iterate("many", 50, move |cx, _| note(cx.spe_number()));
                many.on(placement).wait_for(first).spawn();
            })
            .unwrap();
        assert_eq!(journal.take(), [(spe, spe == 0); 51]);
    }
}

#[test]
fn a_wait_ends_without_running_later_work_and_may_be_repeated() {
    let (manager, journal) = (direct(1), &Journal::new());
    manager
        .scope(|spawner| {
            let [first, _] = [1, 2].map(|n| spawner.task("note", move |_| journal.note(n)).spawn());
            for _ in 0..2 {
                manager.wait(first).unwrap();
            }
            assert_eq!(journal.take(), [1]);
            // This reuses the finished task's slot.
            spawner.task("note", |_| journal.note(3)).wait_for(first).spawn();
            manager.wait(first).unwrap();
            assert!(journal.take().is_empty());
        })
        .unwrap();
    assert_eq!(journal.take(), [2, 3]);
}

#[test]
fn closures_are_dropped_before_a_wait_returns() {
    fn spawn_reader(spawner: &Spawner<'_>, data: Arc<[u8; 40]>) -> TaskId {
        let large = [1u64; 40];
        let parent = spawner.iterate("parent", 8, move |cx, _| {
            let data = Arc::clone(&data);
            let child = cx.spawner().task("child", move |_| {
                assert_eq!(large.iter().sum::<u64>() as usize, data.len());
                Ok(())
            });
            child.spawn();
            Ok(())
        });
        parent.spawn()
    }
    for manager in managers() {
        let data = Arc::new([0; 40]);
        for _ in 0..200 {
            manager.wait(spawn_reader(manager.spawner(), Arc::clone(&data))).unwrap();
            assert_eq!(Arc::strong_count(&data), 1);
        }
    }
}

#[test]
fn a_task_that_is_never_spawned_is_dropped_without_running() {
    let (manager, journal) = (direct(2), Arc::new(Journal::new()));
    let captured = Arc::clone(&journal);
    drop(manager.spawner().task("unwanted", move |_| captured.note(())));
    assert_eq!(Arc::strong_count(&journal), 1);
    drop(manager);
    assert!(journal.take().is_empty());
}

#[test]
fn deep_nesting_and_long_chains_do_not_overflow_the_stack() {
    fn descend<'s>(spawner: &Spawner<'s>, depth: usize, journal: &'s Journal<usize>) -> TaskId {
        let task = spawner.task("descend", move |cx| {
            if depth > 0 {
                descend(cx.spawner(), depth - 1, journal);
            }
            journal.note(depth)
        });
        task.spawn()
    }
    let journal = Journal::new();
    direct(2)
        .scope(|spawner| {
            (0..50_000).fold(descend(spawner, 49_999, &journal), |previous, _| {
                spawner.task("link", |_| journal.note(0)).wait_for(previous).spawn()
            })
        })
        .unwrap();
    assert_eq!(journal.take().len(), 100_000);
}

#[test]
fn dropping_the_manager_on_another_thread_finishes_its_tasks() {
    for manager in managers() {
        let journal = Arc::new(Journal::new());
        for placement in [Placement::Any, Placement::Main] {
            let journal = Arc::clone(&journal);
            manager
                .spawner()
                .iterate("late", 50, move |_, _| journal.note(()))
                .on(placement)
                .spawn();
        }
        thread::spawn(|| drop(manager)).join().unwrap();
        assert_eq!(journal.take().len(), 100);
    }
}

#[test]
fn an_impossible_worker_count_is_refused() {
    for workers in [0, usize::MAX] {
        let error = TaskManager::new(Config { workers, ..Config::default() }).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("cannot have {workers} workers: the range is 1 to 1024")
        );
    }
}
