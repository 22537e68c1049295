//! glTF's materials, in the renderer's terms.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use cerium_rendering::glam::{FloatExt, Vec3};
use cerium_rendering::{AlphaMode, Map, Material};

use super::container::Container;
use super::mapping::Placement;
use super::primitive::Primitive;
use super::{schema, textures};
use crate::formats::LoadOptions;

/// What a surface that is not metal reflects, seen head on.
const DIELECTRIC_SPECULAR: f32 = 0.04;
/// The alpha of glass that is white, smooth and wholly clear: enough to show where it is.
const CLEAR_GLASS: f32 = 0.08;

/// The material of each primitive. Primitives that look alike share one.
pub fn build(
    file: &Container,
    primitives: &[&Primitive],
    options: LoadOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<Arc<Material>>> {
    let placements = primitives.iter().flat_map(|primitive| primitive.mapping.placements);
    let used: Vec<_> = placements.flatten().map(|placement| placement.texture).collect();
    let textures = textures::build(file, &used, options, warnings)?;
    let map = |placement: Option<Placement>| {
        let Placement { texture, second_uvs, transform } = placement?;
        Some(Map { texture: Arc::clone(textures.get(&texture)?), second_uvs, transform })
    };
    let mut known = HashMap::new();
    let material_of = |primitive: &&Primitive| {
        let (index, placements) = (primitive.material(), primitive.mapping.placements);
        let key = (index, placements.map(|it| it.is_some()));
        Arc::clone(known.entry(key).or_insert_with(|| {
            let default = schema::Material::default();
            let source = index.map_or(&default, |index| &file.document.materials.0[index]);
            Arc::new(material(source, placements.map(map)))
        }))
    };
    Ok(primitives.iter().map(material_of).collect())
}

fn material(source: &schema::Material, maps: [Option<Map>; 5]) -> Material {
    let [base, normal_map, metallic_roughness_map, emissive_map, occlusion_map] = maps;
    let (core, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let factor = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    // These factors are meant to be multiplied down by their maps. Alone they would turn the whole
    // surface into metal, or into a lamp.
    let lost_metal = core.metallic_roughness_texture.is_some() && metallic_roughness_map.is_none();
    let lost_glow = source.emissive_texture.is_some() && emissive_map.is_none();
    let glow = if lost_glow { 0.0 } else { extensions.emission.emissive_strength.unwrap_or(1.0) };
    let mut material = Material {
        color: source.base_color().0,
        texture: base.map(|base| base.texture),
        alpha: match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => {
                AlphaMode::Mask { cutoff: source.alpha_cutoff.unwrap_or(0.5) }
            }
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        two_sided: source.double_sided,
        unlit: extensions.unlit.is_some(),
        metallic: if lost_metal { 0.0 } else { factor(core.metallic_factor) },
        roughness: factor(core.roughness_factor),
        metallic_roughness_map,
        normal_map,
        normal_scale: source.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0),
        occlusion_map,
        occlusion_strength: factor(source.occlusion_texture.as_ref().and_then(|map| map.strength)),
        emissive: source.emissive_factor.map(|channel| (channel * glow).clamp(0.0, f32::MAX)),
        emissive_map,
        ..Material::default()
    };
    if let Some(extension) = &extensions.specular_glossiness {
        convert_specular_glossiness(&mut material, extension);
    }
    approximate_transmission(&mut material, &extensions.transmission);
    material
}

/// Reads a specular colour above a dielectric's as metal of that colour. A map of it is not read,
/// and beside one the factors say little, so the surface is then half-glossy paint.
fn convert_specular_glossiness(material: &mut Material, source: &schema::SpecularGlossiness) {
    let glossiness = source.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    if source.specular_glossiness_texture.is_some() {
        (material.metallic, material.roughness) = (0.0, 1.0 - glossiness / 2.0);
        return;
    }
    let specular = source.specular_factor.map_or(Vec3::ONE, Vec3::from);
    let diffuse = Vec3::from_slice(&material.color);
    let shine = (specular.max_element() - DIELECTRIC_SPECULAR).max(0.0);
    material.metallic = shine / (shine + diffuse.max_element()).max(f32::MIN_POSITIVE);
    material.roughness = 1.0 - glossiness;
    if material.texture.is_none() {
        diffuse.lerp(specular, material.metallic).write_to_slice(&mut material.color);
    }
}

/// Blends what should refract. The darker, the more coloured or the rougher glass is, the more it
/// hides. Where a map says which parts are clear, all are taken to be half clear.
fn approximate_transmission(material: &mut Material, source: &schema::Transmission) {
    let coverage = if source.transmission_texture.is_some() { 0.5 } else { 1.0 };
    let metallic = if material.metallic_roughness_map.is_some() { 0.0 } else { material.metallic };
    let transmission = source.transmission_factor.clamp(0.0, 1.0) * coverage * (1.0 - metallic);
    if transmission > 0.0 && !material.unlit {
        let tint = Vec3::from_slice(&material.color).element_sum() / 3.0;
        let passed = (1.0 - CLEAR_GLASS) * tint.lerp(1.0, 0.4) * (1.0 - material.roughness / 2.0);
        let alpha = if material.alpha == AlphaMode::Opaque { 1.0 } else { material.color[3] };
        material.color[3] = alpha * (1.0 - transmission * passed);
        material.glassiness = alpha;
        material.alpha = AlphaMode::Blend;
    }
}
