//! Finding the vertices that a few thousand triangles share.
//!
//! The hash table never probes: a collision just replaces the older vertex. Triangles come with
//! their neighbours, so that misses under one weld in a hundred, a miss costs only a spare copy,
//! and no input can make it slow.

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
        // Loops with no branches overlap their cache misses, so fetching is done first.
        let corners: Vec<_> = sources.iter().map(|&at| geometry.triangles[at as usize]).collect();
        let corners = corners.as_flattened();
        let hashes: Vec<u64> = match welding {
            Welding::ByValue => corners.iter().map(|&at| geometry.hash(at as usize)).collect(),
            Welding::ByIndex => corners.iter().map(|&at| mix(0, &[at])).collect(),
        };

        let table_bits = (16 * corners.len()).next_power_of_two().ilog2().min(15);
        let mut table = vec![u16::MAX; 1 << table_bits];
        let mut vertices: Vec<u32> = Vec::with_capacity(corners.len());
        let mut triangles = vec![[0; 3]; sources.len()];
        for ((local, &index), hash) in
            triangles.as_flattened_mut().iter_mut().zip(corners).zip(hashes)
        {
            let entry = &mut table[(hash >> (64 - table_bits)) as usize];
            let known = vertices.get(usize::from(*entry)).is_some_and(|&other| {
                other == index
                    || welding == Welding::ByValue && geometry.same(index as usize, other as usize)
            });
            if !known {
                *entry = vertices.len() as u16;
                vertices.push(index);
            }
            *local = *entry;
        }
        Self { vertices, triangles }
    }
}

#[inline(always)]
fn mix(hash: u64, words: &[u32]) -> u64 {
    words.iter().fold(hash, |hash, &word| {
        (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// The bits of one vertex's attribute, if there is such an attribute.
#[inline(always)]
fn bits<const N: usize>(values: Option<&Vec<[f32; N]>>, index: usize) -> Option<[u32; N]> {
    values.map(|values| values[index].map(f32::to_bits))
}

impl Geometry {
    #[inline(always)]
    fn hash(&self, index: usize) -> u64 {
        #[inline(always)]
        fn add<const N: usize>(hash: u64, values: Option<&Vec<[f32; N]>>, index: usize) -> u64 {
            bits(values, index).map_or(hash, |bits| mix(hash, &bits))
        }
        let hash = add(0, Some(&self.positions), index);
        let hash = add(hash, self.normals.as_ref(), index);
        add(add(hash, self.uvs.as_ref(), index), self.colors.as_ref(), index)
    }

    #[inline(always)]
    fn same(&self, a: usize, b: usize) -> bool {
        #[inline(always)]
        fn same<const N: usize>(values: Option<&Vec<[f32; N]>>, a: usize, b: usize) -> bool {
            bits(values, a) == bits(values, b)
        }
        same(Some(&self.positions), a, b)
            && same(self.normals.as_ref(), a, b)
            && same(self.uvs.as_ref(), a, b)
            && same(self.second_uvs.as_ref(), a, b)
            && same(self.colors.as_ref(), a, b)
    }
}
