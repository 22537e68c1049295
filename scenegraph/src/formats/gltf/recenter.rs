//! Brings a remote scene to the origin, while its numbers still have 64 bits.
//!
//! The distance may lie in the roots' translations, in their descendants', or in the vertices. So
//! the world, each node and each mesh may have a *shift*: a point, in its own coordinates, that
//! becomes its new origin. The world's is the scene's centre, and so is that of every group which
//! is far from there. Nothing moves in relation to anything else.

use std::collections::{HashMap, HashSet};

use cerium_rendering::glam::{DAffine3, DVec3};

use super::nodes::{self, Tree};
use super::schema::{Document, Mesh};
use crate::formats::origin::Extent;

/// All are zero, unless the scene is remote.
#[derive(Default)]
pub struct Shifts {
    pub origin: DVec3,
    /// By place.
    nodes: Vec<DVec3>,
    meshes: HashMap<usize, DVec3>,
}

impl Shifts {
    pub fn new(document: &Document, tree: &Tree) -> Self {
        let worlds = worlds(tree);
        let boxes: Vec<_> = document.meshes.0.iter().map(|mesh| corners(document, mesh)).collect();
        let placed = tree.nodes.iter().zip(&worlds).filter_map(|(node, world)| {
            // A skinned mesh is where its joints are.
            let joint = node.skin.and_then(|skin| document.skins.0.get(skin)?.joints.first());
            let world = joint.and_then(|&it| tree.place(it).ok()?).map_or(world, |it| &worlds[it]);
            Some(boxes.get(node.mesh?)?.as_ref()?.map(|corner| world.transform_point3(corner)))
        });
        let extent = Extent::of(placed.flatten());
        let origin = extent.origin();
        if origin == DVec3::ZERO {
            return Self::default();
        }

        let is_pinned = pinned(document, tree);
        let pinned_nodes = tree.nodes.iter().zip(&is_pinned).filter(|(_, is_pinned)| **is_pinned);
        let pinned_meshes: HashSet<_> = pinned_nodes.filter_map(|(node, _)| node.mesh).collect();
        let free = boxes.iter().enumerate().filter(|(mesh, _)| !pinned_meshes.contains(mesh));
        let meshes = free.filter_map(|(mesh, it)| Some((mesh, Extent::of((*it)?).origin())));
        let mut shifts = Self { origin, nodes: Vec::new(), meshes: meshes.collect() };
        let shift = |place: usize| match (tree.nodes[place].mesh, worlds[place]) {
            (Some(mesh), _) => shifts.of_mesh(mesh),
            (None, world) if !is_pinned[place] && extent.is_remote_from(world.translation) => {
                Some(world.inverse().transform_point3(origin))
                    .filter(|it| it.is_finite())
                    .unwrap_or_default()
            }
            _ => DVec3::ZERO,
        };
        shifts.nodes = (0..worlds.len()).map(shift).collect();
        shifts
    }

    pub fn of_mesh(&self, mesh: usize) -> DVec3 {
        self.meshes.get(&mesh).copied().unwrap_or_default()
    }

    /// A node's transform, from its new origin to its parent's.
    pub fn apply(&self, mut transform: DAffine3, place: usize, parent: Option<usize>) -> DAffine3 {
        if self.origin != DVec3::ZERO {
            transform.translation =
                transform.transform_point3(self.nodes[place]) - self.of_node(parent);
        }
        transform
    }

    /// That of the node at a place, or of the world.
    pub fn of_node(&self, place: Option<usize>) -> DVec3 {
        place.map_or(self.origin, |place| self.nodes.get(place).copied().unwrap_or_default())
    }
}

fn worlds(tree: &Tree) -> Vec<DAffine3> {
    let mut worlds: Vec<DAffine3> = Vec::with_capacity(tree.nodes.len());
    for (node, visit) in tree.nodes.iter().zip(&tree.visits) {
        let local = nodes::transform(node);
        worlds.push(visit.parent.map_or(local, |parent| worlds[parent] * local));
    }
    worlds
}

/// Two opposite corners of the box that a mesh's accessors declare, which are estimate enough.
fn corners(document: &Document, mesh: &Mesh) -> Option<[DVec3; 2]> {
    let positions = mesh.primitives.iter().filter_map(|it| it.attributes.get("POSITION"));
    let boxes = positions.filter_map(|&index| {
        let accessor = document.accessors.0.get(index)?;
        let corner = |bound: &[Option<f64>]| match *bound {
            [Some(x), Some(y), Some(z)] if !accessor.normalized => Some(DVec3::new(x, y, z)),
            _ => None,
        };
        // Normalised positions lie within a unit of the origin; others without bounds are guessed to.
        let (min, max) = (corner(&accessor.min), corner(&accessor.max));
        Some([min.unwrap_or(DVec3::NEG_ONE), max.unwrap_or(DVec3::ONE)])
    });
    boxes.reduce(|[min, max], [low, high]| [min.min(low), max.max(high)])
}

/// For each place, whether the node's origin has a meaning that a shift would change.
fn pinned(document: &Document, tree: &Tree) -> Vec<bool> {
    let is_pinned = tree.nodes.iter().map(|node| {
        let extensions = &node.extensions;
        node.camera.or(node.skin).or(extensions.punctual.light).is_some()
            || extensions.instancing.is_some()
    });
    let mut is_pinned: Vec<bool> = is_pinned.collect();
    let joints = document.skins.0.iter().flat_map(|skin| &skin.joints);
    let channels = document.animations.0.iter().flat_map(|animation| &animation.channels);
    let moved = channels.filter_map(|channel| channel.target.node);
    let places = joints.copied().chain(moved).filter_map(|node| tree.place(node).ok()?);
    places.for_each(|place| is_pinned[place] = true);
    is_pinned
}
