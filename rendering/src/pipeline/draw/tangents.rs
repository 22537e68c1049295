//! Which way a normal map lies on 16 triangles.
//!
//! Meshes store no tangents. The direction in which v falls is found for each triangle, and goes to
//! world space as a normal does. Crossed with a pixel's own normal, it gives the direction of u.

use bytemuck::{Pod, Zeroable};

use super::fetch::Fetched;
use crate::{pipeline::triangle::Triangle, simd::*};

/// See [`Detail`](crate::shading::Detail).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Tangents {
    pub axis: [Floats; 3],
    pub handedness: Floats,
}

impl Tangents {
    #[simd]
    pub fn build<S: Simd>(
        &mut self,
        simd: S,
        fetched: &Fetched,
        [a, b, c]: [Triple<S>; 3],
        [u, v]: [Triple<S>; 2],
    ) {
        let [first, second] = each!(end in [b, c] => each!(i in [0, 1, 2] => end[i] - a[i]));
        let [du, dv] = each!(axis in [u, v] => [axis[1] - axis[0], axis[2] - axis[0]]);
        let level = shrink(each!(i in [0, 1, 2] => first[i].fms(dv[1], second[i] * dv[0])));
        let up = cross(level, shrink(cross(shrink(first), shrink(second))));
        let rows = each!(row in [0, 1, 2] => load_triple(simd, &fetched.mapping.to_world[row]));
        let up = normalize(shrink(each!(row in [0, 1, 2] => dot(rows[row], up))));

        // An image lies the right way round on a triangle whose coordinates run clockwise.
        let (area, volume) =
            (du[0].fms(dv[1], du[1] * dv[0]), dot(rows[0], cross(rows[1], rows[2])));
        let one = f32x16::splat(simd, 1.0);
        let sign = (area.simd_gt(0.0) ^ volume.simd_lt(0.0)).select(-one, one);
        store_all(&mut self.axis, times(up, sign));
        let back = (fetched.flags.load(simd) & Triangle::BACK).simd_ne(0);
        self.handedness.store(back.select(-sign, sign));
    }
}

/// Brings a vector's length near 1, so that products stay in range at any scale.
#[cfg_attr(optimized, inline(always))]
fn shrink<S: Simd>(vector: Triple<S>) -> Triple<S> {
    times(vector, 1.0 / (vector[0].abs() + vector[1].abs() + vector[2].abs()))
}
