//! The normals of flat triangles.
//!
//! Giving each triangle three vertices of its own, to hold its normal, would take four times the
//! memory and leave no vertex shared. So a vertex with no normal keeps a zero, and the triangles
//! that turn out to be seen find theirs from their corners.

use glam::{DVec3, Vec3};

use super::Geometry;
use crate::simd::*;

/// Gives the corners whose normal is zero their triangle's. Each corner is the fields of 16
/// [vertices](super::Vertex).
#[cfg_attr(optimized, inline(always))]
pub(crate) fn fill_in_flat_normals<S: Simd>(corners: &mut [[f32x16<S>; 8]; 3]) {
    let flat = each!(corner in [&corners[0], &corners[1], &corners[2]] => {
        (corner[3].to_bits() | corner[4].to_bits() | corner[5].to_bits()).simd_eq(0)
    });
    if (flat[0] | flat[1] | flat[2]).any_true() {
        // Each side is scaled, so that their product has the same range at every size.
        let [a, b] = each!(end in [1, 2] => {
            let side = each!(axis in [0, 1, 2] => corners[end][axis] - corners[0][axis]);
            let shrink = 1.0 / (side[0].abs() + side[1].abs() + side[2].abs());
            each!(axis in [0, 1, 2] => side[axis] * shrink)
        });
        let normal = each!((i, j) in [(1, 2), (2, 0), (0, 1)] => a[i].fms(b[j], a[j] * b[i]));
        let shrink = 1.0 / at_least(dot(normal, normal).sqrt(), f32::MIN_POSITIVE);
        for (corner, flat) in corners.iter_mut().zip(flat) {
            for axis in 0..3 {
                corner[3 + axis] = flat.select(normal[axis] * shrink, corner[3 + axis]);
            }
        }
    }
}

pub(super) fn flat_normal(corners: [Vec3; 3]) -> [f32; 3] {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3().to_array()
}

impl Geometry {
    /// Gives each corner of a triangle that has no normal a vertex with the triangle's.
    pub(super) fn spell_out_flat_normals(&mut self) {
        let vertex_count = self.positions.len();
        let mut claimed = vec![false; vertex_count];
        for triangle in 0..self.triangles.len() {
            let corners = self.triangles[triangle].map(|index| index as usize);
            if corners[0] == corners[1] {
                continue;
            }
            let normal = || flat_normal(corners.map(|index| self.positions[index].into()));
            let is_flat = |index: usize| claimed[index] || self.normal(index) == Vec3::ZERO;
            let Some(normal) = corners.into_iter().any(is_flat).then(normal) else { continue };
            for (corner, mut index) in corners.into_iter().enumerate() {
                if claimed[index] {
                    index = self.copy_vertex(index);
                } else if self.normal(index) == Vec3::ZERO {
                    claimed[index] = true;
                } else {
                    continue;
                }
                self.triangles[triangle][corner] = index as u32;
                self.normals.get_or_insert_with(|| vec![[0.0; 3]; vertex_count])[index] = normal;
            }
        }
    }

    fn copy_vertex(&mut self, index: usize) -> usize {
        fn repeat<T: Copy>(values: Option<&mut Vec<T>>, index: usize) {
            if let Some(values) = values {
                values.push(values[index]);
            }
        }
        repeat(Some(&mut self.positions), index);
        repeat(self.normals.as_mut(), index);
        repeat(self.uvs.as_mut(), index);
        repeat(self.second_uvs.as_mut(), index);
        repeat(self.colors.as_mut(), index);
        self.positions.len() - 1
    }
}
