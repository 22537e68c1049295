//! The broad phase: which boxes overlap, in time linear in their number.
//!
//! Boxes of about one size that have the same groups form a *layer*, whose cells are twice as wide
//! as its widest box. Each box is filed once, by its middle, and searches its own layer and those
//! of larger boxes, so it reads at most 2×2×2 cells of each. Layers that do not watch each other,
//! such as bullets and bullets, are never searched.
//!
//! Cells are hashed, so the world needs no bounds, and a stray far away does no harm, as it would
//! to sorting by quantised position. The hash is linear: neighbours along x are neighbours in
//! memory, and boxes that search in the order of their filing stream through the table.

use std::ops::Range;

use cerium_rendering::glam::{IVec3, Vec3};
use cerium_taskmanager::TaskManager;

use crate::{Result, tasks};

/// How many boxes one task searches for.
const BATCH: usize = 512;

/// Which box: its run, and its index in that.
type Key = [u32; 2];

/// A collider's box along the world's axes.
pub(super) struct Proxy {
    center: Vec3,
    reach: Vec3,
    kind: Kind,
}

/// What the boxes of a layer share. Smaller boxes sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    /// The biased exponent of the longest reach.
    size: u32,
    groups: u32,
    watched: u32,
}

impl Proxy {
    #[inline]
    pub fn new(center: Vec3, reach: Vec3, groups: u32, watched: u32) -> Self {
        Self {
            center,
            reach,
            kind: Kind { size: reach.max_element().to_bits() >> 23, groups, watched },
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    center: Vec3,
    reach: Vec3,
    key: Key,
}

struct Layer {
    kind: Kind,
    count: usize,
    /// The longest reach along each axis.
    reach: Vec3,
    cells_per_unit: f32,
    /// Its buckets: a power of two of them.
    buckets: Range<usize>,
}

impl Layer {
    /// Rounds towards zero, which is quicker than flooring, and keeps the order just as well.
    #[inline]
    fn cell(&self, point: Vec3) -> IVec3 {
        (point * self.cells_per_unit).as_ivec3()
    }

    #[inline]
    fn bucket(&self, cell: IVec3) -> usize {
        let IVec3 { x, y, z } = cell.wrapping_mul(IVec3::new(1, 0x2c1b_3c6d, 0x297a_2d39));
        self.buckets.start + (x.wrapping_add(y).wrapping_add(z) as usize & (self.buckets.len() - 1))
    }
}

/// Kept from step to step only for its memory.
#[derive(Default)]
pub(crate) struct Grid {
    layers: Vec<Layer>,
    /// By bucket.
    entries: Vec<Entry>,
    /// Where each bucket's entries start, and the last one's end.
    starts: Vec<u32>,
    /// Each box's layer, and later its bucket.
    places: Vec<u32>,
}

impl Grid {
    /// Files the boxes by a counting sort.
    pub(super) fn file(&mut self, runs: &[Vec<Proxy>]) {
        let buckets = self.lay_out(runs);
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for (proxy, place) in runs.iter().flatten().zip(&mut self.places) {
            let layer = &self.layers[*place as usize];
            *place = layer.bucket(layer.cell(proxy.center)) as u32;
            self.starts[*place as usize] += 1;
        }
        let mut end = 0;
        for start in &mut self.starts {
            end += *start;
            *start = end;
        }
        self.entries.resize(self.places.len(), Entry::default());
        let mut places = self.places.iter();
        for (proxies, run) in runs.iter().zip(0..) {
            for ((&Proxy { center, reach, .. }, index), &bucket) in
                proxies.iter().zip(0..).zip(&mut places)
            {
                let start = &mut self.starts[bucket as usize];
                *start -= 1;
                self.entries[*start as usize] = Entry { center, reach, key: [run, index] };
            }
        }
    }

    /// Reports once each pair of boxes that overlap, and of which one watches the other.
    pub(super) fn pairs<T: Default + Send>(
        &self,
        manager: &TaskManager,
        report: impl Fn(&mut T, [Key; 2]) + Sync,
    ) -> Result<Vec<T>> {
        let batches = self.layers.iter().flat_map(|layer| {
            let Range { start, end } = self.entries_in(layer.buckets.clone());
            (start..end).step_by(BATCH).map(move |first| (layer, first..end.min(first + BATCH)))
        });
        let manager = (self.entries.len() > BATCH).then_some(manager);
        tasks::map(manager, "BroadPhase", batches, |(own, batch)| {
            let mut output = T::default();
            for layer in self.layers.iter().filter(|layer| layer.kind >= own.kind) {
                let (a, b) = (own.kind, layer.kind);
                if a.watched & b.groups != 0 || b.watched & a.groups != 0 {
                    for index in batch.clone() {
                        self.search(index, layer, a == b, |pair| report(&mut output, pair));
                    }
                }
            }
            output
        })
    }

    /// Finds the layers, notes each box's, and returns how many buckets they have in all.
    fn lay_out(&mut self, runs: &[Vec<Proxy>]) -> usize {
        self.layers.clear();
        self.places.clear();
        // The layers' kinds in order, each with its layer's index.
        let mut known: Vec<(Kind, u32)> = Vec::new();
        for &Proxy { reach, kind, .. } in runs.iter().flatten() {
            let at = known.binary_search_by_key(&kind, |it| it.0).unwrap_or_else(|at| {
                known.insert(at, (kind, self.layers.len() as u32));
                self.layers.push(Layer {
                    kind,
                    count: 0,
                    reach,
                    cells_per_unit: 0.0,
                    buckets: 0..0,
                });
                at
            });
            let layer = &mut self.layers[known[at].1 as usize];
            layer.count += 1;
            layer.reach = layer.reach.max(reach);
            self.places.push(known[at].1);
        }
        let mut end = 0;
        for layer in &mut self.layers {
            layer.cells_per_unit = 0.25 / layer.reach.max_element().max(1e-6);
            layer.buckets = end..end + (2 * layer.count).next_power_of_two().max(8);
            end = layer.buckets.end;
        }
        end
    }

    /// Reports the boxes of `layer` that overlap the entry at `index`. Within its own layer, a pair
    /// is left to the box in the earlier row of cells, or else to the earlier entry.
    #[inline]
    fn search(&self, index: usize, layer: &Layer, is_own: bool, mut report: impl FnMut([Key; 2])) {
        let Entry { center, reach, key } = self.entries[index];
        let around = reach + layer.reach;
        let [low, home, high] = [center - around, center, center + around].map(|at| layer.cell(at));
        let first_z = if is_own { home.z } else { low.z };
        for z in first_z..=high.z {
            let first_y = if is_own && z == home.z { home.y } else { low.y };
            for y in first_y..=high.y {
                let is_home_row = is_own && (y, z) == (home.y, home.z);
                let first = layer.bucket(IVec3::new(low.x, y, z));
                let width = (high.x.abs_diff(low.x) as usize + 1).min(layer.buckets.len());
                let end = (first + width).min(layer.buckets.end);
                let mut scan = |buckets: Range<usize>| {
                    let entries = self.entries_in(buckets);
                    for (other, at) in self.entries[entries.clone()].iter().zip(entries) {
                        let gap = (other.center - center).abs() - (other.reach + reach);
                        if gap.max_element() <= 0.0 && !(is_home_row && at <= index) {
                            // Another row that is searched may share these buckets.
                            let cell = layer.cell(other.center);
                            if (cell.y, cell.z) == (y, z) {
                                report([key, other.key]);
                            }
                        }
                    }
                };
                scan(first..end);
                if end - first < width {
                    scan(layer.buckets.start..layer.buckets.start + width - (end - first));
                }
            }
        }
    }

    #[inline]
    fn entries_in(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }
}
