//! Finding the vertices that a few thousand triangles share.
//!
//! The hash table never probes: a collision just replaces the older vertex. Triangles come with
//! their neighbours, so that misses under one weld in a hundred, a miss costs only a spare copy,
//! and no input can make it slow.

use std::hint::select_unpredictable;

use super::Geometry;

/// When two corners are one vertex.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Welding {
    /// When all their attributes are the same.
    ByValue,
    /// When they have the same index, as others may move apart.
    ByIndex,
}

/// Some of a geometry's triangles, with their vertices numbered from zero.
pub(super) struct Piece {
    /// Each vertex's index in the geometry.
    pub vertices: Vec<u32>,
    pub triangles: Vec<[u16; 3]>,
}

impl Piece {
    /// Few enough to be worked on in a core's own cache, and for 16 bits to number their corners.
    pub const MAX_TRIANGLES: usize = 8192;

    pub fn weld(geometry: &Geometry, sources: &[u32], welding: Welding) -> Self {
        // Loops with no branches overlap their cache misses, so fetching is always done apart.
        let corners: Vec<_> = sources.iter().map(|&at| geometry.triangles[at as usize]).collect();
        // Most corners share an index, which is far cheaper to find than a shared value.
        let mut triangles = vec![[0; 3]; sources.len()];
        let indices = corners.as_flattened();
        let mut vertices = number(indices, indices, triangles.as_flattened_mut());
        if welding == Welding::ByValue {
            let (hashes, mut places) = (geometry.hashes(&vertices), vec![0; vertices.len()]);
            let mut welded = number(&hashes, &vertices, &mut places);
            for (place, &index) in places.iter_mut().zip(&vertices) {
                let other = welded[usize::from(*place)];
                if other != index && !geometry.same(index as usize, other as usize) {
                    *place = welded.len() as u16;
                    welded.push(index);
                }
            }
            let corners = triangles.as_flattened_mut().iter_mut();
            corners.for_each(|corner| *corner = places[usize::from(*corner)]);
            vertices = welded;
        }
        Self { vertices, triangles }
    }
}

/// Those of `vertices` whose keys differ. Each vertex's place among them is put in `places`.
fn number(keys: &[u32], vertices: &[u32], places: &mut [u16]) -> Vec<u32> {
    let table_bits = (8 * keys.len()).next_power_of_two().ilog2().min(14);
    // An entry is a key, and then its place in the low 16 bits.
    let mut table = vec![u64::MAX; 1 << table_bits];
    let (mut distinct, mut count) = (vec![0; keys.len()], 0);
    for ((&key, &vertex), place) in keys.iter().zip(vertices).zip(places) {
        let entry = &mut table[(key.wrapping_mul(0x9e37_79b1) >> (32 - table_bits)) as usize];
        let is_new = *entry >> 16 != u64::from(key);
        *entry = select_unpredictable(is_new, u64::from(key) << 16 | count as u64, *entry);
        *place = *entry as u16;
        distinct[count] = vertex;
        count += usize::from(is_new);
    }
    distinct.truncate(count);
    distinct
}

impl Geometry {
    fn hashes(&self, vertices: &[u32]) -> Vec<u32> {
        fn add<const N: usize>(
            hashes: &mut [u32],
            vertices: &[u32],
            values: Option<&Vec<[f32; N]>>,
        ) {
            let Some(values) = values else { return };
            let fetched: Vec<_> = vertices.iter().map(|&index| values[index as usize]).collect();
            for (hash, value) in hashes.iter_mut().zip(fetched) {
                *hash = value.iter().fold(*hash, |hash, number| {
                    (hash ^ number.to_bits()).wrapping_mul(0x9e37_79b1).rotate_left(13)
                });
            }
        }
        let mut hashes = vec![0; vertices.len()];
        add(&mut hashes, vertices, Some(&self.positions));
        add(&mut hashes, vertices, self.normals.as_ref());
        add(&mut hashes, vertices, self.uvs.as_ref());
        add(&mut hashes, vertices, self.colors.as_ref());
        hashes
    }

    #[cfg_attr(optimized, inline(always))]
    fn same(&self, a: usize, b: usize) -> bool {
        #[cfg_attr(optimized, inline(always))]
        fn same<const N: usize>(values: Option<&Vec<[f32; N]>>, a: usize, b: usize) -> bool {
            values.is_none_or(|all| (0..N).all(|at| all[a][at].to_bits() == all[b][at].to_bits()))
        }
        same(Some(&self.positions), a, b)
            && same(self.normals.as_ref(), a, b)
            && same(self.uvs.as_ref(), a, b)
            && same(self.second_uvs.as_ref(), a, b)
            && same(self.colors.as_ref(), a, b)
    }
}
