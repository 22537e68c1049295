//! From a glTF primitive to a mesh.

use anyhow::{Context, Result, bail, ensure};

use cerium_rendering::{Geometry, Mesh};

use super::accessor::Accessor;
use super::container::Container;
use super::mapping::Mapping;
use super::schema::{self, Document};
use super::warnings::{Omission, Omissions};
use crate::formats::LoadOptions;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    fn triangle_count(self, corners: u32) -> u32 {
        match self {
            Self::List => corners / 3,
            Self::Strip | Self::Fan => corners.saturating_sub(2),
        }
    }

    /// The places of a triangle's corners in the sequence of all corners.
    fn corners(self, triangle: u32) -> [u32; 3] {
        match self {
            Self::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            // Every other triangle is turned over, so that all face the same way.
            Self::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Self::Fan => [triangle + 1, triangle + 2, 0],
        }
    }
}

/// A primitive made of triangles, of which no vertex has been read yet.
pub struct Primitive<'a> {
    source: &'a schema::Primitive,
    topology: Topology,
    pub mapping: Mapping,
    triangle_count: u32,
}

impl<'a> Primitive<'a> {
    /// `None` if there is nothing to draw. Whatever is left out is added to `omissions`.
    pub fn new(
        document: &'a Document,
        source: &'a schema::Primitive,
        options: LoadOptions,
        omissions: &mut Omissions,
    ) -> Result<Option<Self>> {
        let mut omit = |omission| {
            omissions.add(omission);
            Ok(None)
        };
        let topology = match source.mode {
            Some(0..=3) => return omit(Omission::PointsOrLines),
            None | Some(4) => Topology::List,
            Some(5) => Topology::Strip,
            Some(6) => Topology::Fan,
            Some(mode) => bail!("unknown mode {mode}"),
        };
        let Some(&positions) = source.attributes.get("POSITION") else {
            return omit(Omission::NoPositions);
        };
        let corners = source.indices.unwrap_or(positions);
        let corners = document.accessors.read(corners, |accessor| Ok(accessor.count))?;
        let triangle_count = topology.triangle_count(corners);
        if triangle_count == 0 {
            return omit(Omission::NoTriangle);
        }
        let has_set = |set| source.attributes.contains_key(&format!("TEXCOORD_{set}"));
        let mapping = source.material.map_or(Ok(Mapping::default()), |material| {
            document
                .materials
                .read(material, |material| Ok(Mapping::new(material, has_set, options, omissions)))
        })?;
        Ok(Some(Self { source, topology, mapping, triangle_count }))
    }

    pub fn triangle_count(&self) -> u64 {
        self.triangle_count.into()
    }

    pub fn material(&self) -> Option<usize> {
        self.source.material
    }

    pub fn mesh(&self, file: &Container) -> Result<Mesh> {
        let positions = self.source.attributes["POSITION"];
        let positions = Accessor::open(file, positions, &["VEC3"]).context("POSITION")?;
        let count = positions.count();
        let mut triangles = self.triangles(file, count).context("indices")?;
        let vertices = renumber(triangles.as_flattened_mut(), count);

        let attribute = |name: &str, kinds| -> Result<Option<Accessor>> {
            let Some(&index) = self.source.attributes.get(name) else { return Ok(None) };
            let accessor = Accessor::open(file, index, kinds).context(name.to_owned())?;
            let found = accessor.count();
            ensure!(found == count, "{name} has {found} elements, but POSITION has {count}");
            Ok(Some(accessor))
        };
        let uvs = match self.mapping.sets[0] {
            Some(set) => attribute(&format!("TEXCOORD_{}", set.index), &["VEC2"])?
                .map(|uvs| set.bake(uvs.gather(&vertices))),
            None => None,
        };
        Ok(Mesh::new(Geometry {
            positions: positions.gather(&vertices),
            normals: attribute("NORMAL", &["VEC3"])?.map(|normals| normals.gather(&vertices)),
            colors: attribute("COLOR_0", &["VEC3", "VEC4"])?.map(|colors| colors.gather(&vertices)),
            uvs,
            triangles,
            ..Geometry::default()
        })?)
    }

    fn triangles(&self, file: &Container, vertex_count: u32) -> Result<Vec<[u32; 3]>> {
        let triangles = (0..self.triangle_count).map(|triangle| self.topology.corners(triangle));
        let Some(indices) = self.source.indices else { return Ok(triangles.collect()) };
        let indices = Accessor::open(file, indices, &["SCALAR"])?.indices()?;
        if let Some(stray) = indices.iter().find(|&&index| index >= vertex_count) {
            bail!("index {stray} is past the {vertex_count} vertices");
        }
        Ok(triangles.map(|corners| corners.map(|corner| indices[corner as usize])).collect())
    }
}

/// Chooses the vertices to read, and makes `corners` index that choice.
///
/// Some exporters give all primitives one vast array of vertices. Reading the whole of it for each
/// would take quadratic time.
fn renumber(corners: &mut [u32], vertex_count: u32) -> Vec<u32> {
    if vertex_count as usize <= corners.len() {
        return (0..vertex_count).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    used
}
