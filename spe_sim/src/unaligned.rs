//! Puts of any length and alignment, made of the few that the Cell accepts.

use crate::rules::{self, QUADWORD};
use crate::{Direction, EaMut, Spe};

/// The most that [`Spe::put_unaligned`] borrows from the local store.
const STAGING_BYTES: usize = 2048;

impl Spe {
    /// Copies any number of bytes to any address in main memory. Panics if the lengths differ.
    ///
    /// Under the Cell model this takes several transfers, and may pass through up to 2 KB of free
    /// local store, to give both sides the same alignment.
    #[inline]
    #[track_caller]
    pub fn put_unaligned(&self, from: &[u8], to: EaMut<'_, [u8]>) {
        if self.is_cell() && !from.is_empty() {
            self.put_realigned(from, to.0);
        } else {
            to.0.copy_from_slice(from);
        }
    }

    #[track_caller]
    fn put_realigned(&self, from: &[u8], to: &mut [u8]) {
        assert_eq!(from.len(), to.len(), "a DMA needs equal lengths on both sides");
        self.check_is_local(from);
        let put_in_pieces = |from: &[u8], to: &mut [u8]| {
            to.copy_from_slice(from);
            self.stall_for(Direction::Put, rules::pieces(to).count(), to.len());
        };
        let skew = rules::skew(to);
        if rules::skew(from) == skew {
            return put_in_pieces(from, to);
        }
        self.store.with_spare(
            STAGING_BYTES.min(from.len().next_multiple_of(QUADWORD)) + QUADWORD,
            |staging| {
                assert!(staging.len() > QUADWORD, "local store overflow: no room to realign a DMA");
                let step = staging.len() - QUADWORD;
                for (from, to) in from.chunks(step).zip(to.chunks_mut(step)) {
                    let staged = &mut staging[skew..][..from.len()];
                    staged.copy_from_slice(from);
                    put_in_pieces(staged, to);
                }
            },
        );
    }
}
