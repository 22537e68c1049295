//! From a surface's numbers to meshes.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cerium_rendering::glam::Vec3;
use cerium_rendering::{Geometry, Mesh};
use rayon::prelude::*;

use super::parse::{Part, Surface};
use crate::formats::lists::{self, ITEMS_A_JOB};
use crate::formats::{limits, text, try_map};

/// What a surface's numbers describe.
pub(super) struct Body {
    pub pivot: Vec3,
    /// About the pivot, for each part that has triangles.
    pub meshes: Vec<Option<Arc<Mesh>>>,
}

impl Body {
    pub fn new(surface: &Surface) -> Result<Self> {
        let pivot = match tuples(&surface.model).context("<model>")?[..] {
            [] => Vec3::ZERO,
            [pivot] => y_up(pivot),
            _ => bail!("<model> holds more than one point"),
        };
        let meshes = surface.parts.iter().enumerate().map(|(number, part)| match number {
            0 => mesh(part, pivot),
            _ => mesh(part, pivot).with_context(|| format!("part {number}")),
        });
        Ok(Self { pivot, meshes: meshes.collect::<Result<_>>()? })
    }
}

fn mesh(part: &Part, pivot: Vec3) -> Result<Option<Arc<Mesh>>> {
    let positions = tuples(&part.coordinate).context("<coordinate>")?;
    let count = positions.len();
    if let Some(size) = part.size {
        ensure!(size == count, "size is {size}, but <coordinate> holds {count} vertices");
    }
    let triangles = triangles(&part.index, count)?;
    limits::TRIANGLES.check([triangles.len() as u64])?;

    let normals = per_vertex(&part.normal, count).context("<normal>")?;
    let geometry = Geometry {
        positions: positions.into_iter().map(|point| (y_up(point) - pivot).into()).collect(),
        normals: normals.map(|all| all.into_iter().map(|normal| y_up(normal).into()).collect()),
        uvs: per_vertex(&part.texture, count).context("<texture>")?,
        colors: per_vertex(&part.color, count).context("<color>")?,
        triangles,
        ..Geometry::default()
    };
    Ok((count > 0).then(|| Mesh::new(geometry)).transpose()?.map(Arc::new))
}

/// The triangles that `index` lists, or else every three vertices in turn.
fn triangles(index: &str, vertices: usize) -> Result<Vec<[u32; 3]>> {
    let mut corners = words(index, |word| {
        let vertex = word.parse().ok().filter(|&vertex: &u32| (vertex as usize) < vertices);
        vertex.with_context(|| {
            format!("<index>: \"{word:.40}\" is not one of the {vertices} vertices, counted from 0")
        })
    })?;
    if corners.is_empty() {
        corners = (0..vertices as u32).into_par_iter().with_min_len(ITEMS_A_JOB).collect();
    }
    ensure!(corners.len() % 3 == 0, "{} vertices do not make whole triangles", corners.len());
    Ok(lists::into_groups(corners))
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
    let numbers = numbers(text)?;
    ensure!(numbers.len() % N == 0, "it holds {} numbers, and each point takes {N}", numbers.len());
    Ok(lists::into_groups(numbers))
}

pub(super) fn numbers(text: &str) -> Result<Vec<f32>> {
    words(text, |word| {
        let number = word.parse().ok().filter(|number: &f32| number.is_finite());
        number.with_context(|| format!("\"{word:.40}\" is not a finite number such as -1.5"))
    })
}

/// Parses each word of a text, on all cores if it is long.
fn words<T: Copy + Default + Send + Sync>(
    text: &str,
    parse: impl Fn(&str) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let read = |piece: &&str| match piece.is_ascii() {
        true => piece.split_ascii_whitespace().map(&parse).collect(),
        false => piece.split_whitespace().map(&parse).collect(),
    };
    match &text::pieces(text, |_| true)[..] {
        [] => Ok(Vec::new()),
        [whole] => read(whole),
        pieces => Ok(lists::join(&try_map(pieces, read)?, |_, &word| word)),
    }
}
