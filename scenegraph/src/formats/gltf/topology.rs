//! glTF's primitive modes: how a sequence of corners makes triangles, lines or points.

use anyhow::{Result, bail};
use cerium_rendering::Geometry;

use crate::formats::lists;

#[derive(Clone, Copy)]
pub enum Topology {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Topology {
    pub fn from_mode(mode: Option<u32>) -> Result<Self> {
        Ok(match mode {
            Some(0) => Self::Points,
            Some(1) => Self::Lines,
            Some(2) => Self::LineLoop,
            Some(3) => Self::LineStrip,
            Some(4) | None => Self::Triangles,
            Some(5) => Self::TriangleStrip,
            Some(6) => Self::TriangleFan,
            Some(mode) => bail!("unknown mode {mode}"),
        })
    }

    /// How many triangles, lines or points this many corners make.
    pub fn count(self, corners: u32) -> u32 {
        match self {
            Self::Points => corners,
            Self::Lines => corners / 2,
            Self::LineLoop if corners > 2 => corners,
            Self::LineLoop | Self::LineStrip => corners.saturating_sub(1),
            Self::Triangles => corners / 3,
            Self::TriangleStrip | Self::TriangleFan => corners.saturating_sub(2),
        }
    }

    /// A geometry that joins these vertices, and as yet has none.
    pub fn join(self, corners: Vec<u32>) -> Geometry {
        let each = 0..self.count(corners.len() as u32) as usize;
        let triangles = |places: fn(usize) -> [usize; 3]| {
            each.clone().map(|at| places(at).map(|place| corners[place])).collect()
        };
        let mut geometry = Geometry::default();
        match self {
            Self::Points => geometry.points = corners,
            Self::Lines => geometry.lines = lists::into_groups(corners),
            Self::LineLoop | Self::LineStrip => {
                let line = |at: usize| [corners[at], corners[(at + 1) % corners.len()]];
                geometry.lines = each.map(line).collect();
            }
            Self::Triangles => geometry.triangles = lists::into_groups(corners),
            // Every other triangle is turned over, so that all face the same way.
            Self::TriangleStrip => {
                geometry.triangles = triangles(|at| [at, at + 1 + at % 2, at + 2 - at % 2]);
            }
            Self::TriangleFan => geometry.triangles = triangles(|at| [at + 1, at + 2, 0]),
        }
        geometry
    }
}
