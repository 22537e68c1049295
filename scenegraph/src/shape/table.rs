//! The shapes that one scene shows, each entered once in the [`Parts`] that its DrawLists share.
//!
//! A node names its shape by a plain key, so neither the walk nor a behaviour touches a reference
//! count that other workers want. A shape leaves the table with its last node.

use std::sync::Arc;

use cerium_rendering::glam::Vec3;
use cerium_rendering::{Material, PartId, Parts};
use rustc_hash::FxHashMap;
use slab::Slab;
use smallvec::SmallVec;

use super::{PartList, Shape};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ShapeKey(u32);

impl ShapeKey {
    pub const NONE: Self = Self(0);
}

type PartIds = SmallVec<[PartId; 4]>;

/// The addresses of a shape's lists and of its coat, which stay theirs while an entry holds them.
type Identity = [usize; 3];

#[derive(Default)]
pub(crate) struct Entry {
    pub shape: Shape,
    /// Drawn instead of each of the shape's materials.
    pub coat: Option<Arc<Material>>,
    pub ids: PartIds,
    pub details: Option<Box<Details>>,
    users: usize,
}

/// What it takes to choose a level of detail.
pub(crate) struct Details {
    pub center: Vec3,
    pub diameter: f32,
    /// Each with the size on screen below which it is drawn, the finest first.
    pub levels: Vec<(f32, PartIds)>,
}

pub(crate) struct Shapes {
    /// Copied on a change only if a frame in flight still holds it.
    pub parts: Arc<Parts>,
    entries: Slab<Entry>,
    known: FxHashMap<Identity, ShapeKey>,
}

impl Default for Shapes {
    fn default() -> Self {
        let entries = Slab::from_iter([(0, Entry::default())]);
        Self { parts: Arc::default(), entries, known: FxHashMap::default() }
    }
}

impl Shapes {
    /// Counts one more user of a shape.
    pub fn enter(&mut self, shape: Shape, coat: Option<Arc<Material>>) -> ShapeKey {
        let key = *self.known.entry(identity(&shape, &coat)).or_insert_with(|| {
            let parts = Arc::make_mut(&mut self.parts);
            let mut add = |list: &PartList| -> PartIds {
                let coated = list.iter().map(|(mesh, own)| (mesh, coat.as_ref().unwrap_or(own)));
                coated.map(|(mesh, material)| parts.add(mesh.clone(), material.clone())).collect()
            };
            let ids = add(&shape.parts);
            let details = shape.coarser.as_ref().map(|levels| {
                let bounds = shape.bounds();
                Box::new(Details {
                    center: bounds.min.midpoint(bounds.max),
                    diameter: bounds.min.distance(bounds.max),
                    levels: levels.iter().map(|(size, list)| (*size, add(list))).collect(),
                })
            });
            ShapeKey(self.entries.insert(Entry { shape, coat, ids, details, users: 0 }) as u32)
        });
        self.entries[key.0 as usize].users += 1;
        key
    }

    /// Counts one user fewer.
    pub fn leave(&mut self, key: ShapeKey) {
        if key == ShapeKey::NONE {
            return;
        }
        let users = &mut self.entries[key.0 as usize].users;
        *users -= 1;
        if *users == 0 {
            let Entry { shape, coat, ids, details, .. } = self.entries.remove(key.0 as usize);
            self.known.remove(&identity(&shape, &coat));
            let coarser = details.iter().flat_map(|it| &it.levels).flat_map(|(_, ids)| ids);
            let parts = Arc::make_mut(&mut self.parts);
            ids.iter().chain(coarser).for_each(|&id| parts.remove(id));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    #[inline]
    pub fn get(&self, key: ShapeKey) -> &Entry {
        &self.entries[key.0 as usize]
    }
}

fn identity(shape: &Shape, coat: &Option<Arc<Material>>) -> Identity {
    [
        shape.parts.as_ptr().addr(),
        shape.coarser.as_ref().map_or(0, |levels| levels.as_ptr().addr()),
        coat.as_ref().map_or(0, |coat| Arc::as_ptr(coat).addr()),
    ]
}
