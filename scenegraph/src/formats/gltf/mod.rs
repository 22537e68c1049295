//! Static glTF 2.0. Animations, skins and morph targets are ignored: a mesh is drawn as stored.

mod accessor;
mod container;
mod mapping;
mod materials;
mod nodes;
mod primitive;
mod schema;
mod textures;
mod warnings;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::files::Folder;
use super::{LoadOptions, Model, limits, try_map};
use crate::model::Shape;
use container::Container;
use primitive::Primitive;
use schema::Document;
use warnings::Omissions;

/// A glTF mesh that the scene uses.
struct UsedMesh<'a> {
    index: usize,
    /// How many nodes show it.
    instances: u64,
    /// Those that can be drawn, each with its index.
    primitives: Vec<(usize, Primitive<'a>)>,
}

pub(super) fn load(bytes: &[u8], folder: &Folder, options: LoadOptions) -> Result<Model> {
    let file = Container::open(bytes, folder)?;
    let document = &file.document;
    let visits = nodes::visits(document)?;
    let mut originals = try_map(&visits, |visit| nodes::original(document, visit))?;
    let node_meshes = || visits.iter().map(|visit| document.nodes.0[visit.node].mesh);

    let mut omissions = Omissions::default();
    let meshes = used_meshes(document, node_meshes().flatten(), options, &mut omissions)?;
    check_limits(&meshes)?;
    let shapes = build_shapes(&file, &meshes, options)?;
    for (original, mesh) in originals.iter_mut().zip(node_meshes()) {
        original.content.shape = mesh.map(|mesh| Arc::clone(&shapes[&mesh]));
    }
    let warnings = warnings::list(document, &originals, omissions);
    Ok(Model { originals, warnings, ..Model::default() })
}

fn used_meshes<'a>(
    document: &'a Document,
    uses: impl Iterator<Item = usize>,
    options: LoadOptions,
    omissions: &mut Omissions,
) -> Result<Vec<UsedMesh<'a>>> {
    let mut instances = BTreeMap::new();
    uses.for_each(|mesh| *instances.entry(mesh).or_default() += 1);
    let used_mesh = |(index, instances)| {
        document.meshes.read(index, |mesh| {
            let mut primitives = Vec::new();
            for (at, source) in mesh.primitives.iter().enumerate() {
                let primitive = Primitive::new(document, source, options, omissions)
                    .context(format!("primitive {at}"))?;
                primitives.extend(primitive.map(|primitive| (at, primitive)));
            }
            Ok(UsedMesh { index, instances, primitives })
        })
    };
    instances.into_iter().map(used_mesh).collect()
}

fn check_limits(meshes: &[UsedMesh]) -> Result<()> {
    let triangles = |mesh: &UsedMesh| -> u64 {
        mesh.primitives.iter().map(|(_, primitive)| primitive.triangle_count()).sum()
    };
    limits::TRIANGLES.check(meshes.iter().map(triangles))?;
    limits::OBJECTS
        .check(meshes.iter().map(|mesh| mesh.primitives.len() as u64 * mesh.instances))?;
    limits::INSTANCED_TRIANGLES.check(meshes.iter().map(|mesh| triangles(mesh) * mesh.instances))
}

/// Each mesh's shape, by the mesh's index in the file.
fn build_shapes(
    file: &Container,
    meshes: &[UsedMesh],
    options: LoadOptions,
) -> Result<HashMap<usize, Shape>> {
    let build_mesh = |mesh: &UsedMesh| {
        try_map(&mesh.primitives, |(at, primitive)| {
            let place = || format!("mesh {}: primitive {at}", mesh.index);
            primitive.mesh(file).map(Arc::new).with_context(place)
        })
    };
    let primitives =
        meshes.iter().flat_map(|mesh| &mesh.primitives).map(|(_, primitive)| primitive);
    let (built, materials) =
        rayon::join(|| try_map(meshes, build_mesh), || materials::build(file, primitives, options));
    let (built, mut materials) = (built?, materials?.into_iter());
    let shapes = built.into_iter().map(|parts| parts.into_iter().zip(&mut materials).collect());
    Ok(meshes.iter().map(|mesh| mesh.index).zip(shapes).collect())
}
