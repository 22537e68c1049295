//! Finding the colliders that overlap.
//!
//! A walk places each collider in the world, a [`grid`] finds the pairs whose boxes meet, and
//! [`contact`] tests those exactly. All but the filing into the grid runs in tasks.

mod contact;
mod grid;

use cerium_rendering::Bounds;
use cerium_rendering::glam::{Affine3A, Vec3};
use cerium_taskmanager::TaskManager;

use crate::node::column_lengths;
use crate::tree::Slot;
use crate::walk::{Placed, Visitor};
use crate::{Node, NodeId, Result, SceneGraph};
use contact::{Contact, Cuboid, Solid};
pub(crate) use grid::Grid;
use grid::Proxy;

/// A box or a sphere that moves, turns and grows with its node.
///
/// Colliders are sorted into 32 groups, a bit each. A node is told of the colliders in the groups
/// that its own watches. At first a collider is in group 1 and watches all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Collider {
    volume: Volume,
    center: Vec3,
    pub(crate) groups: u32,
    watched: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Volume {
    Sphere { radius: f32 },
    Cuboid { half_size: Vec3 },
}

impl Collider {
    /// A sphere about the node's pivot. An uneven scale grows it by its largest factor.
    pub fn sphere(radius: f32) -> Self {
        Self::of(Volume::Sphere { radius: radius.abs() })
    }

    /// A box about the node's pivot, with sides of these lengths along the node's axes.
    pub fn cuboid(size: Vec3) -> Self {
        Self::of(Volume::Cuboid { half_size: size.abs() / 2.0 })
    }

    /// A box such as that of [`Shape::bounds`](crate::Shape::bounds).
    pub fn around(Bounds { min, max }: Bounds) -> Self {
        Self::cuboid(max - min).centered_at(min.midpoint(max))
    }

    /// Moves it from the pivot to a point in the node's coordinates.
    #[must_use]
    pub fn centered_at(self, center: Vec3) -> Self {
        Self { center, ..self }
    }

    /// Puts it in just these groups.
    #[must_use]
    pub fn in_groups(self, groups: u32) -> Self {
        Self { groups, ..self }
    }

    /// Has its node told of just the colliders in any of these groups.
    #[must_use]
    pub fn watching(self, groups: u32) -> Self {
        Self { watched: groups, ..self }
    }

    fn of(volume: Volume) -> Self {
        Self { volume, center: Vec3::ZERO, groups: 1, watched: u32::MAX }
    }

    #[inline]
    fn solid(&self, world: &Affine3A) -> Solid {
        let scale = column_lengths(&world.matrix3);
        match self.volume {
            Volume::Sphere { radius } => Solid::Sphere { radius: radius * scale.max_element() },
            Volume::Cuboid { half_size } => {
                let x = Vec3::from(world.x_axis).normalize_or(Vec3::X);
                let z = x.cross(world.y_axis.into()).try_normalize();
                let z = z.unwrap_or_else(|| x.any_orthonormal_vector());
                Solid::Cuboid(Cuboid { axes: [x, z.cross(x), z], half_size: half_size * scale })
            }
        }
    }
}

/// An overlap with another node's collider, after this step's moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The other node.
    pub other: NodeId,
    /// The groups that its collider is in.
    pub groups: u32,
    /// Where the middle of its collider is in the world.
    pub position: Vec3,
    /// The shortest way out of it, as a unit vector in the world.
    pub normal: Vec3,
    /// How far that way is.
    pub depth: f32,
    /// The other node's, which orders a node's hits.
    pub(crate) number: u32,
}

impl Hit {
    /// Whether the other collider is in any of these groups.
    pub fn is_in(&self, groups: u32) -> bool {
        self.groups & groups != 0
    }
}

/// A collider in the world.
struct Body {
    center: Vec3,
    solid: Solid,
    groups: u32,
    watched: u32,
    slot: u32,
    number: u32,
}

struct Placer;

impl Visitor for Placer {
    type Output = (Vec<Proxy>, Vec<Body>);

    fn begin(&self, nodes: usize) -> Self::Output {
        (Vec::with_capacity(nodes), Vec::with_capacity(nodes))
    }

    #[inline]
    fn visit(&self, (proxies, bodies): &mut Self::Output, slot: Slot, node: &Node, at: &Placed) {
        let Some(collider @ &Collider { groups, watched, .. }) = node.collider() else { return };
        let (center, solid) =
            (at.world.transform_point3(collider.center), collider.solid(&at.world));
        let reach = solid.reach();
        if center.is_finite() && reach.is_finite() {
            proxies.push(Proxy::new(center, reach, groups, watched));
            bodies.push(Body {
                center,
                solid,
                groups,
                watched,
                slot: slot as u32,
                number: node.number,
            });
        }
    }
}

impl Grid {
    /// Every hit, with the slot of the node that is to be told of it.
    pub fn find_hits(
        &mut self,
        scene: &SceneGraph,
        manager: &TaskManager,
    ) -> Result<Vec<Vec<(Slot, Hit)>>> {
        let runs = scene.walk(Some(manager), "PlaceColliders", 1.0, &Placer)?;
        let (proxies, bodies): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        self.file(&proxies);
        self.pairs(manager, |hits: &mut Vec<(Slot, Hit)>, pair| {
            let [a, b] = pair.map(|[run, index]| &bodies[run as usize][index as usize]);
            // Rounding must not depend on which of the two found the other.
            let (a, b) = if a.number < b.number { (a, b) } else { (b, a) };
            let Some(Contact { normal, depth }) = a.solid.contact(&b.solid, a.center - b.center)
            else {
                return;
            };
            for (own, other, normal) in [(a, b, normal), (b, a, -normal)] {
                if own.watched & other.groups != 0 {
                    let Body { center: position, groups, number, slot, .. } = *other;
                    let other = scene.tree.id(slot as Slot);
                    hits.push((
                        own.slot as Slot,
                        Hit { other, groups, position, normal, depth, number },
                    ));
                }
            }
        })
    }
}
