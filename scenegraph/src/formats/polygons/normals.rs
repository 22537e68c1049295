//! Normals for the corners that lack them.
//!
//! A corner's normal is the sum of those of the faces that it is smooth with, each weighted by its
//! angle there, so that the way a surface was cut into triangles does not show.

use std::iter::zip;

use cerium_rendering::glam::Vec3;
use rayon::prelude::*;

use super::{Batch, Corner, NONE, point};
use crate::formats::lists;

/// The cosines of the crease angle, 40°, and of its half. A chamfer of 45° stays sharp.
const CREASE: f32 = 0.766;
const HALF_CREASE: f32 = 0.94;
/// Faces are compared in pairs only up to this many at a position. More stay flat.
const MOST_COMPARED: usize = 64;
const POSITIONS_A_JOB: usize = 4096;

/// Which of its neighbours a face without normals is smooth with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Smoothing {
    Flat,
    /// Those that it meets at less than the crease angle.
    Creased,
    /// Those of the same group.
    Group(u64),
}

/// A triangle that needs normals. Those of all batches are numbered together, as are their corners.
#[derive(Clone, Copy, Default)]
struct Face {
    batch: u32,
    normal: Vec3,
    angles: [f32; 3],
}

/// One of the corners that meet at a position.
struct Blade {
    corner: u32,
    smoothing: Smoothing,
    normal: Vec3,
    angle: f32,
}

/// The corners that do not take the first normal that was made at their position.
#[derive(Default)]
struct Creases {
    normals: Vec<[f32; 3]>,
    /// Each corner, and which of these normals it takes.
    corners: Vec<(u32, u32)>,
}

/// Adds to `normals` those that the batches' triangles lack: first one for each position, which on a
/// smooth surface is all, and then those of creases.
pub fn complete(batches: &mut [&mut Batch], positions: &[[f32; 3]], normals: &mut Vec<[f32; 3]>) {
    let needy: Vec<_> = batches.par_iter_mut().map(|it| inspect(it, positions, normals)).collect();
    if needy.iter().all(Vec::is_empty) {
        return;
    }
    let indices = |batch: usize, triangle: u32| {
        batches[batch].corners.positions().as_chunks::<3>().0[triangle as usize]
    };
    let all_indices = || {
        let of_batch = |batch: usize| needy[batch].iter().flat_map(move |&it| indices(batch, it));
        (0..needy.len()).flat_map(of_batch)
    };
    let (faces, (starts, corners)) = rayon::join(
        || lists::join(&needy, |batch, &it| Face::new(batch, indices(batch, it), positions)),
        || corners_by_position(all_indices, positions.len()),
    );
    let blade = |&corner: &u32| {
        let Face { batch, normal, angles } = faces[corner as usize / 3];
        let (smoothing, angle) = (batches[batch as usize].smoothing, angles[corner as usize % 3]);
        Blade { corner, smoothing, normal, angle }
    };

    let given = normals.len();
    normals.resize(given + positions.len(), [0.0; 3]);
    let jobs = normals[given..].par_chunks_mut(POSITIONS_A_JOB).enumerate().map(|(job, firsts)| {
        let (mut creases, mut fan) = (Creases::default(), Vec::new());
        for (first, &[start, end]) in zip(firsts, starts[job * POSITIONS_A_JOB..].array_windows()) {
            fan.clear();
            fan.extend(corners[start as usize..end as usize].iter().map(blade));
            *first = creases.smooth(&mut fan).into();
        }
        creases
    });
    let creases: Vec<Creases> = jobs.collect();

    let first_faces = lists::starts(needy.iter().map(Vec::len));
    for creases in creases {
        for (corner, normal) in creases.corners {
            let (face, batch) = (corner / 3, faces[corner as usize / 3].batch as usize);
            let triangle = needy[batch][(face - first_faces[batch]) as usize];
            let at = 3 * triangle as usize + corner as usize % 3;
            batches[batch].corners.set_normal(at, normals.len() as u32 + normal);
        }
        normals.extend(creases.normals);
    }
}

