//! The tile cache: an SPE's most recent tiles, found by a hash of their address, evicted first in,
//! first out.
//!
//! The ring has 16 more slots than the cache has tiles. An evicted tile is forgotten at once, but
//! overwritten only 16 misses later, so all the tiles of one vector can be read together.

use bytemuck::{Pod, Zeroable};
use cerium_taskmanager::spe_sim::{Ea, Resident, Spe};

use crate::{pipeline::TaskResult, simd::*, texture::Tile};

/// The most tiles that an SPE can keep.
pub(crate) const MAX_CACHED_TILES: usize = 128;
const SLOTS: usize = MAX_CACHED_TILES + LANES;
const BUCKETS: usize = 1024;
/// The bits of a key that count tiles. The texture's generation lies above them.
const TILE_BITS: u32 = 24;

/// All zeroes is an empty cache, so links hold a slot plus one.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct TileCache {
    tiles: [Tile; SLOTS],
    /// Zero in a slot that is empty or evicted.
    keys: [u64; SLOTS],
    /// The newest slot with each hash, and from each slot the next older one.
    newest: [u8; BUCKETS],
    older: [u8; SLOTS],
    next_slot: u64,
    capacity: u64,
    hits: u64,
    misses: u64,
    padding: [u64; 2],
}

#[cfg_attr(optimized, inline(always))]
fn bucket(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - BUCKETS.ilog2())) as usize
}

impl TileCache {
    /// The SPE's cache, with whatever earlier tasks left in it.
    pub fn of(spe: &Spe, capacity: usize) -> TaskResult<Resident<'_, Self>> {
        let mut cache = spe.resident::<Self>()?;
        if cache.capacity != capacity as u64 {
            bytemuck::write_zeroes(&mut *cache);
            cache.capacity = capacity as u64;
        }
        Ok(cache)
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn texels(&self) -> &[u32] {
        bytemuck::cast_slice(&self.tiles)
    }

    /// Turns `lanes` of a vector of places in a texture into places in [`Self::texels`].
    #[cfg_attr(optimized, inline(always))]
    pub fn translate<S: Simd>(
        &mut self,
        simd: S,
        spe: &Spe,
        generation: u64,
        tiles: Ea<[Tile]>,
        lanes: u16,
        places: &mut Words,
    ) {
        let wanted = places.load(simd) >> 6;
        let (mut slots, mut remaining) = (u32x16::splat(simd, 0), u64::from(lanes));
        while let Some(lane) = set_bits(remaining).next() {
            let tile = places.0[lane] >> 6;
            let same = wanted.simd_eq(tile);
            remaining &= !same.to_bitmask();
            let slot = self.find(spe, generation, tiles, tile);
            slots = same.select(u32x16::splat(simd, slot as u32), slots);
        }
        places.store(slots << 6 | places.load(simd) & 63);
    }

    /// The slot that holds a tile, after fetching it if need be.
    #[cfg_attr(optimized, inline(always))]
    fn find(&mut self, spe: &Spe, generation: u64, tiles: Ea<[Tile]>, tile: u32) -> usize {
        let key = generation << TILE_BITS | u64::from(tile);
        let mut link = self.newest[bucket(key)];
        while let Some(slot) = usize::from(link).checked_sub(1) {
            if self.keys[slot] == key {
                self.hits += 1;
                return slot;
            }
            link = self.older[slot];
        }

        self.misses += 1;
        let slot = self.next_slot as usize;
        self.next_slot = if slot + 1 == SLOTS { 0 } else { slot as u64 + 1 };
        self.evict((slot + SLOTS - self.capacity as usize) % SLOTS);
        self.keys[slot] = key;
        self.older[slot] = std::mem::replace(&mut self.newest[bucket(key)], slot as u8 + 1);
        spe.get(&mut self.tiles[slot..slot + 1], tiles.slice(tile as usize..tile as usize + 1));
        slot
    }

    /// The oldest tile of all is the last of its chain.
    #[cfg_attr(optimized, inline(always))]
    fn evict(&mut self, slot: usize) {
        let key = std::mem::take(&mut self.keys[slot]);
        if key != 0 {
            let mut link = &mut self.newest[bucket(key)];
            while usize::from(*link) != slot + 1 {
                let newer = usize::from(*link) - 1;
                link = &mut self.older[newer];
            }
            *link = 0;
        }
    }

    /// Adds the lookups since the last report to the SPE's counters.
    pub fn report(&mut self, spe: &Spe) {
        spe.count_cache_lookups(std::mem::take(&mut self.hits), std::mem::take(&mut self.misses));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use cerium_taskmanager::MemoryModel;
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn hits_equal_a_plain_fifo(
            capacity in prop_oneof![Just(1), Just(MAX_CACHED_TILES), 2..MAX_CACHED_TILES],
            lookups in vec((1..3u64, 0..100u32), 2000),
        ) {
            let texture = |generation: u64| -> Vec<Tile> {
                (0..100).map(|tile| Tile([[1000 * generation as u32 + tile; 8]; 8])).collect()
            };
            let (textures, spe) = ([0, 1, 2].map(texture), Spe::new(MemoryModel::Cell));
            let mut cache = TileCache::of(&spe, capacity).unwrap();
            let (mut fifo, mut hits, mut recent) = (VecDeque::new(), 0, Vec::new());
            for &(generation, tile) in &lookups {
                if fifo.contains(&(generation, tile)) {
                    hits += 1;
                } else {
                    fifo.truncate(capacity - 1);
                    fifo.push_front((generation, tile));
                }
                let slot = cache.find(&spe, generation, Ea::new(&textures[generation as usize]), tile);
                prop_assert_eq!(cache.hits, hits);
                recent.push((slot, 1000 * generation as u32 + tile));
                for &(slot, texel) in recent.iter().rev().take(LANES) {
                    prop_assert_eq!(cache.texels()[64 * slot], texel);
                }
            }
            cache.report(&spe);
            let misses = lookups.len() as u64 - hits;
            prop_assert_eq!(spe.counters().cache_misses, misses);
            prop_assert_eq!(spe.counters().bytes_in, 256 * misses);
        }
    }
}
