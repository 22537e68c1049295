//! Cerium's XML, as `docs/xml.md` describes it.
//!
//! The file gives every vertex in the whole scene's coordinates, with Z up. A surface becomes a
//! node whose origin is its pivot, with Y up, so that turning the node turns it about the pivot.

mod parse;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cerium_rendering::glam::{Affine3A, Vec3};
use cerium_rendering::{Encoding, Geometry, Material, Mesh, Sampler, Texture, Wrap};

use super::hierarchy::{self, Visit};
use super::textures::{self, Source};
use super::{LoadOptions, Model, decode_base64, limits, try_map};
use crate::model::Original;
use crate::model::{Content, Shape};
use parse::Surface;

/// What a surface's numbers describe.
struct Body {
    pivot: Vec3,
    /// About the pivot. A surface without vertices only groups its children.
    mesh: Option<Arc<Mesh>>,
}

pub(super) fn load(bytes: &[u8], options: LoadOptions) -> Result<Model> {
    let surfaces = parse::surfaces(bytes)?;
    limits::OBJECTS.check([surfaces.len() as u64])?;
    let visits = order(&surfaces)?;
    let (bodies, textures) = rayon::join(
        || try_map(&surfaces, |surface| body(surface).with_context(|| surface.label())),
        || surface_textures(&surfaces, options),
    );
    let (bodies, textures) = (bodies?, textures?);

    let original = |&Visit { node, parent }: &Visit| {
        let Body { pivot, mesh } = &bodies[node];
        let origin = parent.map_or(Vec3::ZERO, |parent| bodies[visits[parent].node].pivot);
        let texture = textures[node].clone();
        let material = Arc::new(Material { texture, two_sided: true, ..Material::default() });
        let shape = mesh.clone().map(|mesh| Shape::from([(mesh, material)]));
        Original {
            name: Some(surfaces[node].name.clone()),
            parent,
            transform: Affine3A::from_translation(*pivot - origin),
            content: Content { shape, ..Content::default() },
            rest: None,
        }
    };
    let unmapped = surfaces.iter().filter(|surface| surface.has_image() && !surface.has_uvs());
    let warnings = unmapped.take(1).map(|surface| {
        format!("{} has an image but no <texture> coordinates, and is drawn plain", surface.label())
    });
    Ok(Model {
        originals: visits.iter().map(original).collect(),
        warnings: warnings.collect(),
        ..Model::default()
    })
}

impl Surface {
    fn label(&self) -> String {
        format!("surface {:?}", self.name)
    }

    fn has_image(&self) -> bool {
        !self.image.trim().is_empty()
    }

    fn has_uvs(&self) -> bool {
        !self.texture.trim().is_empty()
    }
}

fn order(surfaces: &[Surface]) -> Result<Vec<Visit>> {
    let mut by_name = HashMap::new();
    for (index, Surface { name, .. }) in surfaces.iter().enumerate() {
        ensure!(by_name.insert(name, index).is_none(), "two surfaces are named {name:?}");
    }
    let mut roots = Vec::new();
    let mut children = vec![Vec::new(); surfaces.len()];
    for (index, surface) in surfaces.iter().enumerate() {
        match &surface.parent {
            None => roots.push(index),
            Some(name) => match by_name.get(name) {
                Some(&parent) => children[parent].push(index),
                None => bail!("{}: its parent {name:?} is not in the file", surface.label()),
            },
        }
    }
    let visits = hierarchy::depth_first(&roots, &children)?;
    let mut reached = vec![false; surfaces.len()];
    visits.iter().for_each(|visit| reached[visit.node] = true);
    match reached.iter().position(|reached| !reached) {
        Some(stray) => bail!("{}: its parents form a cycle", surfaces[stray].label()),
        None => Ok(visits),
    }
}

