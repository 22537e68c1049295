//! A material as plain data, which DMA can move.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, UVec2, Vec2};

use crate::{AlphaMode, Encoding, Map, Material, Mesh, Space, Texture};

/// One way to shade. DrawSpan shades all of a region's pixels that share one together.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Surface {
    /// Linear RGBA.
    pub color: [f32; 4],
    pub alpha: SurfaceAlpha,
    /// The least alpha that passes the test, in levels of 255.
    pub cutoff: u16,
    pub attributes: Attributes,
    pub mixing: Mixing,
    pub textured: u8,
    pub lit: u8,
    pub in_world: u8,
    pub has_program: u8,
    /// Whether the texture is.
    pub srgb: u8,
    padding: u8,
}

/// Which of the optional attributes a surface's meshes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Attributes {
    pub colors: u8,
    pub second_uvs: u8,
    /// Triangles always have them, as they can be flat.
    pub normals: u8,
}

impl Attributes {
    pub(super) fn of(mesh: &Mesh) -> Self {
        Self {
            colors: mesh.has_colors().into(),
            second_uvs: mesh.has_second_uvs().into(),
            normals: mesh.can_be_lit().into(),
        }
    }
}

/// What alpha does, in the order that surfaces are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct SurfaceAlpha(pub u32);

impl SurfaceAlpha {
    pub const OPAQUE: Self = Self(0);
    pub const MASK: Self = Self(1);
    pub const BLEND: Self = Self(2);
}

/// How a blended surface meets what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Mixing(u8);

impl Mixing {
    pub const OVER: Self = Self(0);
    pub const ADD: Self = Self(1);
    pub const MULTIPLY: Self = Self(2);
}

impl Surface {
    pub(super) fn new(material: &Material, attributes: Attributes) -> Self {
        let (alpha, mixing, cutoff) = match material.alpha {
            AlphaMode::Opaque => (SurfaceAlpha::OPAQUE, Mixing::OVER, 0.0),
            AlphaMode::Mask { cutoff } => (SurfaceAlpha::MASK, Mixing::OVER, cutoff),
            AlphaMode::Blend => (SurfaceAlpha::BLEND, Mixing::OVER, 0.0),
            AlphaMode::Add => (SurfaceAlpha::BLEND, Mixing::ADD, 0.0),
            AlphaMode::Multiply => (SurfaceAlpha::BLEND, Mixing::MULTIPLY, 0.0),
        };
        let in_world = material.space == Space::World;
        Self {
            color: material.color,
            alpha,
            cutoff: (cutoff * 255.0).ceil().clamp(0.0, 256.0) as u16,
            attributes,
            mixing,
            textured: material.texture.is_some().into(),
            lit: (in_world && !material.unlit && attributes.normals != 0).into(),
            in_world: in_world.into(),
            has_program: material.program.is_some().into(),
            srgb: material.texture.as_deref().is_some_and(is_srgb).into(),
            padding: 0,
        }
    }
}

/// The rest of a material, which Lambert's shading never fetches.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Finish {
    pub metallic_roughness_map: MapRecord,
    pub normal_map: MapRecord,
    pub occlusion_map: MapRecord,
    pub emissive_map: MapRecord,
    pub emissive: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    /// The rows of what takes the normal map's tilt to the mesh's own right and top.
    pub tilt: [[f32; 2]; 2],
    pub occlusion_strength: f32,
    pub glassiness: f32,
    /// One over the area of [`footprint_unit`].
    pub per_unit_area: f32,
    /// Whether the occlusion map is the metallic-roughness map, so that one sample does for both.
    pub packed_occlusion: u32,
    /// For the normal, the metallic-roughness and the occlusion map: whether its texels lie exactly
    /// where those of the texture before it do, so that their addresses are known.
    pub aligned: [u8; 3],
    padding: [u8; 9],
}

