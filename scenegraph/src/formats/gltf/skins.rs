//! glTF's skins.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::{Affine3A, Mat4};

use super::accessor::Accessor;
use super::container::Container;
use super::nodes::Tree;
use super::schema;
use super::warnings::{Omission, Omissions};
use crate::formats::limits;
use crate::model::Skin;

/// The skins that the scene's meshes use, by their indices. `None` for one that cannot be applied.
pub fn read(
    file: &Container,
    tree: &Tree,
    omissions: &mut Omissions,
) -> Result<HashMap<usize, Option<Arc<Skin>>>> {
    let all = &file.document.skins;
    let uses = || tree.nodes.iter().filter_map(|node| node.mesh.and(node.skin));
    let joints = uses().filter_map(|index| all.0.get(index)).map(|skin| skin.joints.len() as u64);
    limits::DEFORMATIONS.check(joints)?;
    let mut skins = HashMap::new();
    for index in BTreeSet::from_iter(uses()) {
        let skin = all.read(index, |source| skin(file, tree, source))?;
        if skin.is_none() {
            omissions.add(Omission::StrayJoint);
        }
        skins.insert(index, skin.map(Arc::new));
    }
    Ok(skins)
}

fn skin(file: &Container, tree: &Tree, source: &schema::Skin) -> Result<Option<Skin>> {
    let places = source.joints.iter().map(|&joint| tree.place(joint));
    let Some(places) = places.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
    let count = places.len();
    let matrices = match source.inverse_bind_matrices {
        None => vec![Mat4::IDENTITY.to_cols_array(); count],
        Some(index) => {
            let accessor = Accessor::open(file, index, &["MAT4"]).context("inverseBindMatrices")?;
            let found = accessor.count();
            ensure!(found as usize >= count, "it has {count} joints, but {found} matrices");
            accessor.gather(0..count as u32)
        }
    };
    let matrices = matrices.iter().map(Mat4::from_cols_array).map(Affine3A::from_mat4);
    Ok(Some(Skin { joints: places.into_iter().zip(matrices).collect() }))
}
