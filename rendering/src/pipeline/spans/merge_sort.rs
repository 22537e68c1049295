//! Sorting more PolygonPacks than the local store holds, where they lie in main memory.

use std::ops::Range;

use cerium_taskmanager::spe_sim::{EaVec, Spe};

use crate::pipeline::polygon_pack::PolygonPack;

/// Sorts `list` a storeful at a time, and then merges those runs to and fro between it and as much
/// room again. Returns where the result lies.
pub(super) fn sort(
    spe: &Spe,
    list: &mut EaVec<PolygonPack>,
    store: &mut [PolygonPack],
) -> Range<usize> {
    let (count, mut run) = (list.address().len(), store.len());
    for first in (0..count).step_by(run) {
        let packs = &mut store[..run.min(count - first)];
        spe.get(packs, list.address().slice(first..first + packs.len()));
        packs.sort_unstable_by_key(|pack| pack.key);
        spe.put_at(packs, list, first);
    }
    let (mut from, mut to) = (0, count);
    while run < count {
        for first in (0..count).step_by(2 * run) {
            let [start, middle, end] = [0, run, 2 * run].map(|at| from + count.min(first + at));
            merge(spe, list, [start..middle, middle..end], to + first, store);
        }
        (from, to, run) = (to, from, 2 * run);
    }
    from..from + count
}

fn merge(
    spe: &Spe,
    list: &mut EaVec<PolygonPack>,
    mut runs: [Range<usize>; 2],
    mut to: usize,
    store: &mut [PolygonPack],
) {
    while runs.iter().any(|run| !run.is_empty()) {
        let lengths = runs.each_ref().map(|run| run.len().min(store.len() / 2));
        let packs = &mut store[..lengths[0] + lengths[1]];
        let mut heads = <[_; 2]>::from(packs.split_at_mut(lengths[0]));
        for (head, run) in heads.iter_mut().zip(&runs) {
            spe.get(head, list.address().slice(run.start..run.start + head.len()));
        }
        // Whatever is yet to be read comes after this.
        let settled = heads.iter().filter_map(|head| head.last()).map(|pack| pack.key).min();
        let mut taken = 0;
        for (head, run) in heads.iter().zip(&mut runs) {
            let count = head.partition_point(|pack| Some(pack.key) <= settled);
            (run.start, taken) = (run.start + count, taken + count);
        }
        packs.sort_unstable_by_key(|pack| pack.key);
        spe.put_at(&packs[..taken], list, to);
        to += taken;
    }
}
