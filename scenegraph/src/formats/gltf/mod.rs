//! glTF 2.0.
//!
//! Loading starts from one scene's nodes, and reads only what they lead to. So a buffer that holds
//! nothing but animations, or an image that no material shows, costs a still picture nothing.

mod accessor;
mod clips;
mod container;
#[cfg(feature = "draco")]
mod draco;
mod instances;
mod json;
mod mapping;
mod materials;
mod meshes;
#[cfg(feature = "meshopt")]
mod meshopt;
mod nodes;
mod primitive;
mod recenter;
mod schema;
mod skins;
mod textures;
mod topology;
mod warnings;

use anyhow::Result;

use super::files::Folder;
use super::{LoadOptions, try_map};
use crate::model::Model;
use container::Container;
pub(super) use container::file_names;
use meshes::Meshes;
use nodes::Tree;
use recenter::Shifts;
use warnings::Omissions;

pub(super) fn load(bytes: &[u8], folder: &Folder, options: LoadOptions) -> Result<Model> {
    let file = Container::open(bytes, folder)?;
    let document = &file.document;
    let tree = Tree::new(document, options.scene)?;
    let shifts = Shifts::new(document, &tree);
    let (mut omissions, mut warnings) = (Omissions::default(), Vec::new());

    let meshes = Meshes::plan(document, &tree, options, &mut omissions)?;
    let clips = match options.animations {
        true => clips::read(&file, &tree, &shifts, &mut omissions)?,
        false => Vec::new(),
    };
    let skins = skins::read(&file, &tree, &mut omissions)?;
    let shapes = meshes.build(&file, &shifts, options, &mut warnings)?;

    let places: Vec<usize> = (0..tree.visits.len()).collect();
    let originals = try_map(&places, |&place| {
        document.nodes.read(tree.visits[place].node, |node| {
            let mut original = nodes::original(document, &tree, &shifts, place)?;
            if let Some(shape) = node.mesh.map(|mesh| &shapes[&mesh]) {
                let skin = node.skin.and_then(|skin| skins[&skin].clone());
                shape.fit(&mut original.content, node, skin);
                original.content.instances = instances::read(&file, node)?;
            }
            Ok(original)
        })
    })?;
    warnings.extend(omissions.into_warnings());
    Ok(Model { originals, clips, origin: shifts.origin, warnings, ..Model::default() })
}
