//! Cerium's XML, as `docs/xml.md` describes it.
//!
//! The file gives every vertex in the whole scene's coordinates, with Z up. A surface becomes a
//! node whose origin is its pivot, with Y up, so that turning the node turns it about the pivot.

mod geometry;
mod markup;
mod materials;
mod parse;
mod style;

use std::collections::HashMap;
use std::iter::zip;

use anyhow::{Context, Result, bail, ensure};
use cerium_rendering::glam::{Affine3A, Vec3};

use super::hierarchy::{self, Visit};
use super::{LoadOptions, Model, limits, try_map};
use crate::model::{Content, Original, PartList};
use geometry::Body;
use parse::Surface;

pub(super) fn load(bytes: &[u8], options: LoadOptions) -> Result<Model> {
    let text = markup::decode(bytes)?;
    let document = parse::document(&text)?;
    let surfaces = &document.surfaces;
    limits::OBJECTS.check(surfaces.iter().map(|surface| surface.parts.len() as u64))?;
    let visits = order(surfaces)?;
    let (bodies, materials) = rayon::join(
        || try_map(surfaces, |surface| Body::new(surface).with_context(|| surface.label())),
        || materials::build(&document, options),
    );
    let (bodies, materials) = (bodies?, materials?);

    let original = |&Visit { node, parent }: &Visit| {
        let Body { pivot, meshes } = &bodies[node];
        let origin = parent.map_or(Vec3::ZERO, |parent| bodies[visits[parent].node].pivot);
        let parts = zip(meshes, &materials[node]);
        let shape: PartList =
            parts.filter_map(|(mesh, material)| Some((mesh.clone()?, material.clone()))).collect();
        Original {
            name: Some(surfaces[node].name.clone()),
            parent,
            transform: Affine3A::from_translation(*pivot - origin),
            content: Content { shape: (!shape.is_empty()).then_some(shape), ..Content::default() },
            rest: None,
        }
    };
    let warnings = materials::unmapped(&document).map(|surface| {
        format!("{} has an image but no <texture> coordinates, and is drawn plain", surface.label())
    });
    Ok(Model {
        originals: visits.iter().map(original).collect(),
        warnings: warnings.into_iter().collect(),
        ..Model::default()
    })
}

fn order(surfaces: &[Surface]) -> Result<Vec<Visit>> {
    let mut by_name = HashMap::new();
    for (index, Surface { name, .. }) in surfaces.iter().enumerate() {
        ensure!(by_name.insert(name, index).is_none(), "two surfaces are named {name:?}");
    }
    let mut roots = Vec::new();
    let mut children = vec![Vec::new(); surfaces.len()];
    for (index, surface) in surfaces.iter().enumerate() {
        match &surface.parent {
            None => roots.push(index),
            Some(name) => match by_name.get(name) {
                Some(&parent) => children[parent].push(index),
                None => bail!("{}: its parent {name:?} is not in the file", surface.label()),
            },
        }
    }
    let visits = hierarchy::depth_first(&roots, &children)?;
    let mut reached = vec![false; surfaces.len()];
    visits.iter().for_each(|visit| reached[visit.node] = true);
    match reached.iter().position(|reached| !reached) {
        Some(stray) => bail!("{}: its parents form a cycle", surfaces[stray].label()),
        None => Ok(visits),
    }
}
