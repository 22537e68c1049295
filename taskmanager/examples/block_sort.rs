//! Sorts more numbers than a local store holds, by odd-even transposition of blocks.
//!
//! Each round sorts neighbouring pairs of blocks, and the pairing shifts by one block from round to
//! round. As many rounds as there are blocks sort everything. A pair waits only for the two that
//! wrote its blocks, so rounds overlap. It shows dependencies well; it is not a fast way to sort.
//!
//! `cargo run --release -p cerium-taskmanager --example block_sort`

use std::time::Instant;

use cerium_taskmanager::{Buffer, Config, Context, Error, MemoryModel, TaskManager};

/// A pair of blocks is 32 KB, so its double buffers, in and out, take half the local store.
const BLOCK: usize = 4096;

fn sort_pair(_: &Context<'_, '_>, input: &[u32], output: &mut [u32]) -> Result<(), Error> {
    output.copy_from_slice(input);
    output.sort_unstable();
    Ok(())
}

fn block_sort(manager: &TaskManager, numbers: &[u32]) -> Result<Vec<u32>, Error> {
    let blocks = numbers.len().div_ceil(BLOCK);
    let (mut from, mut to) = (Buffer::from(numbers.to_vec()), Buffer::from(vec![0; numbers.len()]));
    let mut last_writers = vec![None; blocks];
    manager.scope(|spawner| {
        // One round to spare, since the blocks do not start out sorted.
        for round in 0..=blocks {
            for pair_end in (1 + round % 2..blocks + 2).step_by(2) {
                let pair = pair_end.saturating_sub(2)..pair_end.min(blocks);
                let range = pair.start * BLOCK..numbers.len().min(pair.end * BLOCK);
                let (input, output) = (from.region(range.clone()), to.region(range));
                let task = spawner
                    .data_task("sort pair", input, output, sort_pair)
                    .wait_for_all(last_writers[pair.clone()].iter().flatten().copied())
                    .spawn();
                last_writers[pair].fill(Some(task));
            }
            std::mem::swap(&mut from, &mut to);
        }
    })?;
    from.to_vec()
}

/// Sorts under both memory models, and checks each against the plain answer.
fn sort_and_check(numbers: &[u32]) -> Result<(), Error> {
    let mut expected = numbers.to_vec();
    expected.sort_unstable();
    for memory in [MemoryModel::Direct, MemoryModel::Cell] {
        let manager = TaskManager::new(Config { memory, ..Config::default() })?;
        let started = Instant::now();
        let sorted = block_sort(&manager, numbers)?;
        let (time, wait) = (started.elapsed(), manager.counters().dma_wait);
        println!("{memory:6} {} numbers in {time:.1?}, {wait:.1?} of DMA wait", sorted.len());
        assert!(sorted == expected, "the numbers are out of order");
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut random = fastrand::Rng::with_seed(0);
    sort_and_check(&Vec::from_iter((0..300_000).map(|_| random.u32(..))))
}

#[test]
fn numbers_in_reverse_order_are_sorted_whatever_their_count() {
    for count in [0, 1, BLOCK, BLOCK + 1, 7 * BLOCK - 5, 8 * BLOCK] {
        sort_and_check(&Vec::from_iter((0..count as u32).rev())).unwrap();
    }
}
