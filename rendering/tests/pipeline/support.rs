//! Small scenes, and ways to draw them.

use std::sync::Arc;

use cerium_rendering::{glam::*, *};
use cerium_taskmanager::{Config, MemoryModel, TaskManager};
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

pub const ALL_OUTPUTS: Outputs = Outputs { color: true, depth: true, ids: true, normals: true };

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

pub fn renderer(workers: usize, memory: MemoryModel, options: RendererOptions) -> Renderer {
    Renderer::new(TaskManager::new(Config { workers, memory }).unwrap(), options).unwrap()
}

pub fn plain_renderer() -> Renderer {
    renderer(1, MemoryModel::Direct, RendererOptions::default())
}

pub fn draw_with(
    renderer: &mut Renderer,
    list: &DrawList,
    [width, height]: [u32; 2],
) -> Frame<'static> {
    let mut frame = Frame::with_outputs(width, height, ALL_OUTPUTS).unwrap();
    renderer.draw(list, &mut frame).unwrap();
    frame
}

pub fn draw(list: &DrawList, size: [u32; 2]) -> Frame<'static> {
    draw_with(&mut plain_renderer(), list, size)
}

pub fn colors<'a>(frame: &'a Frame) -> &'a [[u8; 4]] {
    frame.pixels().as_chunks().0
}

pub fn color_at(frame: &Frame, x: u32, y: u32) -> [u8; 4] {
    colors(frame)[(y * frame.width() + x) as usize]
}

#[track_caller]
pub fn assert_near(found: [u8; 4], expected: [f32; 3], tolerance: f32) {
    let close =
        (0..3).all(|channel| (f32::from(found[channel]) - expected[channel]).abs() <= tolerance);
    assert!(close, "found {found:?}, expected {expected:?}");
}

/// FNV-1a over every image of the frame.
pub fn hash(frame: &Frame) -> u64 {
    let layers: [&[u8]; 4] = [
        frame.pixels(),
        bytemuck::cast_slice(frame.depth()),
        bytemuck::cast_slice(frame.ids()),
        bytemuck::cast_slice(frame.normals()),
    ];
    let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    layers.into_iter().flatten().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// Sees x to the right and y up, one unit a pixel, with the origin at the bottom left corner.
pub fn pixel_camera([width, height]: [u32; 2]) -> Camera {
    let centre = Vec3::new(width as f32, height as f32, 0.0) / 2.0;
    let projection = Projection::Orthographic { half_height: centre.y, near: 0.0, far: 128.0 };
    Camera { pose: Affine3A::from_translation(centre), projection }
}

/// At the origin, looking down -Z with a field of view of 90°.
pub fn wide_camera(near: f32, far: f32) -> Camera {
    let projection = Projection::Perspective { y_fov: std::f32::consts::FRAC_PI_2, near, far };
    Camera { pose: Affine3A::IDENTITY, projection }
}

pub fn soup(triangles: &[[[f32; 3]; 3]]) -> Geometry {
    Geometry {
        positions: triangles.as_flattened().to_vec(),
        triangles: (0..triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect(),
        ..Geometry::default()
    }
}

/// A rectangle that faces +Z, with the whole texture on it.
pub fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2], z: f32) -> Geometry {
    Geometry {
        positions: vec![[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]],
        uvs: Some(vec![[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]),
        triangles: vec![[0, 1, 2], [0, 2, 3]],
        ..Geometry::default()
    }
}

pub fn flat(color: [f32; 4]) -> Material {
    Material { color, unlit: true, two_sided: true, ..Material::default() }
}

pub fn textured(size: [u32; 2], texels: &[[u8; 4]], sampler: Sampler) -> Material {
    let texture = Texture::new(size[0], size[1], texels.as_flattened(), Encoding::Srgb, sampler);
    Material { texture: Some(Arc::new(texture.unwrap())), ..flat([1.0; 4]) }
}

/// Adds an object whose id is its place in the list, from 1.
pub fn add(
    list: &mut DrawList,
    geometry: Geometry,
    material: Material,
    place: impl FnOnce(PartId) -> Object,
) {
    let part = Arc::make_mut(&mut list.parts)
        .add(Arc::new(Mesh::new(geometry).unwrap()), Arc::new(material));
    let id = list.objects().count() as u32 + 1;
    list.push(place(part).with_id(id));
}

pub fn in_place(part: PartId) -> Object {
    Object::new(part, Affine3A::IDENTITY)
}

pub fn list_of(camera: Camera, things: impl IntoIterator<Item = (Geometry, Material)>) -> DrawList {
    let mut list = DrawList::new(camera, Arc::default());
    things
        .into_iter()
        .for_each(|(geometry, material)| add(&mut list, geometry, material, in_place));
    list
}

/// A small generator whose numbers are the same everywhere and for ever, as pinned hashes need.
pub struct Random(pub u64);

impl Random {
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        low + (high - low) * ((self.0 >> 40) as f32 / (1 << 24) as f32)
    }

    pub fn vector(&mut self, reach: f32) -> Vec3 {
        [(); 3].map(|()| self.between(-reach, reach)).into()
    }

    pub fn texels(&mut self, [width, height]: [u32; 2]) -> Vec<[u8; 4]> {
        (0..width * height).map(|_| [(); 4].map(|()| self.between(0.0, 256.0) as u8)).collect()
    }
}

/// The sRGB level of linear light, by the standard's own formula.
pub fn srgb(linear: f32) -> f32 {
    let linear = linear.clamp(0.0, 1.0);
    255.0
        * if linear <= 0.003_130_8 {
            12.92 * linear
        } else {
            1.055 * linear.powf(1.0 / 2.4) - 0.055
        }
}

/// PBR shading in an even light from all around.
pub fn pbr_in(light: f32) -> Look {
    let environment = Environment::from_panorama(1, 1, &[[0.25; 3]]).unwrap().scaled(4.0 * light);
    Look { shading: Shading::Pbr, environment, ..Look::default() }
}
