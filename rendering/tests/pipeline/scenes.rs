//! Generated scenes that between them use everything the pipeline does.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};

use crate::support::*;

/// A bumpy unit ball with `2 * side * side` triangles and every attribute.
pub fn ball(side: u32, colored: bool, random: &mut Random) -> Geometry {
    let grid =
        (0..=side).flat_map(|y| (0..=side).map(move |x| [x, y].map(|i| i as f32 / side as f32)));
    let direction =
        |[u, v]: [f32; 2]| Quat::from_euler(EulerRot::YXZ, u * 6.25, v * 3.125, 0.0) * Vec3::Y;
    let cells = (0..side).flat_map(|y| (0..side).map(move |x| y * (side + 1) + x));
    Geometry {
        positions: grid
            .clone()
            .map(|uv| (direction(uv) * random.between(0.98, 1.0)).into())
            .collect(),
        normals: Some(grid.clone().map(|uv| direction(uv).into()).collect()),
        colors: colored.then(|| grid.clone().map(|[u, v]| [u, v, 1.0 - u, 0.4 + v]).collect()),
        second_uvs: colored.then(|| grid.clone().collect()),
        uvs: Some(grid.map(|[u, v]| [3.0 * u - 1.0, 2.0 * v]).collect()),
        triangles: cells
            .flat_map(|i| [[i, i + side + 1, i + 1], [i + 1, i + side + 1, i + side + 2]])
            .collect(),
        ..Geometry::default()
    }
}

fn materials(random: &mut Random) -> Vec<Material> {
    let mut texture = |size, magnify, mipmap, wrap| {
        let sampler = Sampler { magnify, mipmap, wrap, ..Sampler::default() };
        Material { unlit: false, two_sided: false, ..textured(size, &random.texels(size), sampler) }
    };
    let trilinear = texture([64, 64], Filter::Linear, Mipmap::Linear, [Wrap::Repeat; 2]);
    let odd = texture([37, 11], Filter::Nearest, Mipmap::Nearest, [Wrap::Mirror, Wrap::Clamp]);
    let data = Texture::new(
        16,
        16,
        random.texels([16; 2]).as_flattened(),
        Encoding::Linear,
        Sampler::default(),
    );
    let data = Map::from(Arc::new(data.unwrap()));
    let turned = Map { second_uvs: true, transform: Affine2::from_angle(0.5), ..data.clone() };
    vec![
        Material {
            metallic: 1.0,
            metallic_roughness_map: Some(data.clone()),
            normal_map: Some(data),
            occlusion_map: Some(turned),
            emissive: [0.2, 0.1, 0.0],
            emissive_map: odd.texture.clone().map(Map::from),
            ..trilinear.clone()
        },
        Material { color: [0.9, 0.4, 0.2, 1.0], roughness: 0.3, ..Material::default() },
        Material { unlit: true, ..odd.clone() },
        Material { alpha: AlphaMode::Mask { cutoff: 0.45 }, two_sided: true, ..odd },
        Material { alpha: AlphaMode::Blend, two_sided: true, glassiness: 0.5, ..trilinear },
    ]
}

/// Balls of every material, size and handedness, some faded, over a floor that needs clipping.
pub fn medley(seed: u64, projection: Projection, local_lights: bool) -> DrawList {
    let mut random = Random(seed);
    let camera = Camera { pose: Affine3A::from_rotation_x(-0.2), projection };
    let mut list = DrawList {
        look: Look { background: [32, 48, 64, 255], ..Look::default() },
        lights: Light::default_rig(&camera, Shading::Lambert),
        ..list_of(camera, [])
    };
    if local_lights {
        let (position, range) = (Vec3::new(1.0, 1.0, -4.0), 9.0);
        let spot = LightKind::Spot {
            position,
            direction: Vec3::NEG_Y,
            range,
            inner_angle: 0.4,
            outer_angle: 0.9,
        };
        list.lights.push(Light { shadows: true, color: Vec3::new(3.0, 1.0, 0.0), kind: spot });
        list.lights.push(Light {
            shadows: true,
            color: Vec3::Z * 4.0,
            kind: LightKind::Point { position: -position.zyx(), range },
        });
    }
    let materials = materials(&mut random);
    let floor = Affine3A::from_translation(Vec3::NEG_Y * 3.0) * Affine3A::from_rotation_x(-1.57);
    add(&mut list, rectangle([-60.0; 2], [60.0; 2], 0.0), materials[0].clone(), |part| {
        Object::new(part, floor)
    });

    let meshes = [(5, false), (12, true), (60, false)]
        .map(|(side, colored)| Arc::new(Mesh::new(ball(side, colored, &mut random)).unwrap()));
    let materials: Vec<_> = materials.into_iter().map(Arc::new).collect();
    for index in 0..45 {
        let part = Arc::make_mut(&mut list.parts)
            .add(meshes[index % 3].clone(), materials[index % 5].clone());
        let place = random.vector(1.0) * Vec3::new(9.0, 3.0, 6.0) - Vec3::new(0.0, 1.0, 6.5);
        let scale = random.vector(1.0).signum() * (random.vector(0.8).abs() + 0.4);
        let transform = Affine3A::from_scale_rotation_translation(
            scale,
            Quat::from_scaled_axis(random.vector(2.0)),
            place,
        );
        let opacity = if index % 7 == 0 { 0.6 } else { 1.0 };
        list.push(Object::new(part, transform).with_id(index as u32 + 2).with_opacity(opacity));
    }
    list
}

pub const PERSPECTIVE: Projection = Projection::Perspective { y_fov: 1.0, near: 0.5, far: 40.0 };
pub const ORTHOGRAPHIC: Projection =
    Projection::Orthographic { half_height: 4.0, near: 1.0, far: 20.0 };
