//! Meshes from polygons whose corners index separate lists, as OBJ's and PLY's do.
//!
//! Polygons are cut into triangles. Corners without a normal get one from the faces around their
//! position, across all parts, so that a change of material leaves no seam. Last, each part gathers
//! the vertices that it uses.

mod normals;
mod triangulate;

use std::sync::Arc;

use anyhow::Result;
use cerium_rendering::glam::{Affine2, DVec3, Vec3};
use cerium_rendering::{Geometry, Mesh};
use rayon::prelude::*;

use super::limits;
use super::origin::{self, Extent};
pub(super) use normals::Smoothing;

/// The index of an attribute that a corner lacks.
pub(super) const NONE: u32 = u32::MAX;

/// The lists that corners index. There is a position for every corner.
#[derive(Default)]
pub(super) struct Attributes {
    pub positions: Vec<DVec3>,
    pub normals: Vec<[f32; 3]>,
    /// With v up, as these formats have it.
    pub uvs: Vec<[f32; 2]>,
    pub colors: Vec<[f32; 4]>,
}

/// Indices into the [`Attributes`]. One that is past its list's end means that there is none.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Corner {
    pub position: u32,
    pub normal: u32,
    pub uv: u32,
    pub color: u32,
}

impl Corner {
    /// The corner that has the same index in every list.
    pub fn of_vertex(index: u32) -> Self {
        Self { position: index, normal: index, uv: index, color: index }
    }
}

/// What a batch is made of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Faces,
    Lines,
    Points,
}

/// Faces, lines or points that follow each other in a file.
pub(super) struct Batch {
    /// The index of the [`Part`] that it belongs to.
    pub part: usize,
    pub smoothing: Smoothing,
    /// Those of one face after another; or two for each line; or one for each point.
    pub corners: Vec<Corner>,
    /// How many corners each face has: at least three.
    pub sizes: Vec<u32>,
}

/// What becomes one mesh.
pub(super) struct Part {
    pub kind: Kind,
    /// From the file's texture coordinates to its base texture's. `None` if it has no textures.
    pub uv_transform: Option<Affine2>,
    pub has_colors: bool,
}

/// The parts, as meshes.
pub(super) struct Meshes {
    pub meshes: Vec<Arc<Mesh>>,
    pub origin: DVec3,
    pub warning: Option<String>,
}

pub(super) fn build(
    mut attributes: Attributes,
    mut batches: Vec<Batch>,
    parts: &[Part],
) -> Result<Meshes> {
    let kind = |batch: &Batch| parts[batch.part].kind;
    limits::TRIANGLES.check(batches.iter().map(|batch| match kind(batch) {
        Kind::Faces => batch.corners.len() - 2 * batch.sizes.len(),
        Kind::Lines => batch.corners.len() / 2,
        Kind::Points => batch.corners.len(),
    } as u64))?;
    limits::OBJECTS.check([parts.len() as u64])?;

    let precise = std::mem::take(&mut attributes.positions);
    // A stray vertex that nothing uses must not make a remote model seem near.
    let corners = batches.iter().flat_map(|batch| &batch.corners);
    let origin = Extent::of(corners.map(|corner| precise[corner.position as usize])).origin();
    let positions = origin::round(&precise, origin);
    drop(precise);

    let mut faces: Vec<_> = batches.iter_mut().filter(|batch| kind(batch) == Kind::Faces).collect();
    let cut = faces.par_iter_mut().map(|batch| triangulate::cut(batch, &positions));
    cut.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
    normals::complete(&mut faces, &positions, &mut attributes.normals);

    let mut by_part: Vec<_> = parts.iter().map(|part| (part, Vec::new())).collect();
    batches.into_iter().for_each(|batch| by_part[batch.part].1.push(batch.corners));
    let gather = |(part, corners): (_, Vec<_>)| geometry(part, corners, &positions, &attributes);
    let geometries: Vec<_> = by_part.into_par_iter().map(gather).collect();
    let warning = origin::warn_of_lost(&positions);
    drop((positions, attributes));
    let meshes = geometries.into_par_iter().map(|geometry| Mesh::new(geometry).map(Arc::new));
    Ok(Meshes { meshes: meshes.collect::<Result<_, _>>()?, origin, warning })
}

fn geometry(
    part: &Part,
    batches: Vec<Vec<Corner>>,
    positions: &[[f32; 3]],
    attributes: &Attributes,
) -> Geometry {
    fn gather<T: Copy>(vertices: &[Corner], all: &[T], at: fn(&Corner) -> u32, none: T) -> Vec<T> {
        vertices.iter().map(|vertex| *all.get(at(vertex) as usize).unwrap_or(&none)).collect()
    }
    let (vertices, indices) = share_vertices(batches);
    let Attributes { normals, uvs, colors, .. } = attributes;
    let has_normals = vertices.iter().any(|vertex| (vertex.normal as usize) < normals.len());
    let transform_uvs = |transform: Affine2| {
        let uvs = gather(&vertices, uvs, |vertex| vertex.uv, [0.0; 2]).into_iter();
        uvs.map(|uv| transform.transform_point2(uv.into())).map(|uv| [uv.x, 1.0 - uv.y]).collect()
    };
    let mut geometry = Geometry {
        positions: gather(&vertices, positions, |vertex| vertex.position, [0.0; 3]),
        normals: has_normals.then(|| gather(&vertices, normals, |vertex| vertex.normal, [0.0; 3])),
        uvs: part.uv_transform.map(transform_uvs),
        colors: part.has_colors.then(|| gather(&vertices, colors, |it| it.color, [1.0; 4])),
        ..Geometry::default()
    };
    match part.kind {
        Kind::Faces => geometry.triangles = indices.as_chunks().0.to_vec(),
        Kind::Lines => geometry.lines = indices.as_chunks().0.to_vec(),
        Kind::Points => geometry.points = indices,
    }
    geometry
}

/// The distinct corners, more or less, and each corner's index among them.
///
/// A table remembers only the last corner at each position. What it misses costs a little memory
/// until the mesh welds it, and no file can make it slow.
fn share_vertices(batches: Vec<Vec<Corner>>) -> (Vec<Corner>, Vec<u32>) {
    let count: usize = batches.iter().map(Vec::len).sum();
    let mut latest = vec![NONE; (count / 4).next_power_of_two()];
    let mask = latest.len() - 1;
    let (mut vertices, mut indices) = (Vec::new(), Vec::with_capacity(count));
    for corner in batches.into_iter().flatten() {
        let known = &mut latest[corner.position as usize & mask];
        if vertices.get(*known as usize) != Some(&corner) {
            *known = vertices.len() as u32;
            vertices.push(corner);
        }
        indices.push(*known);
    }
    (vertices, indices)
}

/// In 64 bits, whose products hold those of any 32-bit coordinates.
fn point(positions: &[[f32; 3]], index: u32) -> DVec3 {
    Vec3::from(positions[index as usize]).as_dvec3()
}
