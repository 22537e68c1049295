//! Long lists of vertices and indices, built with few copies and on all cores.

use rayon::prelude::*;

/// Fewer small items than this are not worth sharing between threads.
pub(super) const ITEMS_A_JOB: usize = 1 << 14;

/// Lays pieces end to end. `convert` is given each item with the index of its piece.
pub(super) fn join<'a, T: Sync + 'a, U: Clone + Default + Send>(
    pieces: impl IntoIterator<Item = &'a Vec<T>>,
    convert: impl Fn(usize, &T) -> U + Sync,
) -> Vec<U> {
    let pieces = Vec::from_iter(pieces);
    let blanks = rayon::iter::repeat_n(U::default(), pieces.iter().map(|it| it.len()).sum());
    let mut all: Vec<U> = blanks.with_min_len(ITEMS_A_JOB).collect();
    let mut rest = &mut all[..];
    let place = |piece: &&Vec<T>| rest.split_off_mut(..piece.len()).expect("they were counted");
    let places: Vec<_> = pieces.iter().map(place).collect();
    places.into_par_iter().zip(pieces).enumerate().for_each(|(index, (place, piece))| {
        place.iter_mut().zip(piece).for_each(|(to, item)| *to = convert(index, item));
    });
    all
}

/// Where each of some pieces of these lengths starts, once they are joined.
pub(super) fn starts(lengths: impl IntoIterator<Item = usize>) -> Vec<u32> {
    let start = |end: &mut u32, length| Some(std::mem::replace(end, *end + length as u32));
    lengths.into_iter().scan(0, start).collect()
}

/// Finds the distinct ones among some corners, more or less, and each corner's index among them.
///
/// A table remembers only the last corner that had each hash. What it misses costs a little memory
/// until the mesh welds it, and no file can make it slow.
pub(super) struct Sharing<T> {
    latest: Vec<u32>,
    pub vertices: Vec<T>,
}

impl<T: Copy + PartialEq> Sharing<T> {
    /// For about this many corners.
    pub fn new(count: usize) -> Self {
        let latest = vec![u32::MAX; (count / 2).next_power_of_two()];
        Self { latest, vertices: Vec::with_capacity(count / 4) }
    }

    #[inline(always)]
    pub fn index(&mut self, corner: T, hash: usize) -> u32 {
        let slot = hash & (self.latest.len() - 1);
        let known = &mut self.latest[slot];
        if self.vertices.get(*known as usize) != Some(&corner) {
            *known = self.vertices.len() as u32;
            self.vertices.push(corner);
        }
        *known
    }
}

/// Items `N` at a time, in the memory that they have. Any that are left over are dropped.
pub(super) fn into_groups<T: bytemuck::Pod, const N: usize>(mut items: Vec<T>) -> Vec<[T; N]> {
    items.truncate(items.len() / N * N);
    bytemuck::cast_slice_box(items.into_boxed_slice()).into_vec()
}
