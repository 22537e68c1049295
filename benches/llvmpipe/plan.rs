//! All that is worked out for llvmpipe before the clock starts.
//!
//! For each view, objects outside the frustum are dropped, and the rest get their final matrices.
//! Solid objects become one instanced draw for each part, nearest first so that the depth test
//! spares the most shading, with the alpha-tested ones last. Blended objects follow from far to
//! near, and share a draw only with their neighbours in that order.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cerium::glam::{BVec3, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles, camera};
use cerium::prelude::{Camera, DrawList, Light, Projection};
use cerium::rendering::{AlphaMode, Bounds, LightKind, PartId, Parts};

use crate::common::options::Size;

/// Puts the picture's top row first in memory, as Cerium does. The two then also agree on which
/// triangle owns a pixel whose centre is exactly on a level edge.
const UPSIDE_DOWN: Mat4 = Mat4::from_diagonal(Vec4::new(1.0, -1.0, 1.0, 1.0));

/// One object in one view, as the vertex shader reads it. Matrices are by column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub to_clip: [[f32; 4]; 4],
    pub for_normals: [[f32; 3]; 3],
    pub to_world: [[f32; 3]; 4],
}

/// A run of instances of one part.
pub struct Draw {
    pub part: PartId,
    /// Whether its transform reverses the winding of its triangles.
    pub mirrored: bool,
    pub first_instance: u32,
    pub instance_count: i32,
}

pub struct View {
    pub draws: Vec<Draw>,
    /// Against the direction that each light shines in. The default lights follow the camera.
    pub towards_lights: Vec<f32>,
}

pub struct Plan {
    pub parts: Arc<Parts>,
    pub lights: Vec<Light>,
    pub ambient: f32,
    pub background: [u8; 4],
    /// Those of every view.
    pub instances: Vec<Instance>,
    pub views: Vec<View>,
}

/// An object in view.
struct Sighting {
    part: PartId,
    mirrored: bool,
    /// Of its centre, along the camera's axis.
    distance: f32,
    instance: Instance,
}

impl Sighting {
    /// Sightings that agree in this can share a draw.
    fn batch(&self) -> (PartId, bool) {
        (self.part, self.mirrored)
    }
}

impl Plan {
    /// Plans views of one scene. There must be at least one.
    pub fn new(lists: &[DrawList], size: Size) -> Self {
        let mut instances = Vec::new();
        let view = |list: &DrawList| {
            let sightings = in_drawing_order(sightings(list, size), &list.parts);
            let draw = |run: &[Sighting]| {
                let ((part, mirrored), first_instance) = (run[0].batch(), instances.len() as u32);
                instances.extend(run.iter().map(|sighting| sighting.instance));
                Draw { part, mirrored, first_instance, instance_count: run.len() as i32 }
            };
            let draws = sightings.chunk_by(|a, b| a.batch() == b.batch()).map(draw).collect();
            View { draws, towards_lights: list.lights.iter().flat_map(towards).collect() }
        };
        let views = lists.iter().map(view).collect();
        let DrawList { parts, lights, look, .. } = lists[0].clone();
        let (ambient, background) = (look.ambient, look.background);
        Self { parts, lights, ambient, background, instances, views }
    }
}

fn sightings(list: &DrawList, size: Size) -> Vec<Sighting> {
    let Camera { pose, projection } = list.camera;
    let (eye, forward) = (Vec3::from(pose.translation), -Vec3::from(pose.z_axis).normalize());
    let world_to_clip = UPSIDE_DOWN
        * view_to_clip(projection, size.0 as f32 / size.1 as f32)
        * camera::rh::view::look_to_mat4(eye, forward, pose.y_axis.normalize().into());
    let sightings = list.objects().filter_map(|object| {
        let (part, world) = (object.part(), object.transform());
        let (bounds, to_clip) = (list.parts.mesh(part).bounds(), world_to_clip * world);
        is_in_frustum(bounds, to_clip).then(|| Sighting {
            part,
            mirrored: world.matrix3.determinant() < 0.0,
            distance: forward.dot(world.transform_point3(bounds.min.midpoint(bounds.max)) - eye),
            instance: Instance {
                to_clip: to_clip.to_cols_array_2d(),
                for_normals: for_normals(world.matrix3.into()).to_cols_array_2d(),
                to_world: world.to_cols_array_2d(),
            },
        })
    });
    sightings.collect()
}

fn in_drawing_order(sightings: Vec<Sighting>, parts: &Parts) -> Vec<Sighting> {
    let alpha = |sighting: &Sighting| parts.material(sighting.part).alpha;
    let (mut blended, mut solid): (Vec<_>, Vec<_>) =
        sightings.into_iter().partition(|sighting| alpha(sighting) == AlphaMode::Blend);
    blended.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    solid.sort_by(|a, b| a.distance.total_cmp(&b.distance));

    // A batch goes where its nearest member is. The sort is stable, so members stay in order.
    let mut nearest = HashMap::new();
    for (rank, sighting) in solid.iter().enumerate() {
        nearest.entry(sighting.batch()).or_insert(rank);
    }
    solid.sort_by_key(|it| (alpha(it) != AlphaMode::Opaque, nearest[&it.batch()]));
    solid.extend(blended);
    solid
}

fn is_in_frustum(Bounds { min, max }: Bounds, to_clip: Mat4) -> bool {
    let corners: [Vec4; 8] = std::array::from_fn(|bits| {
        let high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        to_clip * Vec3::select(high, max, min).extend(1.0)
    });
    let all_beyond = |sign: f32| {
        let beyond = |corner: &Vec4| (sign * corner.xyz()).cmpgt(corner.www());
        corners.iter().fold(BVec3::TRUE, |all, corner| all & beyond(corner)).any()
    };
    !all_beyond(1.0) && !all_beyond(-1.0)
}

/// The inverse transpose but for a positive factor, which a flattened object has too.
fn for_normals(matrix: Mat3) -> Mat3 {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix;
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

fn view_to_clip(projection: Projection, aspect_ratio: f32) -> Mat4 {
    use camera::rh::proj::opengl;
    match projection {
        Projection::Pinhole { .. } => unreachable!("model files have no such camera"),
        Projection::Perspective { y_fov, near, far } if far.is_finite() => {
            opengl::perspective(y_fov, aspect_ratio, near, far)
        }
        Projection::Perspective { y_fov, near, .. } => {
            // Any far plane will do, since its two terms are replaced by their limits.
            let mut matrix = opengl::perspective(y_fov, aspect_ratio, near, 2.0 * near);
            (matrix.z_axis.z, matrix.w_axis.z) = (-1.0, -2.0 * near);
            matrix
        }
        Projection::Orthographic { half_height: top, near, far } => {
            let right = top * aspect_ratio;
            opengl::orthographic(-right, right, -top, top, near, far)
        }
    }
}

fn towards(light: &Light) -> [f32; 3] {
    match light.kind {
        LightKind::Directional { direction } | LightKind::Spot { direction, .. } => {
            (-direction).normalize_or_zero().into()
        }
        LightKind::Point { .. } => [0.0; 3],
    }
}
