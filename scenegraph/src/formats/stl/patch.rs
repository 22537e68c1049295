//! Runs of triangles whose corners are welded as they are read.
//!
//! STL writes a vertex out for each of the six or so triangles around it. Most repeats are close
//! together in the file, so they go while they are still in the cache, and never take memory.

use cerium_rendering::Geometry;
use cerium_rendering::glam::{DVec3, UVec3};

use crate::formats::lists::{self, Sharing};

/// A vertex is whatever bits its file gives it.
pub struct Patch<const N: usize> {
    pub vertices: Vec<[u64; N]>,
    pub triangles: Vec<[u32; 3]>,
}

impl<const N: usize> Patch<N> {
    /// Takes triangles, and the way to read each one's corners.
    #[inline]
    pub fn weld<T>(source: &[T], corners: impl Fn(&T) -> [[u64; N]; 3]) -> Self {
        let mut sharing = Sharing::new(3 * source.len());
        let mut triangles = vec![[0; 3]; source.len()];
        for (indices, triangle) in triangles.iter_mut().zip(source) {
            let [a, b, c] = corners(triangle);
            *indices =
                [sharing.index(a, hash(a)), sharing.index(b, hash(b)), sharing.index(c, hash(c))];
        }
        Self { vertices: sharing.vertices, triangles }
    }
}

#[inline(always)]
fn hash<const N: usize>(words: [u64; N]) -> usize {
    let mix = |hash: u64, &word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product ^ product >> 64) as u64
    };
    words.iter().fold(0, mix) as usize
}

/// One geometry of all the patches, in which each vertex is at its `position`.
pub fn join<const N: usize>(
    patches: &[Patch<N>],
    position: impl Fn(&[u64; N]) -> DVec3 + Sync,
) -> Geometry {
    let starts = lists::starts(patches.iter().map(|patch| patch.vertices.len()));
    let renumber =
        |patch: usize, &corners: &[u32; 3]| (UVec3::from(corners) + starts[patch]).into();
    let round = |_, vertex: &_| position(vertex).as_vec3().into();
    Geometry {
        positions: lists::join(patches.iter().map(|patch| &patch.vertices), round),
        triangles: lists::join(patches.iter().map(|patch| &patch.triangles), renumber),
        ..Geometry::default()
    }
}
