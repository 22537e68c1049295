//! How failures travel, and that the manager survives them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use cerium_taskmanager::{Cause, Error, Placement, TaskManager};

use crate::{Journal, direct, managers};

fn assert_usable(manager: &TaskManager) {
    let journal = Journal::new();
    let whole_store = manager.scope(|spawner| {
        spawner
            .iterate("check", 20, |cx, _| journal.note(cx.spe().alloc::<u8>(256 << 10)?.len()))
            .spawn()
    });
    whole_store.unwrap();
    assert_eq!(journal.take(), [256 << 10; 20]);
}

#[test]
fn a_panic_fails_dependants_and_ancestors_but_not_bystanders() {
    for manager in managers() {
        let journal = &Journal::new();
        let outcome = manager.scope(|spawner| {
            let parent = spawner.task("parent", |cx| {
                cx.spawner().task("culprit", |_| panic!("oh {}", "no")).spawn();
                Ok(())
            });
            let parent = parent.spawn();
            let next =
                spawner.iterate("next", 9, |_, _| journal.note("next")).wait_for(parent).spawn();
            let last = spawner.task("last", |_| journal.note("last")).wait_for(next).spawn();
            spawner.task("bystander", |_| journal.note("bystander")).spawn();
            assert_eq!(manager.wait(last).unwrap_err().task(), Some("culprit"));
        });
        assert_eq!(outcome.unwrap_err().to_string(), "task `culprit`: panicked: oh no");
        assert_eq!(journal.take(), ["bystander"]);
        assert_usable(&manager);
    }
}

#[test]
fn an_overflow_names_the_task_and_the_sizes() {
    for manager in managers() {
        let greedy = manager.spawner().task("greedy", |cx| {
            cx.spe().alloc::<u8>(200 << 10)?;
            cx.spe().alloc::<u32>(16 << 10)?;
            Ok(())
        });
        assert_eq!(
            manager.wait(greedy.spawn()).unwrap_err().to_string(),
            "task `greedy`: local store overflow: 65536 bytes requested, 57344 of 262144 free"
        );
        assert_usable(&manager);
    }
}

#[test]
fn a_failure_is_remembered_after_its_slot_is_reused() {
    let manager = direct(1);
    let good = manager.spawner().task("good", |_| Ok(())).spawn();
    manager.wait(good).unwrap();
    let bad = manager.spawner().task("bad", |_| Err(Error::other("no luck"))).spawn();
    for _ in 0..2 {
        assert_eq!(manager.wait(bad).unwrap_err().to_string(), "task `bad`: no luck");
        let late = manager.spawner().task("late", |_| Ok(())).wait_for(bad).spawn();
        assert_eq!(manager.wait(late).unwrap_err().task(), Some("bad"));
        manager.wait(good).unwrap();
        assert_usable(&manager);
    }
}

#[test]
fn an_iterate_stops_at_a_failed_index() {
    let journal = Journal::new();
    let outcome = direct(1).scope(|spawner| {
        let body = |index| if index == 2 { Err(Error::other("two")) } else { journal.note(index) };
        spawner.iterate("count", usize::MAX, move |_, index| body(index)).spawn()
    });
    assert_eq!(outcome.unwrap_err().to_string(), "task `count`: two");
    assert_eq!(journal.take(), [0, 1]);
}

#[test]
fn a_callback_hears_of_success_and_of_failure() {
    for manager in managers() {
        let (journal, main) = (&Journal::new(), std::thread::current().id());
        let callback = |outcome: Result<(), &Error>| {
            assert_eq!(std::thread::current().id(), main);
            journal.note(outcome.map_err(Error::task)).unwrap();
        };
        let outcome = manager.scope(|spawner| {
            let good = spawner.task("good", |_| Ok(())).spawn_then(callback);
            spawner.task("bad", |_| Err(Error::other("bad"))).wait_for(good).spawn_then(callback);
        });
        assert_eq!(outcome.unwrap_err().task(), Some("bad"));
        assert_eq!(journal.take(), [Ok(()), Err(Some("bad"))]);
    }
}

#[test]
fn waiting_for_an_ancestor_is_reported_as_a_cycle() {
    for manager in managers() {
        let parent = OnceLock::new();
        let outcome = manager.scope(|spawner| {
            let task = spawner.task("parent", |cx| {
                cx.spawner().task("child", |_| Ok(())).wait_for(*parent.wait()).spawn();
                Ok(())
            });
            parent.set(task.spawn()).unwrap();
        });
        let error = outcome.unwrap_err();
        assert!(matches!((error.task(), error.cause()), (Some("child"), Cause::Cycle)), "{error}");
        assert_usable(&manager);
    }
}

#[test]
fn a_missing_spe_and_a_foreign_id_are_errors() {
    let (manager, other) = (direct(2), direct(1));
    let lost = manager.spawner().task("lost", |_| Ok(())).on(Placement::Spe(2)).spawn();
    assert_eq!(
        manager.wait(lost).unwrap_err().to_string(),
        "task `lost`: there is no SPE 2: they are numbered 0 to 1"
    );
    let confused = other.spawner().task("confused", |_| Ok(())).wait_for(lost).spawn();
    for task in [lost, confused] {
        assert!(matches!(other.wait(task).unwrap_err().cause(), Cause::ForeignTask));
    }
}

#[test]
fn a_panic_in_a_closures_drop_fails_its_task() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("bang");
        }
    }
    let (manager, bomb) = (direct(2), Bomb);
    let task = manager.spawner().iterate("carrier", 4, move |_, _| {
        let _carried = &bomb;
        Ok(())
    });
    assert_eq!(
        manager.wait(task.spawn()).unwrap_err().to_string(),
        "task `carrier`: panicked: bang"
    );
    assert_usable(&manager);
}

#[test]
fn a_panic_in_a_scope_waits_for_its_tasks() {
    for manager in managers() {
        let journal = Journal::new();
        let unwound = catch_unwind(AssertUnwindSafe(|| {
            manager.scope(|spawner| {
                spawner.iterate("borrower", 100, |_, _| journal.note(())).spawn();
                panic!("in the caller");
            })
        }));
        assert_eq!(unwound.unwrap_err().downcast_ref(), Some(&"in the caller"));
        assert_eq!(journal.take().len(), 100);
    }
}
