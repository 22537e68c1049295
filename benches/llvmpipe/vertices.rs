//! A mesh as llvmpipe likes it best.
//!
//! Cerium repeats the vertices on the borders of its clusters, which would make llvmpipe transform
//! them again. So they are welded, stripped of what the shader does not read, and numbered in the
//! order of their first use. A normal map's tangents are worked out here, where Cerium finds them
//! in every frame.

use std::collections::HashMap;

use cerium::glam::{Vec2, Vec3};
use cerium::rendering::{Geometry, Map};

use crate::shader::{Attribute, Features};

pub struct Vertices {
    /// What a vertex holds, in order.
    pub attributes: Vec<Attribute>,
    /// The bits of the floats of every vertex.
    pub words: Vec<u32>,
    pub indices: Vec<u32>,
}

impl Vertices {
    pub fn new(geometry: &Geometry, features: &Features) -> Self {
        fn floats<const N: usize>(values: &Option<Vec<[f32; N]>>, read: bool) -> Option<&[f32]> {
            values.as_deref().filter(|_| read).map(<[_]>::as_flattened)
        }
        let columns = [
            (Attribute::POSITION, Some(geometry.positions.as_flattened())),
            (Attribute::NORMAL, floats(&geometry.normals, features.normals)),
            (Attribute::UV, floats(&geometry.uvs, features.uvs[0])),
            (Attribute::SECOND_UV, floats(&geometry.second_uvs, features.uvs[1])),
            (Attribute::COLOR, floats(&geometry.colors, features.colors)),
        ];
        let (attributes, columns): (Vec<_>, Vec<_>) = columns
            .into_iter()
            .filter_map(|(attribute, floats)| Some((attribute, floats?)))
            .unzip();

        let (mut words, mut numbers) = (Vec::new(), HashMap::new());
        let mut weld = |old: usize| {
            let floats = attributes.iter().zip(&columns).flat_map(|(attribute, column)| {
                &column[old * attribute.floats..][..attribute.floats]
            });
            let next = numbers.len() as u32;
            let vertex: Vec<u32> = floats.map(|float| float.to_bits()).collect();
            *numbers.entry(vertex).or_insert_with_key(|vertex| {
                words.extend_from_slice(vertex);
                next
            })
        };
        let mut welded = vec![None; geometry.positions.len()];
        let corners = geometry.triangles.as_flattened().iter().map(|&old| old as usize);
        let indices = corners.map(|old| *welded[old].get_or_insert_with(|| weld(old))).collect();
        let vertices = Self { attributes, words, indices };
        match &features.normal_map {
            Some(map) => vertices.with_tangents(geometry, map),
            None => vertices,
        }
    }

    /// Gives each vertex the mean tangent of its triangles. One where a mirrored image meets an
    /// unmirrored one becomes two.
    fn with_tangents(mut self, geometry: &Geometry, map: &Map) -> Self {
        let (mut sums, mut numbers) = (Vec::new(), HashMap::new());
        for (&triangle, corners) in geometry.triangles.iter().zip(self.indices.chunks_mut(3)) {
            let (tangent, mirrored) = tangent(geometry, triangle, map);
            for (corner, old) in corners.iter_mut().zip(triangle) {
                let number = *numbers.entry((*corner, mirrored)).or_insert_with(|| {
                    sums.push((*corner as usize, old as usize, mirrored, Vec3::ZERO));
                    sums.len() - 1
                });
                sums[number].3 += tangent;
                *corner = number as u32;
            }
        }
        let stride: usize = self.attributes.iter().map(|attribute| attribute.floats).sum();
        let normals = geometry.normals.as_deref().expect("a mesh's geometry has normals");
        let vertex = |(welded, old, mirrored, sum): (usize, usize, bool, Vec3)| {
            let normal = Vec3::from(normals[old]).normalize_or(Vec3::Y);
            let level = sum.reject_from(normal).normalize_or(normal.any_orthonormal_vector());
            let tangent = level.extend(if mirrored { -1.0 } else { 1.0 }).to_array();
            self.words[welded * stride..][..stride].iter().copied().chain(tangent.map(f32::to_bits))
        };
        self.words = sums.into_iter().flat_map(vertex).collect();
        self.attributes.push(Attribute::TANGENT);
        self
    }
}

/// The direction of the image's right on a triangle, and whether the image is mirrored there.
fn tangent(geometry: &Geometry, triangle: [u32; 3], map: &Map) -> (Vec3, bool) {
    let uvs = if map.second_uvs { &geometry.second_uvs } else { &geometry.uvs };
    let uvs = uvs.as_deref().expect("a normal map is read only where there are coordinates");
    let [a, b, c] = triangle.map(|at| Vec3::from(geometry.positions[at as usize]));
    let [p, q, r] = triangle.map(|at| Vec2::from(uvs[at as usize]));
    let area = (q - p).perp_dot(r - p);
    let right = ((b - a) * (r - p).y - (c - a) * (q - p).y) * area.signum();
    // v runs down the image.
    (right.normalize_or_zero(), area > 0.0)
}
