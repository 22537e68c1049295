//! The meshes that a scene shows: first counted against the limits, and then built.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::container::Container;
use super::nodes::Tree;
use super::primitive::{Bending, Primitive};
use super::recenter::Shifts;
use super::schema::{Document, Node};
use super::warnings::Omissions;
use super::{instances, materials};
use crate::animation::Deformable;
use crate::formats::{LoadOptions, limits, origin, try_map};
use crate::model::{Content, PartList, Rig, Skin};

/// How the nodes of a scene use one mesh.
#[derive(Default)]
struct Usage<'a> {
    /// The primitives that can be drawn, each with its index.
    primitives: Vec<(usize, Primitive<'a>)>,
    bending: Bending,
    /// How many nodes show it, and how many times they do.
    nodes: u64,
    instances: u64,
}

/// By their indices in the file.
pub struct Meshes<'a>(BTreeMap<usize, Usage<'a>>);

/// A mesh, ready for its nodes.
pub struct Built<'a> {
    shape: PartList,
    deformables: Vec<Option<Arc<Deformable>>>,
    /// The weights of nodes that give none; `None` if it is not morphed.
    weights: Option<&'a [f32]>,
}

impl<'a> Meshes<'a> {
    pub fn plan(
        document: &'a Document,
        tree: &Tree,
        options: LoadOptions,
        omissions: &mut Omissions,
    ) -> Result<Self> {
        let mut meshes: BTreeMap<usize, Usage> = BTreeMap::new();
        let is_any = |weights: &[f32]| weights.iter().any(|&weight| weight != 0.0);
        for (node, visit) in tree.nodes.iter().zip(&tree.visits) {
            let Some(mesh) = node.mesh else { continue };
            let usage = meshes.entry(mesh).or_default();
            usage.nodes += 1;
            usage.instances +=
                document.nodes.read(visit.node, |it| instances::count(document, it))?;
            usage.bending.is_skinned |= node.skin.is_some();
            usage.bending.is_morphed |= node.weights.as_deref().is_some_and(is_any);
        }
        let is_animated = options.animations && !document.animations.0.is_empty();
        for (&index, usage) in &mut meshes {
            document.meshes.read(index, |mesh| {
                usage.bending.is_morphed |= is_animated || is_any(&mesh.weights);
                for (at, source) in mesh.primitives.iter().enumerate() {
                    let primitive = Primitive::new(document, source, options, omissions)
                        .with_context(|| format!("primitive {at}"))?;
                    usage.primitives.extend(primitive.map(|primitive| (at, primitive)));
                }
                Ok(())
            })?;
        }
        let meshes = Self(meshes);
        meshes.check_limits(document)?;
        Ok(meshes)
    }

    fn check_limits(&self, document: &Document) -> Result<()> {
        let each = |amount: fn(&Usage, &Primitive) -> u64| {
            self.0.values().flat_map(move |usage| {
                usage.primitives.iter().map(move |(_, primitive)| amount(usage, primitive))
            })
        };
        limits::TRIANGLES.check(each(|usage, primitive| {
            // Each node bends a copy of its own.
            let is_bent = primitive.deformation_count(usage.bending) > 0;
            primitive.triangle_count().saturating_mul(if is_bent { usage.nodes } else { 1 })
        }))?;
        let objects = |it: &Usage| it.instances.saturating_mul(it.primitives.len().max(1) as u64);
        limits::OBJECTS.check(self.0.values().map(objects))?;
        limits::INSTANCED_TRIANGLES
            .check(each(|usage, it| it.triangle_count() * usage.instances))?;
        let weights = |(&mesh, usage): (&usize, &Usage)| {
            document.meshes.0[mesh].weights.len() as u64 * usage.nodes
        };
        let entries = each(|usage, primitive| primitive.deformation_count(usage.bending));
        limits::DEFORMATIONS.check(entries.chain(self.0.iter().map(weights)))
    }

    pub fn build(
        &self,
        file: &'a Container,
        shifts: &Shifts,
        options: LoadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<HashMap<usize, Built<'a>>> {
        let mut jobs = Vec::new();
        for (&mesh, usage) in &self.0 {
            jobs.extend(usage.primitives.iter().map(|(at, it)| (mesh, *at, it, usage.bending)));
        }
        let primitives: Vec<_> = jobs.iter().map(|&(_, _, primitive, _)| primitive).collect();
        let build = |&(mesh, at, primitive, bending): &(_, _, &Primitive, _)| {
            let built = primitive.build(file, bending, shifts.of_mesh(mesh));
            built.with_context(|| format!("mesh {mesh}: primitive {at}"))
        };
        // Images first: they take longest, and one cannot be shared out as a mesh can.
        let (materials, meshes) = rayon::join(
            || materials::build(file, &primitives, options, warnings),
            || try_map(&jobs, build),
        );
        let meshes = meshes?;
        warnings.extend(origin::warn_of_lost(meshes.iter().map(|it| it.lost).sum()));
        let mut parts = meshes.into_iter().zip(materials?);
        let built = |(&index, usage): (&usize, &Usage)| {
            let own = parts.by_ref().take(usage.primitives.len());
            let (shape, deformables): (Vec<_>, _) =
                own.map(|(built, material)| ((built.mesh, material), built.deformable)).unzip();
            let weights = usage.bending.is_morphed.then(|| &*file.document.meshes.0[index].weights);
            (index, Built { shape: shape.into(), deformables, weights })
        };
        Ok(self.0.iter().map(built).collect())
    }
}

impl Built<'_> {
    /// Makes this the shape of `node`.
    pub fn fit(&self, content: &mut Content, node: &Node, skin: Option<Arc<Skin>>) {
        content.shape = Some(Arc::clone(&self.shape));
        if (skin.is_some() || self.weights.is_some())
            && self.deformables.iter().any(Option::is_some)
        {
            let weights = node.weights.as_deref().or(self.weights).unwrap_or_default().to_vec();
            content.rig = Some(Arc::new(Rig { parts: self.deformables.clone(), skin, weights }));
        }
    }
}
