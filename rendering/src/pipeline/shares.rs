//! Dividing a draw list between SceneGraph2PolygonPack tasks, without looking at its objects.
//!
//! A chunk is a line of *work*, on which each object takes its triangle count plus a constant. A
//! share is a stretch of that line, so it may hold a thousand small objects or part of a huge one.

use std::ops::Range;

use super::polygon_pack::InstanceId;
use crate::{DrawList, Object};

/// What an object costs before any of its triangles, in triangles.
const OBJECT_WORK: u64 = 64;
/// Less than this is not worth a task.
const MIN_WORK: u64 = 4096;
/// Keeps a share's objects, with a partial one at each end, within one batch's ids.
const MAX_WORK: u64 = (InstanceId::PER_BATCH as u64 - 2) * OBJECT_WORK;
/// Enough that culling, which empties some shares, leaves every worker busy.
const SHARES_PER_WORKER: u64 = 8;

#[derive(Clone)]
pub(crate) struct Share {
    pub chunk: usize,
    /// The draw order of the chunk's first triangle.
    pub first_order: u32,
    work: Range<u64>,
}

impl Share {
    pub fn divide(list: &DrawList, workers: usize) -> Vec<Self> {
        let chunk_work =
            |chunk: &crate::ObjectChunk| chunk.triangles + chunk.objects.len() as u64 * OBJECT_WORK;
        let total: u64 = list.chunks.iter().map(chunk_work).sum();
        let size = (total / (SHARES_PER_WORKER * workers as u64)).clamp(MIN_WORK, MAX_WORK);
        let (mut shares, mut first_order) = (Vec::new(), 0);
        for (index, chunk) in list.chunks.iter().enumerate() {
            let work = chunk_work(chunk);
            let count = work.div_ceil(size);
            shares.extend((0..count).map(|share| Self {
                chunk: index,
                first_order,
                work: work * share / count..work * (share + 1) / count,
            }));
            first_order += chunk.triangles as u32;
        }
        shares
    }

    /// The objects of the chunk that reach into this share, given a way to read them.
    pub fn objects(&self, count: usize, mut object: impl FnMut(usize) -> Object) -> Range<usize> {
        let mut starting_before = |work: u64| {
            let mut range = 0..count;
            while !range.is_empty() {
                let middle = range.start.midpoint(range.end);
                if start_of(middle, &object(middle)) < work {
                    range.start = middle + 1;
                } else {
                    range.end = middle;
                }
            }
            range.start
        };
        starting_before(self.work.start + 1) - 1..starting_before(self.work.end)
    }

    /// Which of the `clusters` of the chunk's object `index` belong to this share.
    #[inline]
    pub fn clusters(
        &self,
        index: usize,
        object: &Object,
        triangles: u32,
        clusters: usize,
    ) -> Range<usize> {
        let (start, length) = (start_of(index, object), u64::from(triangles) + OBJECT_WORK);
        let cluster_at = |work: u64| match work.saturating_sub(start) {
            0 => 0,
            done if done >= length => clusters,
            done => (done * clusters as u64 / length) as usize,
        };
        cluster_at(self.work.start)..cluster_at(self.work.end)
    }
}

#[inline]
fn start_of(index: usize, object: &Object) -> u64 {
    u64::from(object.first_triangle) + index as u64 * OBJECT_WORK
}
