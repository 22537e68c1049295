//! A mesh as files and programs describe it.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::{Vertex, cluster::Origin};
use crate::{DrawList, Error, Result};

/// Indexed triangles, or lines, or points: only one of the three may be given.
///
/// A triangle's front is the side from which it runs counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// A normal for each vertex. Without them, or where one is zero, triangles look flat.
    pub normals: Option<Vec<[f32; 3]>>,
    /// Texture coordinates for each vertex, with (0, 0) at the image's top left corner.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// A second set, for the [maps](crate::Map::second_uvs) that ask for it.
    pub second_uvs: Option<Vec<[f32; 2]>>,
    /// Linear RGBA for each vertex.
    pub colors: Option<Vec<[f32; 4]>>,
    /// The vertices of each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// The ends of each line.
    pub lines: Vec<[u32; 2]>,
    /// The vertex of each point.
    pub points: Vec<u32>,
}

/// Everything known about one corner of a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Corner {
    pub vertex: Vertex,
    pub color: [f32; 4],
    pub second_uv: [f32; 2],
    pub origin: Origin,
}

impl Geometry {
    pub(super) fn validate(&self) -> Result<()> {
        let vertices = self.positions.len();
        let attributes = [
            ("normals", self.normals.as_ref().map(Vec::len)),
            ("texture coordinates", self.uvs.as_ref().map(Vec::len)),
            ("second texture coordinates", self.second_uvs.as_ref().map(Vec::len)),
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
        let kinds = [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points];
        if kinds.iter().filter(|indices| !indices.is_empty()).count() > 1 {
            return Err(Error::Mesh("more than one of triangles, lines and points".into()));
        }
        match kinds.into_iter().flatten().find(|&&index| index as usize >= vertices) {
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

    pub(super) fn corners(&self, triangle: u32, deformable: bool) -> [Corner; 3] {
        self.triangles[triangle as usize].map(|index| {
            let mut corner = self.corner(index);
            let flat = !is_direction(corner.vertex.normal.into());
            if flat {
                corner.vertex.normal = flat_normal(self.corner_positions(triangle));
            }
            if deformable {
                corner.origin = Origin { index, face: if flat { triangle + 1 } else { 0 } };
            }
            corner
        })
    }

    pub(super) fn corner(&self, index: u32) -> Corner {
        let index = index as usize;
        Corner {
            vertex: Vertex {
                position: self.positions[index],
                normal: self.normals.as_ref().map_or([0.0; 3], |normals| normals[index]),
                uv: self.uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index]),
            },
            color: self.colors.as_ref().map_or([1.0; 4], |colors| colors[index]),
            second_uv: self.second_uvs.as_ref().map_or([0.0; 2], |uvs| uvs[index]),
            origin: Origin::zeroed(),
        }
    }
}

#[inline]
pub(super) fn is_direction(normal: Vec3) -> bool {
    normal.length_squared().is_normal()
}

pub(super) fn flat_normal(corners: [Vec3; 3]) -> [f32; 3] {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    (b - a).cross(c - a).normalize_or(glam::DVec3::Y).as_vec3().to_array()
}
