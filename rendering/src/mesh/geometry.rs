//! A mesh as files and programs describe it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::Vertex;
use crate::{DrawList, Error, Result};

/// Indexed triangles. A triangle's front is the side from which it runs counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// A normal for each vertex. Without them, or where one is zero, triangles look flat.
    pub normals: Option<Vec<[f32; 3]>>,
    /// Texture coordinates for each vertex, with (0, 0) at the image's top left corner.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Linear RGBA for each vertex.
    pub colors: Option<Vec<[f32; 4]>>,
    /// The vertices of each triangle.
    pub triangles: Vec<[u32; 3]>,
}

/// Everything known about one corner of a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    pub vertex: Vertex,
    pub color: [f32; 4],
    padding: [f32; 4],
}

impl Geometry {
    pub(super) fn validate(&self) -> Result<()> {
        let vertices = self.positions.len();
        let attributes = [
            ("normals", self.normals.as_ref().map(Vec::len)),
            ("texture coordinates", self.uvs.as_ref().map(Vec::len)),
            ("colours", self.colors.as_ref().map(Vec::len)),
        ];
        for (name, count) in attributes {
            if let Some(count) = count.filter(|&count| count != vertices) {
                return Err(Error::Mesh(format!("{count} {name} for {vertices} positions")));
            }
        }
        // Clusters number their vertices, up to three a triangle, in 32 bits.
        let limit = DrawList::MAX_TRIANGLES / 2;
        if self.triangles.len() > limit {
            return Err(Error::Mesh(format!("more than {limit} triangles")));
        }
        match self.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
            Some(index) => Err(Error::Mesh(format!("index {index} of only {vertices} vertices"))),
            None => Ok(()),
        }
    }

    pub(super) fn corner_positions(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|index| self.positions[index as usize].into())
    }

    pub(super) fn is_drawable(&self, triangle: u32) -> bool {
        let [a, b, c] = self.corner_positions(triangle);
        a.is_finite() && b.is_finite() && c.is_finite() && a != b && b != c && c != a
    }

    pub(super) fn corners(&self, triangle: u32) -> [Corner; 3] {
        let flat_normal = || {
            let [a, b, c] = self.corner_positions(triangle).map(|corner| corner.as_dvec3());
            (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3().to_array()
        };
        self.triangles[triangle as usize].map(|index| {
            let index = index as usize;
            let normal = self.normals.as_ref().map(|normals| normals[index]);
            let normal = normal.filter(|&normal| Vec3::from(normal).length_squared().is_normal());
            Corner {
                vertex: Vertex {
                    position: self.positions[index],
                    normal: normal.unwrap_or_else(flat_normal),
                    uv: self.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index]),
                },
                color: self.colors.as_ref().map_or([1.0; 4], |colors| colors[index]),
                padding: [0.0; 4],
            }
        })
    }
}
