//! A mesh's wireframe.
//!
//! Edges are told apart by where their ends are, so one that lies on a seam in the normals or in
//! the texture is still drawn once. It takes the attributes of one of its triangles.

use glam::Vec3;

use super::{Cluster, Clusters, Geometry, cores::Cores, flat::flat_normal};

/// The edges of some triangles as lines, cluster by cluster, so that neighbours stay together.
pub(super) fn edges(clusters: &Clusters, cores: Cores) -> Geometry {
    let mut geometry = clusters.attributes();
    let Geometry { positions, normals, lines, .. } = &mut geometry;
    let normals = normals.as_mut().expect("every vertex has one, if only zero");
    for cluster in clusters.iter() {
        // Most edges are shared within a cluster, where a bit for each pair of vertices tells so.
        let mut joined = [0u64; Cluster::MAX_VERTICES];
        for (corners @ [a, b, c], _) in clusters.primitives(cluster) {
            for index in corners.map(|index| index as usize) {
                if normals[index] == [0.0; 3] {
                    normals[index] = flat_normal(corners.map(|at| positions[at as usize].into()));
                }
            }
            for line @ [from, to] in [[a, b], [b, c], [c, a]] {
                let [low, high] = [from.min(to), from.max(to)].map(|it| it - cluster.first_vertex);
                if joined[low as usize] >> high & 1 == 0 {
                    joined[low as usize] |= 1 << high;
                    lines.push(line);
                }
            }
        }
    }

    // Adding zero makes a negative zero positive.
    let bits = |&position: &[f32; 3]| (Vec3::from(position) + 0.0).to_array().map(f32::to_bits);
    let places = first_equals(positions.iter().map(bits), cores);
    let ends = |line: &[u32; 2]| {
        let [a, b] = line.map(|end| places[end as usize]);
        [a.min(b), a.max(b), 0]
    };
    let mut firsts = first_equals(lines.iter().map(ends), cores).into_iter().zip(0..);
    lines.retain(|_| firsts.next().is_some_and(|(first, index)| first == index));
    geometry
}

/// For each value, the index of the first that equals it.
fn first_equals(values: impl Iterator<Item = [u32; 3]>, cores: Cores) -> Vec<u32> {
    let key = |([a, b, c], index): ([u32; 3], u32)| {
        [a, b, c, index].into_iter().fold(0, |key, word| key << 32 | u128::from(word))
    };
    let mut keys: Vec<u128> = values.zip(0..u32::MAX).map(key).collect();
    cores.sort(&mut keys);
    let mut firsts = vec![0; keys.len()];
    for copies in keys.chunk_by(|a, b| a >> 32 == b >> 32) {
        copies.iter().for_each(|&key| firsts[key as u32 as usize] = copies[0] as u32);
    }
    firsts
}