/// The triangles of a batch that need normals, whose corners are given those of their positions. A
/// triangle that has its own is turned to face as they do, or it would be lit from behind.
fn inspect(batch: &mut Batch, positions: &[[f32; 3]], normals: &[[f32; 3]]) -> Vec<u32> {
    let Batch { corners, smoothing, .. } = batch;
    let (is_flat, mut needy) = (*smoothing == Smoothing::Flat, Vec::new());
    for first in (0..corners.len()).step_by(3) {
        let triangle = [corners.get(first), corners.get(first + 1), corners.get(first + 2)];
        if let Some(given) = given_normal(&triangle, normals) {
            let [a, b, c] = triangle.map(|corner| point(positions, corner.position));
            if given.as_dvec3().dot((b - a).cross(c - a)) < 0.0 {
                corners.set(first + 1, triangle[2]);
                corners.set(first + 2, triangle[1]);
            }
            continue;
        }
        for (at, corner) in (first..).zip(triangle) {
            corners.set_normal(
                at,
                if is_flat { NONE } else { normals.len() as u32 + corner.position },
            );
        }
        needy.extend((!is_flat).then_some(first as u32 / 3));
    }
    needy
}

/// The sum of a triangle's normals, if all three are there and are directions.
fn given_normal(triangle: &[Corner; 3], normals: &[[f32; 3]]) -> Option<Vec3> {
    let given = |corner: &Corner| {
        let normal = Vec3::from(*normals.get(corner.normal as usize)?);
        normal.length_squared().is_normal().then_some(normal)
    };
    triangle.iter().map(given).sum()
}

/// A counting sort of corners, given the position of each: where each position's start, and the
/// corners' numbers.
fn corners_by_position<I: Iterator<Item = u32>>(
    positions: impl Fn() -> I,
    position_count: usize,
) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0; position_count + 2];
    positions().for_each(|position| starts[position as usize + 2] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    let mut corners = vec![0; starts[position_count + 1] as usize];
    positions().enumerate().for_each(|(corner, position)| {
        let next = &mut starts[position as usize + 1];
        corners[*next as usize] = corner as u32;
        *next += 1;
    });
    starts.pop();
    (starts, corners)
}

impl Face {
    fn new(batch: usize, indices: [u32; 3], positions: &[[f32; 3]]) -> Self {
        let [a, b, c] = indices.map(|index| point(positions, index));
        let sides = [b - a, c - b, a - c];
        // At a size near 1, the products of the sides fit in 32 bits.
        let shrink = 1.0 / (sides[0].abs() + sides[1].abs()).element_sum();
        let side = |at: usize| (sides[at] * shrink).as_vec3();
        // `max` makes nothing of the angle beside a side of no length.
        let angle =
            |next: usize, previous: usize| side(next).angle_between(-side(previous)).max(0.0);
        Self {
            batch: batch as u32,
            normal: sides[0].cross(c - a).normalize_or_zero().as_vec3(),
            angles: [angle(0, 2), angle(1, 0), angle(2, 1)],
        }
    }
}

impl Creases {
    /// Finds the normals of the corners at one position. It returns the first, and keeps any others.
    fn smooth(&mut self, fan: &mut [Blade]) -> Vec3 {
        fan.sort_by_key(|blade| blade.smoothing);
        let mut first = None;
        for blades in fan.chunk_by(|a, b| a.smoothing == b.smoothing) {
            let whole = mean(blades.iter());
            let is_smooth = blades[0].smoothing != Smoothing::Creased
                || blades.iter().all(|blade| blade.normal.dot(whole) >= HALF_CREASE);
            for blade in blades {
                let normal = if is_smooth {
                    whole
                } else if blades.len() <= MOST_COMPARED {
                    mean(blades.iter().filter(|other| other.normal.dot(blade.normal) >= CREASE))
                } else {
                    blade.normal
                };
                if normal != *first.get_or_insert(normal) {
                    self.add(blade.corner, normal.into());
                }
            }
        }
        first.unwrap_or_default()
    }

    fn add(&mut self, corner: u32, normal: [f32; 3]) {
        if self.normals.last() != Some(&normal) {
            self.normals.push(normal);
        }
        self.corners.push((corner, self.normals.len() as u32 - 1));
    }
}

fn mean<'a>(blades: impl Iterator<Item = &'a Blade>) -> Vec3 {
    blades.map(|blade| blade.normal * blade.angle).sum::<Vec3>().normalize_or_zero()
}
