//! The lists that corners index, from a file's to a mesh's.

use cerium_rendering::Geometry;
use cerium_rendering::glam::DVec3;
use rayon::prelude::*;

use super::{Corner, Kind, Part};
use crate::formats::lists::{self, ITEMS_A_JOB};

/// The colour of a vertex that has none.
const WHITE: [f32; 4] = [1.0; 4];

/// There is a position for every corner: in 64 bits as it is read, and in 32 once it is rounded.
#[derive(Default)]
pub struct Attributes<P = DVec3> {
    pub positions: Vec<P>,
    pub normals: Vec<[f32; 3]>,
    /// With v up, as these formats have it.
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[f32; 4]>,
}

pub type Rounded = Attributes<[f32; 3]>;

impl Attributes {
    /// Lays each list of the pieces end to end.
    pub fn join(pieces: Vec<Self>) -> Self {
        Self {
            positions: lists::join(pieces.iter().map(|piece| &piece.positions), |_, &it| it),
            normals: lists::join(pieces.iter().map(|piece| &piece.normals), |_, &it| it),
            uvs: lists::join(pieces.iter().map(|piece| &piece.uvs), |_, &it| it),
            colors: lists::join(pieces.iter().map(|piece| &piece.colors), |_, &it| it),
        }
    }

    /// Rounds the positions about `origin`.
    pub(super) fn round(self, origin: DVec3) -> Rounded {
        let Self { positions, normals, uvs, colors } = self;
        let positions = map(&positions, |&point| (point - origin).as_vec3().into());
        Rounded { positions, normals, uvs, colors }
    }
}

impl Rounded {
    /// Lists with an entry for each of `vertices`, of the attributes that `part` needs.
    pub(super) fn gather(&self, vertices: &[Corner], part: &Part) -> Self {
        fn entry<T: Copy>(list: &[T], index: u32, none: T) -> T {
            list.get(index as usize).copied().unwrap_or(none)
        }
        let all_if = |is_needed| if is_needed { vertices } else { &[] };
        let has_normals = vertices.iter().any(|it| (it.normal as usize) < self.normals.len());
        Self {
            positions: map(vertices, |it| self.positions[it.position as usize]),
            normals: map(all_if(has_normals), |it| entry(&self.normals, it.normal, [0.0; 3])),
            uvs: map(all_if(part.uv_transform.is_some()), |it| entry(&self.uvs, it.uv, [0.0; 2])),
            colors: map(all_if(part.has_colors), |it| entry(&self.colors, it.color, WHITE)),
        }
    }

    /// The geometry of a part, each of whose `indices` serves in every list.
    pub(super) fn into_geometry(self, indices: Vec<u32>, part: &Part) -> Geometry {
        fn fitted<T: Copy>(mut list: Vec<T>, count: usize, none: T) -> Vec<T> {
            list.resize(count, none);
            list
        }
        let Self { positions, normals, uvs, colors } = self;
        let count = positions.len();
        let uvs = part.uv_transform.map(|transform| {
            let uvs = fitted(uvs, count, [0.0; 2]).into_iter();
            uvs.map(|uv| transform.transform_point2(uv.into()))
                .map(|uv| [uv.x, 1.0 - uv.y])
                .collect()
        });
        let mut geometry = Geometry {
            positions,
            normals: (!normals.is_empty()).then(|| fitted(normals, count, [0.0; 3])),
            uvs,
            colors: part.has_colors.then(|| fitted(colors, count, WHITE)),
            ..Geometry::default()
        };
        match part.kind {
            Kind::Faces => geometry.triangles = lists::into_groups(indices),
            Kind::Lines => geometry.lines = lists::into_groups(indices),
            Kind::Points => geometry.points = indices,
        }
        geometry
    }
}

fn map<T: Sync, U: Send>(items: &[T], convert: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    items.par_iter().with_min_len(ITEMS_A_JOB).map(convert).collect()
}
