//! Normals for the corners that lack them.
//!
//! A corner's normal is the sum of those of the faces that it is smooth with, each weighted by its
//! angle there, so that the way a surface was cut into triangles does not show.

use cerium_rendering::glam::Vec3;
use rayon::prelude::*;

use super::{Batch, Corner, NONE, point};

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

/// A triangle that needs normals.
struct Face {
    positions: [u32; 3],
    smoothing: Smoothing,
    normal: Vec3,
}

/// Adds to `normals` those that the batches' triangles lack. A triangle that has its own is turned
/// to face as they do, or it would be lit from behind.
pub fn complete(batches: &mut [&mut Batch], positions: &[[f32; 3]], normals: &mut Vec<[f32; 3]>) {
    let inspect = |batch: &mut &mut Batch| -> Vec<(usize, Face)> {
        let smoothing = batch.smoothing;
        let triangles = batch.corners.as_chunks_mut().0.par_iter_mut().enumerate();
        let needy = triangles.filter_map(|(at, triangle): (_, &mut [Corner; 3])| {
            let indices = triangle.map(|corner| corner.position);
            let [a, b, c] = indices.map(|index| point(positions, index));
            let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
            if let Some(given) = given_normal(triangle, normals) {
                if given.dot(normal) < 0.0 {
                    triangle.swap(1, 2);
                }
                return None;
            }
            triangle.iter_mut().for_each(|corner| corner.normal = NONE);
            let face = Face { positions: indices, smoothing, normal };
            (smoothing != Smoothing::Flat).then_some((at, face))
        });
        needy.collect()
    };
    let needy: Vec<_> = batches.par_iter_mut().map(inspect).collect();
    let faces: Vec<&Face> = needy.iter().flatten().map(|(_, face)| face).collect();
    let mut indices = smooth(&faces, positions, normals).into_iter();
    for (batch, needy) in batches.iter_mut().zip(&needy) {
        for (&(at, _), found) in needy.iter().zip(&mut indices) {
            let corners = batch.corners[3 * at..].iter_mut();
            corners.zip(found).for_each(|(corner, normal)| corner.normal = normal);
        }
    }
}

/// The sum of a triangle's normals, if all three are there and are directions.
fn given_normal(triangle: &[Corner; 3], normals: &[[f32; 3]]) -> Option<Vec3> {
    let given = |corner: &Corner| {
        let normal = Vec3::from(*normals.get(corner.normal as usize)?);
        normal.length_squared().is_normal().then_some(normal)
    };
    triangle.iter().map(given).sum()
}

/// Adds normals for the corners of `faces`, and returns their indices.
fn smooth(faces: &[&Face], positions: &[[f32; 3]], normals: &mut Vec<[f32; 3]>) -> Vec<[u32; 3]> {
    if faces.is_empty() {
        return Vec::new();
    }
    let (starts, corners) = corners_by_position(faces, positions.len());
    let jobs = (0..positions.len()).into_par_iter().step_by(POSITIONS_A_JOB).map(|first| {
        let (mut found, mut fan) = (Found::default(), Vec::new());
        for bounds in starts[first..].windows(2).take(POSITIONS_A_JOB) {
            let around = &corners[bounds[0] as usize..bounds[1] as usize];
            fan.clear();
            fan.extend(around.iter().map(|&corner| Blade::new(corner, faces, positions)));
            fan.sort_by_key(|blade| blade.smoothing);
            fan.chunk_by(|a, b| a.smoothing == b.smoothing).for_each(|group| found.add(group));
        }
        found
    });
    let mut indices = vec![[NONE; 3]; faces.len()];
    for found in jobs.collect::<Vec<_>>() {
        for (corner, index) in found.indices {
            indices.as_flattened_mut()[corner as usize] = normals.len() as u32 + index;
        }
        normals.extend(found.normals);
    }
    indices
}

/// A counting sort: where each position's corners start, and the corners, three to a face.
fn corners_by_position(faces: &[&Face], position_count: usize) -> (Vec<u32>, Vec<u32>) {
    let all = || faces.iter().flat_map(|face| face.positions).map(|position| position as usize);
    let mut starts = vec![0; position_count + 2];
    all().for_each(|position| starts[position + 2] += 1);
    (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
    let mut corners = vec![0; 3 * faces.len()];
    for (position, corner) in all().zip(0..) {
        corners[starts[position + 1] as usize] = corner;
        starts[position + 1] += 1;
    }
    starts.pop();
    (starts, corners)
}

/// One of the corners that meet at a position.
struct Blade {
    corner: u32,
    smoothing: Smoothing,
    normal: Vec3,
    angle: f32,
}

impl Blade {
    fn new(corner: u32, faces: &[&Face], positions: &[[f32; 3]]) -> Self {
        let Face { positions: indices, smoothing, normal } = *faces[corner as usize / 3];
        let at = |step| point(positions, indices[(corner as usize + step) % 3]);
        let (next, previous) = (at(1) - at(0), at(2) - at(0));
        let cosine =
            next.dot(previous) / (next.length_squared() * previous.length_squared()).sqrt();
        let angle = libm::acosf((cosine as f32).clamp(-1.0, 1.0));
        Self { corner, smoothing, normal, angle: if angle.is_nan() { 0.0 } else { angle } }
    }
}

/// The normals that one job has made, and which of them each corner takes.
#[derive(Default)]
struct Found {
    normals: Vec<[f32; 3]>,
    indices: Vec<(u32, u32)>,
}

impl Found {
    /// Adds normals for corners that have one position and one smoothing.
    fn add(&mut self, blades: &[Blade]) {
        let mean = |takes: &dyn Fn(&Blade) -> bool| {
            let taken = blades.iter().filter(|blade| takes(blade));
            taken.map(|blade| blade.normal * blade.angle).sum::<Vec3>().normalize_or_zero()
        };
        let whole = mean(&|_| true);
        let is_smooth = blades[0].smoothing != Smoothing::Creased
            || blades.iter().all(|blade| blade.normal.dot(whole) >= HALF_CREASE);
        for blade in blades {
            let normal = if is_smooth {
                whole
            } else if blades.len() <= MOST_COMPARED {
                mean(&|other| other.normal.dot(blade.normal) >= CREASE)
            } else {
                blade.normal
            };
            if self.normals.last() != Some(&normal.into()) {
                self.normals.push(normal.into());
            }
            self.indices.push((blade.corner, self.normals.len() as u32 - 1));
        }
    }
}
