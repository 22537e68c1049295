//! The DMA engine's queue: when each command would run on a Cell.
//!
//! This is arithmetic on ticks alone. A command waits for those that it is ordered after, then for
//! the latency, and then takes the first gap on the bus that is long enough. So unordered commands
//! overlap their latencies, and may overtake ordered ones.

use crate::rules::LATENCY_TICKS;

const DEPTH: usize = 16;
pub(crate) const TAGS: usize = 32;

/// How a command relates to others of its tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Unordered,
    /// It runs after the earlier ones.
    Fence,
    /// It and all later ones run after the earlier ones.
    Barrier,
}

/// A command's time on the bus.
#[derive(Clone, Copy)]
struct Burst {
    start: u64,
    end: u64,
}

#[derive(Clone, Copy, Default)]
struct TagGroup {
    /// When every command so far has ended.
    end: u64,
    /// When the latest barrier lifts.
    held_until: u64,
    /// How many commands have been given a number.
    numbered: u64,
    /// How many of those are sure to end before any new one starts.
    settled: u64,
}

pub(crate) struct CommandQueue {
    /// The commands that have not been seen to end, in order of time.
    bursts: Vec<Burst>,
    groups: [TagGroup; TAGS],
}

impl CommandQueue {
    pub fn new() -> Self {
        Self { bursts: Vec::with_capacity(DEPTH), groups: Default::default() }
    }

    /// Queues a command, and returns how long the SPE stalls because the queue is full.
    pub fn issue(&mut self, now: u64, tag: usize, order: Order, bytes: usize) -> u64 {
        self.bursts.retain(|burst| burst.end > now);
        let accepted = if self.bursts.len() == DEPTH { self.bursts.remove(0).end } else { now };

        let group = &mut self.groups[tag];
        if order == Order::Barrier {
            group.held_until = group.end;
        }
        let released = if order == Order::Unordered { group.held_until } else { group.end };

        let mut start = accepted.max(released) + LATENCY_TICKS;
        let mut place = 0;
        while let Some(other) = self.bursts.get(place)
            && other.start < start + bytes as u64
        {
            start = start.max(other.end);
            place += 1;
        }
        let end = start + bytes as u64;
        self.bursts.insert(place, Burst { start, end });
        group.end = group.end.max(end);
        accepted - now
    }

    /// Waits for the tags in `mask`, and returns when their last command ends.
    #[inline]
    pub fn wait(&mut self, mut mask: u32) -> u64 {
        let mut end = 0;
        while mask != 0 {
            let group = &mut self.groups[mask.trailing_zeros() as usize];
            group.settled = group.numbered;
            end = end.max(group.end);
            mask &= mask - 1;
        }
        end
    }

    /// Numbers a new command within its tag, for [`Self::is_settled`].
    pub fn number(&mut self, tag: usize, order: Order) -> u64 {
        let group = &mut self.groups[tag];
        if order == Order::Barrier {
            group.settled = group.numbered;
        }
        group.numbered += 1;
        group.numbered
    }

    /// Whether a wait or a barrier stands between that command and the next of its tag.
    pub fn is_settled(&self, tag: usize, number: u64) -> bool {
        number <= self.groups[tag].settled
    }
}

#[cfg(test)]
mod tests {
    use super::Order::{Barrier, Fence, Unordered};
    use super::*;

    const L: u64 = LATENCY_TICKS;

    /// When tag 0 and tag 1 end, after these commands of 16 bytes are issued at time 0.
    fn ends(commands: &[(usize, Order)]) -> (u64, u64) {
        let mut queue = CommandQueue::new();
        for &(tag, order) in commands {
            assert_eq!(queue.issue(0, tag, order, 16), 0);
        }
        (queue.wait(0b01), queue.wait(0b10))
    }

    #[test]
    fn unordered_commands_share_their_latency_but_not_the_bus() {
        assert_eq!(ends(&[(0, Unordered), (1, Unordered)]), (L + 16, L + 32));
    }

    #[test]
    fn a_fence_waits_only_for_its_own_tag() {
        assert_eq!(ends(&[(0, Unordered), (0, Fence), (1, Fence)]), (2 * L + 32, L + 32));
    }

    #[test]
    fn a_later_command_overtakes_a_fence_but_not_a_barrier() {
        assert_eq!(ends(&[(0, Unordered), (0, Fence), (0, Unordered)]).0, 2 * L + 32);
        assert_eq!(ends(&[(0, Unordered), (0, Barrier), (0, Unordered)]).0, 2 * L + 48);
    }

    #[test]
    fn the_seventeenth_command_stalls_until_the_first_ends() {
        let mut queue = CommandQueue::new();
        let stalls: Vec<_> = (0..17).map(|tag| queue.issue(0, tag, Unordered, 128)).collect();
        assert_eq!(stalls[..16], [0; 16]);
        assert_eq!(stalls[16], L + 128);
        assert_eq!(queue.issue(10 * L, 0, Unordered, 128), 0);
    }
}
