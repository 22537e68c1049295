//! Where a material's textures lie on one primitive.
//!
//! In glTF each texture picks any set of coordinates, and has its own transform. A mesh has two
//! sets, and its base colour reads the first as it is. So each set that is kept has the transform
//! of its first texture baked in, and later textures give theirs relative to that.

use cerium_rendering::Encoding;
use cerium_rendering::glam::{Affine2, Vec2};

use super::schema::{Material, TextureInfo};
use super::textures::Use;
use super::warnings::{Omission, Omissions};
use crate::formats::LoadOptions;

/// One of a primitive's `TEXCOORD` attributes, under a transform.
#[derive(Clone, Copy, PartialEq)]
pub struct UvSet {
    pub index: u32,
    transform: Affine2,
}

impl UvSet {
    fn of(texture: &TextureInfo) -> Self {
        let transform = &texture.extensions.transform;
        let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
        // The angle is anticlockwise in the image, where v points down.
        let (angle, offset) = (-transform.rotation, transform.offset.into());
        Self {
            index: transform.tex_coord.unwrap_or(texture.tex_coord),
            transform: Affine2::from_scale_angle_translation(scale, angle, offset),
        }
    }

    pub fn bake(self, mut uvs: Vec<[f32; 2]>) -> Vec<[f32; 2]> {
        if self.transform != Affine2::IDENTITY {
            uvs.iter_mut()
                .for_each(|uv| *uv = self.transform.transform_point2((*uv).into()).into());
        }
        uvs
    }

    /// The transform from these coordinates, baked, to `other`, if there is one.
    fn leading_to(self, other: Self) -> Option<Affine2> {
        if self == other {
            return Some(Affine2::IDENTITY);
        }
        let relative = other.transform * self.transform.inverse();
        (self.index == other.index && relative.is_finite()).then_some(relative)
    }
}

/// A texture in its place on a mesh.
#[derive(Clone, Copy)]
pub struct Placement {
    pub texture: Use,
    pub second_uvs: bool,
    pub transform: Affine2,
}

#[derive(Default)]
pub struct Mapping {
    /// The mesh's first and second coordinates.
    pub sets: [Option<UvSet>; 2],
    /// Base colour, normals, metal and roughness, emission, and occlusion.
    pub placements: [Option<Placement>; 5],
}

impl Mapping {
    pub fn new(
        material: &Material,
        has_set: impl Fn(u32) -> bool,
        options: LoadOptions,
        omissions: &mut Omissions,
    ) -> Self {
        let pbr = options.pbr_maps && material.extensions.unlit.is_none();
        let is_core = material.extensions.specular_glossiness.is_none();
        let glows = material.emissive_factor != [0.0; 3];
        let metal = &material.pbr_metallic_roughness.metallic_roughness_texture;
        let textures = [
            (material.base_color().1, Encoding::Srgb),
            (material.normal_texture.as_ref().filter(|_| pbr), Encoding::Linear),
            (metal.as_ref().filter(|_| pbr && is_core), Encoding::Linear),
            (material.emissive_texture.as_ref().filter(|_| pbr && glows), Encoding::Srgb),
            (material.occlusion_texture.as_ref().filter(|_| pbr), Encoding::Linear),
        ];
        let mut sets = [None; 2];
        let placements = textures.map(|(texture, encoding)| {
            let (texture, wanted) = ((texture?.index, encoding), UvSet::of(texture?));
            if !has_set(wanted.index) {
                omissions.add(Omission::NoUvs);
                return None;
            }
            let placement = sets.iter_mut().zip([false, true]).find_map(|(set, second_uvs)| {
                let transform = set.get_or_insert(wanted).leading_to(wanted)?;
                Some(Placement { texture, second_uvs, transform })
            });
            if placement.is_none() {
                omissions.add(Omission::ThirdUvSet);
            }
            placement
        });
        Self { sets, placements }
    }
}
