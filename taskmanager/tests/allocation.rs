//! Tasks cost no allocation in the steady state. Alone in its program, since it counts them all.

use std::alloc::System;

use cerium_taskmanager::{Config, MemoryModel, Placement, TaskManager};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Some of every kind of task: 47 runs in all.
fn frame(manager: &TaskManager, input: &[u8], output: &mut [u8]) {
    let captures = [1u64; 12];
    let outcome = manager.scope(|spawner| {
        let first = spawner.iterate("parent", 8, |cx, _| {
            cx.spawner()
                .iterate("child", 4, |cx, _| Ok(cx.spe().alloc::<u8>(64).map(drop)?))
                .spawn();
            Ok(())
        });
        let first = first.spawn();
        let middle = [(); 4].map(|()| {
            let task = spawner.task("96 bytes", move |_| {
                std::hint::black_box(captures);
                Ok(())
            });
            task.wait_for(first).spawn()
        });
        spawner.data_task("data", input, output, |_, _, _| Ok(())).wait_for_all(middle).spawn();
        spawner
            .task("placed", |_| Ok(()))
            .on(Placement::Spe(manager.workers() - 1))
            .spawn_then(|_| ());
    });
    outcome.unwrap();
}

#[test]
fn the_steady_state_does_not_allocate() {
    let (input, mut output) = ([0; 100], [0; 100]);
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        for workers in [1, 2, 4] {
            let manager = TaskManager::new(Config { workers, memory }).unwrap();
            let mut allocations_in_200_frames = || {
                let region = Region::new(ALLOCATOR);
                (0..200).for_each(|_| frame(&manager, &input, &mut output));
                region.change().allocations + region.change().reallocations
            };
            assert!(allocations_in_200_frames() > 0, "the counter should see the warm-up");
            // Pools grow whenever timing takes them to a new peak, so warming up has no fixed length.
            assert!((0..20).any(|_| allocations_in_200_frames() == 0), "{workers} under {memory}");
        }
    }
}
