//! Meshes from polygons whose corners index separate lists, as OBJ's and PLY's do.
//!
//! Polygons are cut into triangles. Corners without a normal get one from the faces around their
//! position, across all parts, so that a change of material leaves no seam. Last, each part gathers
//! the vertices that it uses.

mod attributes;
mod corners;
mod normals;
mod triangulate;

use std::sync::Arc;

use anyhow::Result;
use cerium_rendering::glam::{Affine2, DVec3, Vec3};
use cerium_rendering::{Geometry, Mesh};
use rayon::prelude::*;

use super::lists::{self, Sharing};
use super::{limits, origin};
pub(super) use attributes::Attributes;
use attributes::Rounded;
pub(super) use corners::{Corner, Corners, NONE};
pub(super) use normals::Smoothing;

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
    pub corners: Corners,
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
    attributes: Attributes,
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

    // A stray vertex that nothing uses must not make a remote model seem near.
    let used = batches.iter().flat_map(|batch| batch.corners.positions());
    let origin = origin::choose(used.map(|&index| attributes.positions[index as usize]));
    let mut attributes = attributes.round(origin);
    let warning = origin::warn_of_lost(origin::count_lost(&attributes.positions));

    let mut faces: Vec<_> = batches.iter_mut().filter(|batch| kind(batch) == Kind::Faces).collect();
    let cut = faces.par_iter_mut().map(|batch| triangulate::cut(batch, &attributes.positions));
    cut.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
    normals::complete(&mut faces, &attributes.positions, &mut attributes.normals);

    let geometries = geometries(attributes, batches, parts).into_par_iter();
    let meshes = geometries.map(|geometry| Mesh::two_sided(geometry).map(Arc::new));
    Ok(Meshes { meshes: meshes.collect::<Result<_, _>>()?, origin, warning })
}

fn geometries(attributes: Rounded, batches: Vec<Batch>, parts: &[Part]) -> Vec<Geometry> {
    // A scan is one part, whose lists can be a mesh's as they are.
    if let [part] = parts
        && batches.iter().all(|batch| batch.corners.are_vertices())
    {
        let indices = lists::join(batches.iter().map(|it| it.corners.positions()), |_, &it| it);
        return vec![attributes.into_geometry(indices, part)];
    }
    let mut by_part: Vec<_> = parts.iter().map(|part| (part, Vec::new())).collect();
    batches.into_iter().for_each(|batch| by_part[batch.part].1.push(batch.corners));
    let gather = |(part, batches): (_, Vec<Corners>)| {
        let count = batches.iter().map(Corners::len).sum();
        let (mut sharing, mut indices) = (Sharing::new(count), Vec::with_capacity(count));
        for corners in batches {
            indices.extend(corners.iter().map(|it| sharing.index(it, it.position as usize)));
        }
        attributes.gather(&sharing.vertices, part).into_geometry(indices, part)
    };
    by_part.into_par_iter().map(gather).collect()
}

/// In 64 bits, whose products hold those of any 32-bit coordinates.
fn point(positions: &[[f32; 3]], index: u32) -> DVec3 {
    Vec3::from(positions[index as usize]).as_dvec3()
}
