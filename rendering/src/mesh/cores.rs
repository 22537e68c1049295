//! Whether the building of a mesh is shared between threads.

use bytemuck::Zeroable;
use rayon::prelude::*;

/// Fewer small items than this are not worth sharing.
pub(super) const ITEMS_PER_JOB: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cores {
    /// For work inside a task, or under a lock that rayon's stealing could take twice.
    One,
    All,
}

impl Cores {
    /// The fewest items in a job. An iterator that is never split stays on its caller's thread.
    pub fn job_size(self, shared: usize) -> usize {
        if self == Self::All { shared } else { usize::MAX }
    }

    /// The allocator clears aligned memory by writing to it, which takes every page fault on one
    /// thread.
    pub fn zeroed<T: Zeroable + Clone + Send>(self, count: usize) -> Vec<T> {
        rayon::iter::repeat_n(T::zeroed(), count)
            .with_min_len(self.job_size(ITEMS_PER_JOB))
            .collect()
    }

    /// The standard library's partitions take half the time of rayon's own sort.
    pub fn sort<T: Ord + Send>(self, items: &mut [T]) {
        if items.len() <= self.job_size(8 * ITEMS_PER_JOB) {
            return items.sort_unstable();
        }
        let (low, _, high) = items.select_nth_unstable(items.len() / 2);
        rayon::join(|| self.sort(low), || self.sort(high));
    }
}
