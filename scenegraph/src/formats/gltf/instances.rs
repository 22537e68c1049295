//! `EXT_mesh_gpu_instancing`: a node that shows its mesh many times.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::Affine3A;

use super::accessor::Accessor;
use super::container::Container;
use super::nodes;
use super::schema::{Document, Node};

/// How many times a node shows its mesh.
pub fn count(document: &Document, node: &Node) -> Result<u64> {
    let first = node.extensions.instancing.as_ref().and_then(|it| it.attributes.values().next());
    first.map_or(Ok(1), |&accessor| document.count(accessor).map(u64::from))
}

/// Where a node's instances are within it, if it has any.
pub fn read(file: &Container, node: &Node) -> Result<Option<Arc<[Affine3A]>>> {
    if node.extensions.instancing.is_none() {
        return Ok(None);
    }
    let translations = attribute(file, node, "TRANSLATION", "VEC3", [0.0; 3])?;
    let rotations = attribute(file, node, "ROTATION", "VEC4", [0.0, 0.0, 0.0, 1.0])?;
    let scales = attribute(file, node, "SCALE", "VEC3", [1.0; 3])?;
    let instance = |at: usize| {
        let (scale, rotation) = (scales[at].into(), nodes::rotation(rotations[at]));
        Affine3A::from_scale_rotation_translation(scale, rotation, translations[at].into())
    };
    Ok(Some((0..translations.len()).map(instance).collect()))
}

/// A value for each instance.
fn attribute<const N: usize>(
    file: &Container,
    node: &Node,
    name: &'static str,
    kind: &str,
    default: [f32; N],
) -> Result<Vec<[f32; N]>> {
    let count = count(&file.document, node)?;
    let index = node.extensions.instancing.as_ref().and_then(|it| it.attributes.get(name));
    let Some(&index) = index else { return Ok(vec![default; count as usize]) };
    let accessor = Accessor::open(file, index, &[kind]).context(name)?;
    let found = accessor.count();
    ensure!(u64::from(found) == count, "{name} has {found} elements, for {count} instances");
    Ok(accessor.all())
}