impl Finish {
    pub(super) fn new(material: &Material, attributes: Attributes) -> Self {
        let record = |map: &Option<Map>| match map {
            Some(map) => MapRecord::new(map, map.second_uvs && attributes.second_uvs != 0),
            None => MapRecord::zeroed(),
        };
        let both = material.occlusion_map.as_ref().zip(material.metallic_roughness_map.as_ref());
        let packed =
            both.is_some_and(|(a, b)| Arc::ptr_eq(&a.texture, &b.texture) && lie_alike(a, b));
        let base = material.texture.clone().map(Map::from);
        let mut before = base.as_ref();
        let sampled =
            [&material.normal_map, &material.metallic_roughness_map, &material.occlusion_map];
        let aligned = sampled.map(|map| {
            let is_aligned = |map| {
                before.replace(map).is_some_and(|before| {
                    lie_alike(before, map) && before.texture.is_laid_out_as(&map.texture)
                })
            };
            map.as_ref().is_some_and(is_aligned).into()
        });
        Self {
            metallic_roughness_map: record(&material.metallic_roughness_map),
            normal_map: record(&material.normal_map),
            occlusion_map: record(&material.occlusion_map),
            emissive_map: record(&material.emissive_map),
            emissive: material.emissive,
            metallic: material.metallic,
            roughness: material.roughness,
            tilt: (unturn(&material.normal_map) * material.normal_scale)
                .transpose()
                .to_cols_array_2d(),
            occlusion_strength: material.occlusion_strength,
            glassiness: material.glassiness,
            per_unit_area: 1.0 / footprint_unit(material).element_product(),
            packed_occlusion: packed.into(),
            aligned,
            padding: [0; 9],
        }
    }

    pub fn maps(&self) -> [&MapRecord; 4] {
        [&self.metallic_roughness_map, &self.normal_map, &self.occlusion_map, &self.emissive_map]
    }
}

/// Where a [`Map`] lies. All zeroes is no map.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct MapRecord {
    /// The rows of the transform of texture coordinates.
    pub transform: [[f32; 3]; 2],
    /// The texels in a unit square of texture coordinates.
    pub texels: f32,
    pub exists: u8,
    pub second_uvs: u8,
    pub transformed: u8,
    pub srgb: u8,
}

impl MapRecord {
    pub fn new(map: &Map, second_uvs: bool) -> Self {
        let [x, y, offset] = map.transform.to_cols_array_2d();
        let area = UVec2::from(map.texture.size()).as_vec2().element_product();
        Self {
            transform: [0, 1].map(|row| [x[row], y[row], offset[row]]),
            texels: area * map.transform.matrix2.determinant().abs(),
            exists: 1,
            second_uvs: second_uvs.into(),
            transformed: (map.transform != Affine2::IDENTITY).into(),
            srgb: is_srgb(&map.texture).into(),
        }
    }
}

/// The size of the image in whose texels a pixel's footprint is measured. Other maps scale that by
/// area, which is exact if they have the same shape.
pub(super) fn footprint_unit(material: &Material) -> Vec2 {
    let maps = [&material.normal_map, &material.metallic_roughness_map, &material.emissive_map];
    let texture =
        material.texture.as_ref().or(maps.into_iter().flatten().next().map(|it| &it.texture));
    texture.map_or(Vec2::ONE, |texture| UVec2::from(texture.size()).as_vec2())
}

/// Where a map's right and top point, in terms of the right and top of the coordinates under it.
fn unturn(map: &Option<Map>) -> Mat2 {
    let inverse = map.as_ref().map_or(Mat2::IDENTITY, |map| map.transform.matrix2.inverse());
    // The top is where v falls.
    let [right, top] = [inverse.x_axis, -inverse.y_axis].map(|axis| axis.with_y(-axis.y));
    Mat2::from_cols(right.normalize_or_zero(), top.normalize_or_zero())
}

fn lie_alike(a: &Map, b: &Map) -> bool {
    (a.second_uvs, a.transform) == (b.second_uvs, b.transform)
}

fn is_srgb(texture: &Texture) -> bool {
    texture.encoding() == Encoding::Srgb
}
