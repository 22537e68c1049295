//! Random task graphs on more workers than cores, checked against a plain model.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cerium_taskmanager::{Context, Error, MemoryModel, Placement, Spawner, TaskId};
use fastrand::Rng;

use crate::manager;

struct Node {
    /// Earlier siblings.
    dependencies: Vec<usize>,
    /// `None` for a plain task.
    indices: Option<usize>,
    placement: Placement,
    /// Spawned by the first run.
    children: Vec<Node>,
    fails: bool,
    runs: AtomicUsize,
}

fn random_siblings(random: &mut Rng, workers: usize, depth: usize) -> Vec<Node> {
    let node = |number| {
        let indices = (random.u8(..4) == 0).then(|| random.usize(..6));
        let is_parent = depth > 0 && indices != Some(0) && random.u8(..4) == 0;
        Node {
            dependencies: (0..number).filter(|_| random.u8(..3) == 0).collect(),
            indices,
            placement: match random.u8(..16) {
                0 => Placement::Main,
                1 => Placement::Spe(random.usize(..workers)),
                _ => Placement::Any,
            },
            children: if is_parent { random_siblings(random, workers, depth - 1) } else { vec![] },
            fails: indices != Some(0) && random.u8(..64) == 0,
            runs: AtomicUsize::new(0),
        }
    };
    (0..2 + 2 * depth).map(node).collect()
}

impl Node {
    fn ran_completely(&self) -> bool {
        self.runs.load(Relaxed) == self.indices.unwrap_or(1)
            && self.children.iter().all(Self::ran_completely)
    }

    fn never_ran(&self) -> bool {
        self.runs.load(Relaxed) == 0 && self.children.iter().all(Self::never_ran)
    }

    fn fails_within(&self) -> bool {
        self.fails || self.children.iter().any(Self::fails_within)
    }

    fn run<'s>(&'s self, cx: &Context<'_, 's>, siblings: &[Node]) -> Result<(), Error> {
        // Relaxed counters, so that only the manager's own ordering makes this true.
        assert!(self.dependencies.iter().all(|&earlier| siblings[earlier].ran_completely()));
        match self.placement {
            Placement::Main => assert_eq!(cx.spe_number(), 0),
            Placement::Spe(spe) => assert_eq!(cx.spe_number(), spe),
            _ => {}
        }
        if self.runs.fetch_add(1, Relaxed) == 0 {
            spawn_siblings(cx.spawner(), &self.children);
        }
        if self.fails { Err(Error::other("planned")) } else { Ok(()) }
    }
}

fn spawn_siblings<'s>(spawner: &Spawner<'s>, siblings: &'s [Node]) -> Vec<TaskId> {
    let mut ids = Vec::new();
    for node in siblings {
        let task = match node.indices {
            None => spawner.task("task", move |cx| node.run(cx, siblings)),
            Some(count) => spawner.iterate("iterate", count, move |cx, _| node.run(cx, siblings)),
        };
        let dependencies = node.dependencies.iter().map(|&earlier| ids[earlier]);
        let id = task.wait_for_all(dependencies).on(node.placement).spawn();
        ids.push(id);
    }
    ids
}

/// Checks what ran, once all have ended, and returns which should have failed.
fn check_siblings(siblings: &[Node]) -> Vec<bool> {
    let mut failed = Vec::new();
    for node in siblings {
        let cancelled = node.dependencies.iter().any(|&earlier| failed[earlier]);
        if cancelled {
            assert!(node.never_ran());
        } else if node.fails_within() {
            assert!((1..=node.indices.unwrap_or(1)).contains(&node.runs.load(Relaxed)));
            check_siblings(&node.children);
        } else {
            assert!(node.ran_completely());
        }
        failed.push(cancelled || node.fails_within());
    }
    failed
}

fn soak(seeds: std::ops::Range<u64>, graphs_per_seed: usize) {
    let cores = std::thread::available_parallelism().unwrap().get();
    for seed in seeds {
        let mut random = Rng::with_seed(seed);
        let workers = cores + random.usize(1..=4);
        let manager = manager(workers, MemoryModel::Direct);
        for _ in 0..graphs_per_seed {
            let roots = random_siblings(&mut random, workers, 2);
            let mut ids = Vec::new();
            let outcome = manager.scope(|spawner| {
                ids = spawn_siblings(spawner, &roots);
                let early = random.usize(..roots.len());
                assert!(manager.wait(ids[early]).is_err() || roots[early].ran_completely());
            });
            let failed = check_siblings(&roots);
            assert_eq!(outcome.is_err(), failed.contains(&true), "seed {seed}");
            for (id, failed) in ids.into_iter().zip(failed) {
                let cause = manager.wait(id).err().map(|error| error.cause().to_string());
                assert_eq!(cause.as_deref(), failed.then_some("planned"), "seed {seed}");
            }
            if random.u8(..) == 0 {
                // Long enough for every worker to fall asleep.
                std::thread::sleep(std::time::Duration::from_micros(300));
            }
        }
    }
}

#[test]
fn two_thousand_random_graphs() {
    soak(0..4, 500);
}

#[test]
#[ignore = "takes ten seconds on two cores"]
fn a_million_random_graphs() {
    soak(4..104, 10_000);
}