fn body(surface: &Surface) -> Result<Body> {
    let pivot = match tuples(&surface.model).context("<model>")?[..] {
        [] => Vec3::ZERO,
        [pivot] => y_up(pivot),
        _ => bail!("<model> holds more than one point"),
    };
    let positions = tuples(&surface.coordinate).context("<coordinate>")?;
    let count = positions.len();
    if let Some(size) = surface.size {
        ensure!(size == count, "size is {size}, but <coordinate> holds {count} vertices");
    }
    ensure!(count % 3 == 0, "{count} vertices do not make whole triangles");
    limits::TRIANGLES.check([count as u64 / 3])?;

    let normals = per_vertex(&surface.normal, count).context("<normal>")?;
    let geometry = Geometry {
        positions: positions.into_iter().map(|point| (y_up(point) - pivot).into()).collect(),
        normals: normals.map(|all| all.into_iter().map(|normal| y_up(normal).into()).collect()),
        uvs: per_vertex(&surface.texture, count).context("<texture>")?,
        colors: None,
        triangles: (0..count as u32).step_by(3).map(|at| [at, at + 1, at + 2]).collect(),
        ..Geometry::default()
    };
    let mesh = (count > 0).then(|| Mesh::new(geometry)).transpose()?;
    Ok(Body { pivot, mesh: mesh.map(Arc::new) })
}

/// From Blender's axes to glTF's.
fn y_up([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, z, -y)
}

/// One tuple for each of `count` vertices, or `None` for an empty text.
fn per_vertex<const N: usize>(text: &str, count: usize) -> Result<Option<Vec<[f32; N]>>> {
    let tuples = tuples(text)?;
    let found = tuples.len();
    ensure!(found == 0 || found == count, "it holds {found} vertices, and <coordinate> {count}");
    Ok((found > 0).then_some(tuples))
}

fn tuples<const N: usize>(text: &str) -> Result<Vec<[f32; N]>> {
    let number = |word: &str| {
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.with_context(|| format!("\"{word:.40}\" is not a finite number such as -1.5"))
    };
    let numbers = text.split_whitespace().map(number).collect::<Result<Vec<f32>>>()?;
    let (tuples, rest) = numbers.as_chunks();
    ensure!(rest.is_empty(), "it holds {} numbers, and each point takes {N}", numbers.len());
    Ok(tuples.to_vec())
}

/// Each surface's texture. An image that no surface can map is not decoded.
fn surface_textures(
    surfaces: &[Surface],
    options: LoadOptions,
) -> Result<Vec<Option<Arc<Texture>>>> {
    let holders = image_holders(surfaces)?;
    let mut used: Vec<usize> = holders.iter().flatten().copied().collect();
    used.sort_unstable();
    used.dedup();
    let sources = try_map(&used, |&holder| {
        let label = format!("{}: <image>", surfaces[holder].label());
        let file = decode_base64(&surfaces[holder].image).with_context(|| label.clone())?.into();
        let samplers =
            vec![(Encoding::Srgb, Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() })];
        Ok(Source { label, file, samplers })
    })?;
    let built: HashMap<_, _> = used.into_iter().zip(textures::build(&sources, options)?).collect();
    Ok(holders.iter().map(|holder| holder.map(|holder| Arc::clone(&built[&holder][0]))).collect())
}

/// For each surface that is textured, the surface that holds its image.
fn image_holders(surfaces: &[Surface]) -> Result<Vec<Option<usize>>> {
    let mut by_name = HashMap::new();
    let holder = |(index, surface): (usize, &Surface)| {
        if surface.has_image() {
            by_name.insert(surface.image_name.clone(), index);
        }
        match &surface.image_name {
            _ if !surface.has_uvs() => Ok(None),
            None => Ok(surface.has_image().then_some(index)),
            Some(name) => match by_name.get(&surface.image_name) {
                Some(&holder) => Ok(Some(holder)),
                None => bail!(
                    "{}: <image> is empty, and no earlier image is named {name:?}",
                    surface.label()
                ),
            },
        }
    };
    surfaces.iter().enumerate().map(holder).collect()
}
