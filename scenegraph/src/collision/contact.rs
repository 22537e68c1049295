//! The exact test of two solids, and the shortest way to part them.

use cerium_rendering::glam::Vec3;

/// A collider's size and attitude in the world.
pub(super) enum Solid {
    Sphere { radius: f32 },
    Cuboid(Cuboid),
}

pub(super) struct Cuboid {
    /// Orthonormal.
    pub axes: [Vec3; 3],
    pub half_size: Vec3,
}

/// Moving the first of two solids by `normal` times `depth` parts them.
pub(super) struct Contact {
    pub normal: Vec3,
    pub depth: f32,
}

impl Solid {
    /// Half the size of a box around it along the world's axes, with a margin for rounding.
    #[inline]
    pub fn reach(&self) -> Vec3 {
        let reach = match self {
            Self::Sphere { radius } => Vec3::splat(*radius),
            Self::Cuboid(Cuboid { axes: [x, y, z], half_size }) => {
                x.abs() * half_size.x + y.abs() * half_size.y + z.abs() * half_size.z
            }
        };
        reach * 1.0001
    }

    /// `offset` leads from the middle of `other` to that of this solid. Touching counts.
    pub fn contact(&self, other: &Self, offset: Vec3) -> Option<Contact> {
        let contact = match (self, other) {
            (Self::Sphere { radius: a }, Self::Sphere { radius: b }) => {
                Contact { normal: offset.normalize_or(Vec3::Y), depth: a + b - offset.length() }
            }
            (Self::Sphere { radius }, Self::Cuboid(cuboid)) => cuboid.expel_sphere(*radius, offset),
            (Self::Cuboid(cuboid), Self::Sphere { radius }) => {
                let Contact { normal, depth } = cuboid.expel_sphere(*radius, -offset);
                Contact { normal: -normal, depth }
            }
            (Self::Cuboid(a), Self::Cuboid(b)) => b.expel_cuboid(a, offset),
        };
        (contact.depth >= 0.0).then_some(contact)
    }
}

/// In each of these, a negative depth means that the two are apart already.
impl Cuboid {
    fn expel_sphere(&self, radius: f32, offset: Vec3) -> Contact {
        let local = self.along_axes(offset);
        let outside = local - local.max(-self.half_size).min(self.half_size);
        match outside.try_normalize() {
            Some(way) => {
                let [x, y, z] = self.axes;
                let normal = x * way.x + y * way.y + z * way.z;
                Contact { normal, depth: radius - outside.length() }
            }
            None => {
                let below_faces = self.half_size - local.abs();
                let face = below_faces.min_position();
                let normal = self.axes[face] * local[face].signum();
                Contact { normal, depth: radius + below_faces[face] }
            }
        }
    }

    /// Two boxes that are apart are so along a face's normal, or across an edge of each.
    fn expel_cuboid(&self, other: &Self, offset: Vec3) -> Contact {
        let across_edges = self.axes.iter().flat_map(|a| other.axes.map(|b| a.cross(b)));
        // Across edges that are nearly parallel there is only rounding.
        let across_edges =
            across_edges.filter(|it| it.length_squared() > 1e-8).map(Vec3::normalize);
        let mut shallowest = Contact { normal: Vec3::Y, depth: f32::INFINITY };
        for axis in self.axes.into_iter().chain(other.axes).chain(across_edges) {
            let distance = offset.dot(axis);
            let depth = self.reach_along(axis) + other.reach_along(axis) - distance.abs();
            if depth < shallowest.depth {
                shallowest = Contact { normal: axis * distance.signum(), depth };
                if depth < 0.0 {
                    break;
                }
            }
        }
        shallowest
    }

    fn reach_along(&self, direction: Vec3) -> f32 {
        self.along_axes(direction).abs().dot(self.half_size)
    }

    fn along_axes(&self, vector: Vec3) -> Vec3 {
        self.axes.map(|axis| axis.dot(vector)).into()
    }
}
