//! What generated scenes are made of. Every shape has normals and texture coordinates.

use std::f32::consts::TAU;

use cerium::glam::{Affine3A, IVec3, Mat3, Quat, Vec2, Vec3, vec2, vec3};
use cerium::rendering::Geometry;
use fastrand::Rng;
use image::{Rgba, RgbaImage};

/// A grid of quads over the unit square, each two triangles, bent into shape by `point`.
///
/// Its front is the side from which x runs right and y runs up.
pub fn surface([across, up]: [u32; 2], point: impl Fn(Vec2) -> Vec3) -> Geometry {
    let uv = |x, y| vec2(x as f32 / across as f32, y as f32 / up as f32);
    let uvs: Vec<Vec2> = (0..=up).flat_map(|y| (0..=across).map(move |x| uv(x, y))).collect();
    let positions: Vec<Vec3> = uvs.iter().map(|&uv| point(uv)).collect();
    let quad = |low: u32, high: u32| [[low, low + 1, high + 1], [low, high + 1, high]];
    let row = |y| (y * (across + 1)..).take(across as usize);
    let triangles: Vec<[u32; 3]> =
        (0..up).flat_map(row).flat_map(|low| quad(low, low + across + 1)).collect();

    let mut normals = vec![Vec3::ZERO; positions.len()];
    for triangle in &triangles {
        let [a, b, c] = triangle.map(|corner| positions[corner as usize]);
        let normal = (b - a).cross(c - a);
        triangle.iter().for_each(|&corner| normals[corner as usize] += normal);
    }
    Geometry {
        positions: positions.into_iter().map(Into::into).collect(),
        normals: Some(normals.iter().map(|normal| normal.normalize_or(Vec3::Y).into()).collect()),
        uvs: Some(uvs.into_iter().map(Into::into).collect()),
        colors: None,
        triangles,
        ..Geometry::default()
    }
}

/// The point at this many turns round the Y axis, at this distance from it and height.
pub fn around(turns: f32, radius: f32, height: f32) -> Vec3 {
    let Vec2 { x: cosine, y: sine } = Vec2::from_angle(turns * TAU);
    vec3(radius * sine, height, radius * cosine)
}

/// A square of side 1 that faces +Z.
pub fn card() -> Geometry {
    surface([1, 1], |uv| (uv - 0.5).extend(0.0))
}

/// A square around the origin that faces up.
pub fn ground(side: f32) -> Geometry {
    surface([1, 1], |uv| vec3(uv.x - 0.5, 0.0, 0.5 - uv.y) * side)
}

/// A box of 12 triangles.
pub fn block(centre: Vec3, size: Vec3) -> Geometry {
    let sides = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
    merge(sides.map(|outward| {
        let turn = Quat::from_rotation_arc(Vec3::Z, outward);
        surface([1, 1], |uv| centre + size * (turn * (uv - 0.5).extend(0.5)))
    }))
}

/// An open tube, whose triangles each run its whole length.
pub fn rod(from: Vec3, to: Vec3, radius: f32, sides: u32) -> Geometry {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    surface([sides, 1], |uv| from.lerp(to, uv.y) + turn * around(uv.x, radius, 0.0))
}

/// `shape` after a transform that does not mirror it.
pub fn moved(mut shape: Geometry, transform: Affine3A) -> Geometry {
    let for_normals = Mat3::from(transform.matrix3).inverse().transpose();
    for position in &mut shape.positions {
        *position = transform.transform_point3((*position).into()).into();
    }
    for normal in shape.normals.iter_mut().flatten() {
        *normal = (for_normals * Vec3::from(*normal)).normalize().into();
    }
    shape
}

/// Many shapes as one.
pub fn merge(shapes: impl IntoIterator<Item = Geometry>) -> Geometry {
    let mut whole = Geometry::default();
    for shape in shapes {
        let first = whole.positions.len() as u32;
        whole.triangles.extend(shape.triangles.iter().map(|corners| corners.map(|at| first + at)));
        whole.positions.extend(shape.positions);
        whole.normals.get_or_insert_default().extend(shape.normals.into_iter().flatten());
        whole.uvs.get_or_insert_default().extend(shape.uvs.into_iter().flatten());
    }
    whole
}

/// A square image, from stored RGBA values of 0 to 1 over the unit square.
pub fn image(side: u32, color: impl Fn(Vec2) -> (Vec3, f32)) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let (color, alpha) = color((vec2(x as f32, y as f32) + 0.5) / side as f32);
        Rgba(color.extend(alpha).to_array().map(|value| (value * 255.0).round() as u8))
    })
}

/// A point in the cube from -1 to 1.
pub fn scatter(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Smooth noise from 0 to 1, with about one bump to a unit.
pub fn noise(point: Vec3) -> f32 {
    let (cell, within) = (point.floor().as_ivec3(), point - point.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let corners = (0..8).map(|bits| IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
    let share = |corner: IVec3| {
        let [x, y, z] = (cell + corner).to_array().map(|coordinate| u64::from(coordinate as u16));
        let weight = (1.0 - corner.as_vec3() - blend).abs().element_product();
        weight * Rng::with_seed(x << 32 | y << 16 | z).f32()
    };
    corners.map(share).sum()
}
