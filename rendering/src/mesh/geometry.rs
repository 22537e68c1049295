//! A mesh as files and programs describe it.

use glam::Vec3;

use super::Primitive;
use crate::{DrawList, Error, Result};

/// Indexed triangles, or lines, or points: only one of the three may be given.
///
/// A triangle's front is the side from which it runs counter-clockwise. Lines and points have no
/// back, and keep one width on screen: a line 1 pixel and a point 3, or more in proportion if the
/// frame has over 720 rows. They cast no shadows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// A normal for each vertex. Without them, or where one is zero, triangles look flat. Without
    /// them, lines and points are unlit.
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
        if self.count() > limit {
            return Err(Error::Mesh(format!("more than {limit} triangles, lines or points")));
        }
        let kinds = [self.triangles.as_flattened(), self.lines.as_flattened(), &self.points];
        let mut given = kinds.into_iter().filter_map(|indices| indices.iter().copied().max());
        match (given.next(), given.next()) {
            (_, Some(_)) => Err(Error::Mesh("more than one of triangles, lines and points".into())),
            (Some(index), _) if index as usize >= vertices => {
                Err(Error::Mesh(format!("index {index} of only {vertices} vertices")))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn primitive(&self) -> Primitive {
        match (self.lines.is_empty(), self.points.is_empty()) {
            (true, true) => Primitive::Triangle,
            (false, _) => Primitive::Line,
            (_, false) => Primitive::Point,
        }
    }

    /// How many primitives there are.
    pub(super) fn count(&self) -> usize {
        self.triangles.len() + self.lines.len() + self.points.len()
    }

    /// A primitive's vertices. A line ends where it began, and a point is one vertex three times.
    #[inline]
    pub(super) fn corners(&self, index: usize) -> [u32; 3] {
        match self.primitive() {
            Primitive::Triangle => self.triangles[index],
            Primitive::Line => [0, 1, 0].map(|end| self.lines[index][end]),
            Primitive::Point => [self.points[index]; 3],
        }
    }

    /// The middle of a primitive, unless it has a corner twice or one that is not finite.
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn centre(&self, index: usize) -> Option<Vec3> {
        let [a, b, c] = self.corners(index).map(|index| Vec3::from(self.positions[index as usize]));
        let distinct = match self.primitive() {
            Primitive::Triangle => a != b && b != c && c != a,
            Primitive::Line => a != b,
            Primitive::Point => true,
        };
        // Near enough, and the sum cannot overflow.
        let centre = a * 0.5 + (b * 0.25 + c * 0.25);
        (distinct && centre.is_finite()).then_some(centre)
    }

    /// A vertex's normal, or zero.
    #[inline]
    pub(super) fn normal(&self, index: usize) -> Vec3 {
        self.normals.as_ref().map_or(Vec3::ZERO, |normals| normals[index].into())
    }
}

#[inline]
pub(super) fn is_direction(normal: Vec3) -> bool {
    normal.length_squared().is_normal()
}
