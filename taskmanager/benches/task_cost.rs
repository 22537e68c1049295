//! The cost of an empty task, beside `rayon::scope` on as many threads.
//!
//! Rayon has no dependencies, so there a chain is each task spawning the next, and a fan-in is a
//! counter whose last decrement spawns the join. Its scope runs inside its pool, which spares it a
//! hand-over from the calling thread.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cerium_taskmanager::{Config, Context, Error, Spawner, TaskManager};
use criterion::{BenchmarkId, Criterion, Throughput};

const TASKS: usize = 1000;

fn work(_: &Context<'_, '_>, number: usize) -> Result<(), Error> {
    black_box(number);
    Ok(())
}

fn independent(spawner: &Spawner<'_>) {
    for number in 0..TASKS {
        spawner.task("task", move |cx| work(cx, number)).spawn();
    }
}

fn iterate(spawner: &Spawner<'_>) {
    spawner.iterate("index", TASKS, work).spawn();
}

fn chained(spawner: &Spawner<'_>) {
    (0..TASKS).fold(None, |previous, number| {
        Some(spawner.task("link", move |cx| work(cx, number)).wait_for_all(previous).spawn())
    });
}

fn fan_in(spawner: &Spawner<'_>) {
    let leaves = (1..TASKS).map(|number| spawner.task("leaf", move |cx| work(cx, number)).spawn());
    spawner.task("join", |cx| work(cx, 0)).wait_for_all(leaves).spawn();
}

fn rayon_independent() {
    rayon::scope(|scope| {
        for number in 0..TASKS {
            scope.spawn(move |_| _ = black_box(number));
        }
    });
}

fn rayon_chained() {
    fn link(scope: &rayon::Scope<'_>, number: usize) {
        if black_box(number) < TASKS {
            scope.spawn(move |scope| link(scope, number + 1));
        }
    }
    rayon::scope(|scope| link(scope, 0));
}

fn rayon_fan_in() {
    let unfinished = &AtomicUsize::new(TASKS - 1);
    rayon::scope(|scope| {
        for number in 1..TASKS {
            scope.spawn(move |scope| {
                black_box(number);
                if unfinished.fetch_sub(1, Ordering::AcqRel) == 1 {
                    scope.spawn(|_| _ = black_box(0));
                }
            });
        }
    });
}

/// Some kernels keep threads on one core until they have been busy for a while.
fn claim_a_core() {
    let started = Instant::now();
    while started.elapsed() < Duration::from_millis(300) {}
}

type Shape = (&'static str, fn(&Spawner<'_>), Option<fn()>);

const SHAPES: [Shape; 4] = [
    ("independent", independent, Some(rayon_independent)),
    ("chained", chained, Some(rayon_chained)),
    ("fan-in", fan_in, Some(rayon_fan_in)),
    ("iterate", iterate, None),
];

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut worker_counts = vec![1, Config::default().workers];
    worker_counts.dedup();
    for (name, spawn, with_rayon) in SHAPES {
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Elements(TASKS as u64));
        for &workers in &worker_counts {
            let manager = TaskManager::new(Config { workers, ..Config::default() }).unwrap();
            let warm_up = manager.spawner().iterate("warm up", workers, |_, _| {
                claim_a_core();
                Ok(())
            });
            manager.wait(warm_up.spawn()).unwrap();
            group.bench_function(BenchmarkId::new("cerium", workers), |bencher| {
                bencher.iter(|| manager.scope(spawn).unwrap());
            });
            if let Some(with_rayon) = with_rayon {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(workers).build().unwrap();
                pool.broadcast(|_| claim_a_core());
                group.bench_function(BenchmarkId::new("rayon", workers), |bencher| {
                    bencher.iter_custom(|rounds| {
                        pool.install(|| {
                            let started = Instant::now();
                            (0..rounds).for_each(|_| with_rayon());
                            started.elapsed()
                        })
                    });
                });
            }
        }
    }
    criterion.final_summary();
}
