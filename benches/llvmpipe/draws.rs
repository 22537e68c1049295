//! A view's draws, which are worked out before the clock starts.
//!
//! Objects outside the frustum are dropped, and the rest get their final matrices.
//! Solid objects become one instanced draw for each part, nearest first so that the depth test
//! spares the most shading, with the alpha-tested ones last. Blended objects follow from far to
//! near, and share a draw only with their neighbours in that order.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use cerium::glam::{BVec3, Mat3, Mat4, Vec3, Vec4, Vec4Swizzles, camera};
use cerium::prelude::{Camera, DrawList, Projection};
use cerium::rendering::{AlphaMode, Bounds, Material, PartId, Parts};

/// Puts the picture's top row first in memory, as Cerium does. The two then also agree on which
/// triangle owns a pixel whose centre is exactly on a level edge.
const UPSIDE_DOWN: Mat4 = Mat4::from_diagonal(Vec4::new(1.0, -1.0, 1.0, 1.0));

/// One object in one view, as the vertex shader reads it. Matrices are by column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub to_clip: [[f32; 4]; 4],
    pub for_normals: [[f32; 3]; 3],
    /// By row, which takes one attribute less.
    pub to_world: [[f32; 4]; 3],
}

/// A run of instances of one part.
pub struct Draw {
    pub part: PartId,
    /// Whether its transform reverses the winding of its triangles.
    pub mirrored: bool,
    pub first_instance: u32,
    pub instance_count: i32,
}

/// The instances of many draws, in one buffer.
#[derive(Default)]
pub struct Instances(Vec<Instance>);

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

impl Instances {
    /// Adds the objects that a camera sees, of those whose material is `wanted`.
    pub fn draws(
        &mut self,
        list: &DrawList,
        camera: Camera,
        aspect_ratio: f32,
        wanted: fn(&Material) -> bool,
    ) -> Vec<Draw> {
        let mut sightings = sightings(list, camera, aspect_ratio);
        sightings.retain(|sighting| wanted(list.parts.material(sighting.part)));
        let draw = |run: &[Sighting]| {
            let ((part, mirrored), first_instance) = (run[0].batch(), self.0.len() as u32);
            self.0.extend(run.iter().map(|sighting| sighting.instance));
            Draw { part, mirrored, first_instance, instance_count: run.len() as i32 }
        };
        let sightings = in_drawing_order(sightings, &list.parts);
        sightings.chunk_by(|a, b| a.batch() == b.batch()).map(draw).collect()
    }

    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }
}

fn sightings(list: &DrawList, camera: Camera, aspect_ratio: f32) -> Vec<Sighting> {
    let Camera { pose, projection } = camera;
    let (eye, forward) = (Vec3::from(pose.translation), -Vec3::from(pose.z_axis).normalize());
    let world_to_clip = UPSIDE_DOWN
        * view_to_clip(projection, aspect_ratio)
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
                to_world: [0, 1, 2].map(|row| Mat4::from(world).row(row).to_array()),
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
