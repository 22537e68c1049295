//! Finding a stripe's PolygonPacks, and sorting them, in a local store that may not hold them all.
//!
//! The order of solid packs only saves work, so each storeful is sorted on its own. The order of
//! blended packs decides the picture, so the stripe's are copied to a list in main memory and
//! sorted there.

use std::ops::Range;

use cerium_taskmanager::spe_sim::{Ea, EaVec, Inbox, Spe};

use super::merge_sort;
use crate::pipeline::{
    TaskResult,
    polygon_pack::{Batch, Batches, PolygonPack, Rows, Summary},
};

/// The low bits of a rank, which hold a pack's place in the store.
const PLACE: u32 = 2047;
/// The headers that are sorted at once.
const CAPACITY: usize = 1792;
const HEADERS_PER_TRANSFER: usize = 128;

#[derive(Clone)]
enum Round {
    /// Solid packs, from this header of this batch on.
    Solid {
        batch: usize,
        header: usize,
    },
    ListBlended,
    /// This part of the sorted list of blended packs.
    Blended(Range<usize>),
    Done,
}

pub(super) struct Sorted<'a> {
    packs: &'a [PolygonPack],
    ranks: &'a [u32],
}

impl Sorted<'_> {
    #[cfg_attr(optimized, inline(always))]
    pub fn get(&self, index: usize) -> Option<&PolygonPack> {
        self.ranks.get(index).map(|rank| &self.packs[(rank & PLACE) as usize])
    }
}

pub(super) struct PackQueue<'a> {
    batches: Batches<'a>,
    rows: Rows,
    round: Round,
    packs: &'a mut [PolygonPack],
    ranks: &'a mut [u32],
    count: usize,
    /// The stripe's blended packs.
    listed: EaVec<'a, PolygonPack>,
    spe: &'a Spe,
    summary_inbox: Inbox<'a, Summary>,
    header_inbox: Inbox<'a, PolygonPack>,
}

impl<'a> PackQueue<'a> {
    pub fn new(
        spe: &'a Spe,
        batches: Batches<'a>,
        rows: Rows,
        listed: EaVec<'a, PolygonPack>,
    ) -> TaskResult<Self> {
        Ok(Self {
            batches,
            rows,
            round: Round::Solid { batch: 0, header: 0 },
            packs: spe.alloc(CAPACITY + HEADERS_PER_TRANSFER)?,
            ranks: spe.alloc(CAPACITY + HEADERS_PER_TRANSFER)?,
            count: 0,
            listed,
            spe,
            summary_inbox: spe.inbox(1)?,
            header_inbox: spe.inbox(HEADERS_PER_TRANSFER)?,
        })
    }

    /// The next packs to draw, in order.
    pub fn next_sorted(&mut self) -> Option<Sorted<'_>> {
        let solid = matches!(self.round, Round::Solid { .. });
        self.count = 0;
        self.round = match self.round.clone() {
            Round::Solid { batch, header } => self.collect_solid(batch, header),
            Round::Blended(sorted) => self.collect_blended(sorted),
            Round::ListBlended => self.list_blended(),
            Round::Done => return None,
        };
        let (packs, ranks) = (&self.packs[..self.count], &mut self.ranks[..self.count]);
        if solid {
            // Roughly will do, and words sort several times faster than headers.
            for (place, (rank, pack)) in (0..).zip(ranks.iter_mut().zip(packs)) {
                *rank = pack.key.upper_half() & !PLACE | place;
            }
            ranks.sort_unstable();
        } else {
            ranks.iter_mut().zip(0..).for_each(|(rank, place)| *rank = place);
        }
        Some(Sorted { packs, ranks })
    }

    fn collect_solid(&mut self, first_batch: usize, mut header: usize) -> Round {
        for batch in first_batch..self.batches.len() {
            for transfer in self
                .headers(batch, |batch| &batch.solid)
                .slice(header..)
                .chunks(HEADERS_PER_TRANSFER)
            {
                if self.count >= CAPACITY {
                    return Round::Solid { batch, header };
                }
                let headers = self.header_inbox.get(transfer);
                self.count += keep(headers, &mut self.packs[self.count..], |pack| {
                    pack.rows.overlaps(self.rows)
                });
                header += transfer.len();
            }
            header = 0;
        }
        Round::ListBlended
    }

    fn list_blended(&mut self) -> Round {
        for batch in 0..self.batches.len() {
            for transfer in self.headers(batch, |batch| &batch.blended).chunks(HEADERS_PER_TRANSFER)
            {
                let headers = self.header_inbox.get(transfer);
                let count = keep(headers, self.packs, |pack| pack.rows.overlaps(self.rows));
                self.spe.append(&self.packs[..count], &mut self.listed);
            }
        }
        let sorted = merge_sort::sort(self.spe, &mut self.listed, self.packs);
        self.collect_blended(sorted)
    }

    fn collect_blended(&mut self, sorted: Range<usize>) -> Round {
        self.count = sorted.len().min(CAPACITY);
        let rest = sorted.start + self.count..sorted.end;
        self.spe.get(
            &mut self.packs[..self.count],
            self.listed.address().slice(sorted.start..rest.start),
        );
        if rest.is_empty() { Round::Done } else { Round::Blended(rest) }
    }

    /// One list of a batch's headers; or none, if the batch misses the stripe.
    fn headers(
        &mut self,
        batch: usize,
        list: fn(&Batch) -> &[PolygonPack],
    ) -> Ea<'a, [PolygonPack]> {
        let batch = self.batches.at(batch).field(|slot| slot.get());
        let summary = self.summary_inbox.get_one(batch.field(|batch| &batch.summary));
        let headers = batch.field(list);
        if summary.rows.overlaps(self.rows) { headers } else { headers.slice(..0) }
    }
}

/// Copies the wanted headers to the start of `kept`, and returns how many there are.
fn keep(
    headers: &[PolygonPack],
    kept: &mut [PolygonPack],
    wanted: impl Fn(&PolygonPack) -> bool,
) -> usize {
    headers.iter().fold(0, |count, pack| {
        kept[count] = *pack;
        count + usize::from(wanted(pack))
    })
}
