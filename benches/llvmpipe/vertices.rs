//! A mesh as llvmpipe likes it best.
//!
//! Cerium repeats the vertices on the borders of its clusters, which would make llvmpipe transform
//! them again. So they are welded, stripped of what the shader does not read, and numbered in the
//! order of their first use.

use std::collections::HashMap;

use cerium::rendering::Geometry;

use crate::shader::{Attribute, Features};

pub struct Vertices {
    /// What a vertex holds, in order.
    pub attributes: Vec<Attribute>,
    /// The bits of the floats of every vertex.
    pub words: Vec<u32>,
    pub indices: Vec<u32>,
}

impl Vertices {
    pub fn new(geometry: &Geometry, features: Features) -> Self {
        fn floats<const N: usize>(values: &Option<Vec<[f32; N]>>, read: bool) -> Option<&[f32]> {
            values.as_deref().filter(|_| read).map(<[_]>::as_flattened)
        }
        let columns = [
            (Attribute::POSITION, Some(geometry.positions.as_flattened())),
            (Attribute::NORMAL, floats(&geometry.normals, features.lit)),
            (Attribute::UV, floats(&geometry.uvs, features.textured)),
            (Attribute::COLOR, floats(&geometry.colors, features.colored)),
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
        Self { attributes, words, indices }
    }
}
