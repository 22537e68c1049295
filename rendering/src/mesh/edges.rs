//! A mesh's wireframe.
//!
//! Edges are told apart by where their ends are, so one that lies on a seam in the normals or in
//! the texture is still drawn once. It takes the attributes of one of its triangles.

use glam::Vec3;

use super::{Clusters, Geometry, flat::flat_normal};

/// The edges of some triangles as lines, cluster by cluster, so that neighbours stay together.
pub(super) fn edges(clusters: &Clusters) -> Geometry {
    let mut geometry = clusters.attributes();
    let Geometry { positions, normals, lines, .. } = &mut geometry;
    let normals = normals.as_mut().expect("every vertex has one, if only zero");
    for (corners, _) in clusters.primitives() {
        for index in corners.map(|index| index as usize) {
            if normals[index] == [0.0; 3] {
                normals[index] = flat_normal(corners.map(|at| positions[at as usize].into()));
            }
        }
        let [a, b, c] = corners;
        lines.extend([[a, b], [b, c], [c, a]]);
    }

    let places = places(positions);
    let mut keyed: Vec<_> = (lines.iter().zip(0u32..))
        .map(|(line, index)| {
            let [a, b] = line.map(|end| places[end as usize]);
            [a.min(b), a.max(b), index]
        })
        .collect();
    keyed.sort_unstable_by_key(|&[a, b, index]| (u64::from(a) << 32 | u64::from(b), index));
    let mut is_first = vec![false; lines.len()];
    for copies in keyed.chunk_by(|a, b| a[..2] == b[..2]) {
        is_first[copies[0][2] as usize] = true;
    }
    let mut is_first = is_first.into_iter();
    lines.retain(|_| is_first.next() == Some(true));
    geometry
}

/// For each vertex, the first that has its position.
fn places(positions: &[[f32; 3]]) -> Vec<u32> {
    // Adding zero makes a negative zero positive.
    let bits = |&position: &[f32; 3]| (Vec3::from(position) + 0.0).to_array().map(f32::to_bits);
    let mut sorted: Vec<_> = positions.iter().map(bits).zip(0u32..).collect();
    sorted.sort_unstable();
    let mut places = vec![0; positions.len()];
    for copies in sorted.chunk_by(|a, b| a.0 == b.0) {
        copies.iter().for_each(|&(_, index)| places[index as usize] = copies[0].1);
    }
    places
}
