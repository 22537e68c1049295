//! Growing clusters of triangles.
//!
//! A cluster spreads breadth first from a seed, taking every triangle around each of its vertices
//! in turn. That makes round patches, which share most of their vertices, for very little
//! work. Scoring each candidate, as meshoptimizer does, takes ten times as long.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::{Bounds, Cluster, cluster::pack_corners, plan::Plan, weld::Piece};

const ABSENT: u8 = u8::MAX;
const END: u16 = u16::MAX;
/// A cluster with fewer vertices takes in another patch however far away it is.
const FEWEST_VERTICES: usize = 16;
/// Otherwise the patch must be within this many times the radius that it would have if full.
const FARTHEST_PATCH: f32 = 1.5;

pub(super) struct Grower<'a> {
    piece: &'a Piece,
    sources: &'a [u32],
    plan: Plan,
    /// The open cluster's vertices, as the piece numbers them, and one spare to write to.
    members: [u16; Cluster::MAX_VERTICES + 1],
    member_count: usize,
    /// Where each of the piece's vertices is among those, or [`ABSENT`].
    places: Vec<u8>,
    triangle_count: usize,
}

impl<'a> Grower<'a> {
    pub fn new(piece: &'a Piece, sources: &'a [u32]) -> Self {
        let plan = Plan {
            clusters: Vec::new(),
            // Clusters repeat the vertices on their borders.
            vertices: Vec::with_capacity(piece.vertices.len() * 3 / 2),
            primitives: Vec::with_capacity(sources.len()),
        };
        Self {
            piece,
            sources,
            plan,
            members: [0; _],
            member_count: 0,
            places: vec![ABSENT; piece.vertices.len()],
            triangle_count: 0,
        }
    }

    /// Clusters the triangles as they come.
    pub fn in_order(mut self) -> Plan {
        for triangle in 0..self.sources.len() {
            if !self.add(triangle) {
                self.close();
                self.add(triangle);
            }
        }
        self.close();
        self.plan
    }

    /// Clusters triangles with their neighbours. Seeds are taken as they come, so a patch that has
    /// nowhere to spread is joined by the next along the curve, if that is near.
    pub fn outwards(mut self, positions: &[[f32; 3]]) -> Plan {
        let fans = Fans::new(self.piece);
        let mut taken = vec![false; self.sources.len()];
        let mut ring = vec![0; self.sources.len()];
        let mut visited = 0;
        for seed in 0..self.sources.len() {
            if taken[seed] {
                continue;
            }
            if !(self.is_near(seed, positions) && self.add(seed)) {
                self.close();
                self.add(seed);
                visited = 0;
            }
            taken[seed] = true;
            while visited < self.member_count {
                // Whether a triangle is free cannot be predicted, so it is never branched on.
                let mut free = 0;
                for &vertex in &self.members[visited..self.member_count] {
                    for triangle in fans.around(vertex) {
                        ring[free] = triangle as u16;
                        free += usize::from(!std::mem::replace(&mut taken[triangle], true));
                    }
                }
                visited = self.member_count;
                for triangle in ring[..free].iter().copied().map(usize::from) {
                    taken[triangle] = self.add(triangle);
                }
            }
        }
        self.close();
        self.plan
    }

    fn is_near(&self, triangle: usize, positions: &[[f32; 3]]) -> bool {
        let count = self.member_count;
        if count < FEWEST_VERTICES {
            return true;
        }
        let position =
            |vertex: u16| Vec3::from(positions[self.piece.vertices[usize::from(vertex)] as usize]);
        Bounds::around_finite(self.members[..count].iter().copied().map(position)).is_some_and(
            |Bounds { min, max }| {
                let full_radius =
                    min.distance(max) / 2.0 * (Cluster::MAX_VERTICES as f32 / count as f32).sqrt();
                min.midpoint(max).distance(position(self.piece.triangles[triangle][0]))
                    <= FARTHEST_PATCH * full_radius
            },
        )
    }

    /// Adds a triangle to the open cluster, and returns whether there was room.
    #[cfg_attr(optimized, inline(always))]
    fn add(&mut self, triangle: usize) -> bool {
        let [a, b, c] = self.piece.triangles[triangle];
        let new = |vertex: u16| usize::from(self.places[usize::from(vertex)] == ABSENT);
        let fits = self.member_count + new(a) + new(b) + new(c) <= Cluster::MAX_VERTICES
            && self.triangle_count < Cluster::MAX_TRIANGLES;
        if fits {
            let corners = [self.admit(a), self.admit(b), self.admit(c)];
            self.plan.primitives.push([pack_corners(corners), self.sources[triangle]]);
            self.triangle_count += 1;
        }
        fits
    }

    /// Makes a vertex a member if it is not one, and returns its place.
    #[cfg_attr(optimized, inline(always))]
    fn admit(&mut self, vertex: u16) -> u8 {
        let (count, place) = (self.member_count, &mut self.places[usize::from(vertex)]);
        let is_new = *place == ABSENT;
        let admitted = select_unpredictable(is_new, count as u8, *place);
        *place = admitted;
        self.members[count] = vertex;
        self.member_count = count + usize::from(is_new);
        admitted
    }

    fn close(&mut self) {
        let members = &self.members[..std::mem::take(&mut self.member_count)];
        self.plan.vertices.extend(members.iter().map(|&vertex| {
            self.places[usize::from(vertex)] = ABSENT;
            self.piece.vertices[usize::from(vertex)]
        }));
        self.plan.close_cluster(std::mem::take(&mut self.triangle_count));
    }
}

/// The triangles around each vertex, as linked lists.
struct Fans {
    /// For each vertex, a link: a triangle times four, plus the corner that the vertex is.
    first: Vec<u16>,
    /// For each link, the next.
    next: Vec<[u16; 4]>,
}

impl Fans {
    fn new(piece: &Piece) -> Self {
        let mut first = vec![END; piece.vertices.len()];
        let link = |(triangle, corners): (usize, &[u16; 3])| {
            let mut next = [END; 4];
            for (corner, &vertex) in corners.iter().enumerate() {
                next[corner] = std::mem::replace(
                    &mut first[usize::from(vertex)],
                    (triangle << 2 | corner) as u16,
                );
            }
            next
        };
        let next = piece.triangles.iter().enumerate().map(link).collect();
        Self { first, next }
    }

    #[cfg_attr(optimized, inline(always))]
    fn around(&self, vertex: u16) -> impl Iterator<Item = usize> {
        let mut link = usize::from(self.first[usize::from(vertex)]);
        std::iter::from_fn(move || {
            let next = *self.next.as_flattened().get(link)?;
            Some(std::mem::replace(&mut link, next.into()) >> 2)
        })
    }
}
