//! From a glTF primitive to a mesh.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use cerium_rendering::glam::{DVec3, Vec3};
use cerium_rendering::{Geometry, Mesh};

use super::accessor::Accessor;
use super::container::Container;
use super::mapping::{Mapping, UvSet};
use super::schema::{self, Document};
use super::topology::Topology;
use super::warnings::{Omission, Omissions};
use crate::animation::{Deformable, Influences, MorphTarget};
use crate::formats::{LoadOptions, origin};

/// A primitive that can be drawn, of which no vertex has been read yet.
pub struct Primitive<'a> {
    source: &'a schema::Primitive,
    topology: Topology,
    pub mapping: Mapping,
    corner_count: u32,
    vertex_count: u32,
}

/// What the nodes that show a mesh do to it.
#[derive(Clone, Copy, Default)]
pub struct Bending {
    pub is_skinned: bool,
    pub is_morphed: bool,
}

/// What has been decompressed: a list of triangles, and attributes to read in place of accessors.
pub struct Unpacked<'a> {
    pub corners: Vec<u32>,
    pub attributes: HashMap<&'a str, Accessor<'a>>,
}

pub struct BuiltPrimitive {
    pub mesh: Arc<Mesh>,
    /// What bends it, if anything does.
    pub deformable: Option<Arc<Deformable>>,
    /// How many of its vertices are not finite.
    pub lost: usize,
}

impl<'a> Primitive<'a> {
    /// `None` if there is nothing to draw. Whatever is left out is added to `omissions`.
    pub fn new(
        document: &'a Document,
        source: &'a schema::Primitive,
        options: LoadOptions,
        omissions: &mut Omissions,
    ) -> Result<Option<Self>> {
        let topology = Topology::from_mode(source.mode)?;
        let Some(&positions) = source.attributes.get("POSITION") else {
            omissions.add(Omission::NoPositions);
            return Ok(None);
        };
        let vertex_count = document.count(positions).context("POSITION")?;
        let corner_count = source.indices.map_or(Ok(vertex_count), |it| document.count(it))?;
        if topology.count(corner_count) == 0 {
            omissions.add(Omission::TooFewVertices);
            return Ok(None);
        }
        let has_set = |set| source.attributes.contains_key(&format!("TEXCOORD_{set}"));
        let mapping = |material: &_| Ok(Mapping::new(material, has_set, options, omissions));
        let mapping = source.material.map(|index| document.materials.read(index, mapping));
        let mapping = mapping.transpose()?.unwrap_or_default();
        Ok(Some(Self { source, topology, mapping, corner_count, vertex_count }))
    }

    /// A line or a point counts as a triangle.
    pub fn triangle_count(&self) -> u64 {
        self.topology.count(self.corner_count).into()
    }

    /// How many entries its skin and its morph targets will have.
    pub fn deformation_count(&self, bending: Bending) -> u64 {
        let lists = self.joint_sets(bending).count() + self.targets(bending).len();
        u64::from(self.vertex_count.min(self.corner_count)).saturating_mul(lists as u64)
    }

    pub fn material(&self) -> Option<usize> {
        self.source.material
    }

    /// Its mesh, with `shift` taken from every position.
    pub fn build(
        &self,
        file: &Container,
        bending: Bending,
        shift: DVec3,
    ) -> Result<BuiltPrimitive> {
        let (mut geometry, vertices) = self.connect(file)?;
        let uvs = |set: Option<UvSet>| -> Result<_> {
            let Some(set) = set else { return Ok(None) };
            let uvs = vertices.attribute(&format!("TEXCOORD_{}", set.index), &["VEC2"])?;
            Ok(uvs.map(|uvs| set.bake(uvs)))
        };
        geometry.positions = vertices.attribute("POSITION", &["VEC3"])?.unwrap_or_default();
        geometry.normals = vertices.attribute("NORMAL", &["VEC3"])?;
        geometry.colors = vertices.attribute("COLOR_0", &["VEC3", "VEC4"])?;
        (geometry.uvs, geometry.second_uvs) =
            (uvs(self.mapping.sets[0])?, uvs(self.mapping.sets[1])?);
        if shift != DVec3::ZERO {
            let shifted = |position| (Vec3::from(position).as_dvec3() - shift).as_vec3().into();
            geometry.positions.iter_mut().for_each(|position| *position = shifted(*position));
        }
        let influences = self.joint_sets(bending).map(|set| vertices.influences(set));
        let influences: Vec<_> = influences.collect::<Result<_>>()?;
        let targets = self.targets(bending).iter().enumerate().map(|(at, target)| {
            vertices.target(target).with_context(|| format!("morph target {at}"))
        });
        let targets: Vec<_> = targets.collect::<Result<_>>()?;
        drop(vertices);
        let lost = origin::count_lost(&geometry.positions);
        let materials = &file.document.materials.0;
        if influences.is_empty() && targets.is_empty() {
            let is_two_sided = self.material().is_some_and(|it| materials[it].double_sided);
            let mesh = if is_two_sided { Mesh::two_sided(geometry) } else { Mesh::new(geometry) };
            return Ok(BuiltPrimitive { mesh: Arc::new(mesh?), deformable: None, lost });
        }
        let deformable = Deformable::new(geometry, influences, targets)?;
        let mesh = Arc::clone(deformable.mesh());
        Ok(BuiltPrimitive { mesh, deformable: Some(Arc::new(deformable)), lost })
    }

    /// Its triangles, lines or points, and the vertices that they index.
    fn connect(&self, file: &'a Container) -> Result<(Geometry, Vertices<'a>)> {
        let source = self.source;
        let (topology, Unpacked { mut corners, attributes: unpacked }) = self.unpack(file)?;
        let count = unpacked.get("POSITION").map_or(self.vertex_count, Accessor::count);
        if let Some(stray) = corners.iter().max().filter(|&&index| index >= count) {
            bail!("index {stray} is past the {count} vertices");
        }
        let chosen = renumber(&mut corners, count);
        Ok((topology.join(corners), Vertices { file, source, unpacked, count, chosen }))
    }

    fn unpack(&self, file: &'a Container) -> Result<(Topology, Unpacked<'a>)> {
        #[cfg(feature = "draco")]
        if let Some(draco) = &self.source.extensions.draco {
            let unpacked = super::draco::unpack(file, self.source, draco, self.corner_count);
            return Ok((Topology::Triangles, unpacked.context("Draco")?));
        }
        let read = |indices| Accessor::open(file, indices, &["SCALAR"])?.indices();
        let corners = match self.source.indices {
            Some(indices) => read(indices).context("indices")?,
            None => (0..self.vertex_count).collect(),
        };
        Ok((self.topology, Unpacked { corners, attributes: HashMap::new() }))
    }

    fn joint_sets(&self, bending: Bending) -> impl Iterator<Item = u32> {
        let has = |name: String| self.source.attributes.contains_key(&name);
        let has_set =
            move |set: &u32| has(format!("JOINTS_{set}")) && has(format!("WEIGHTS_{set}"));
        (0..).take_while(move |set| bending.is_skinned && has_set(set))
    }

    fn targets(&self, bending: Bending) -> &[schema::Attributes] {
        if bending.is_morphed { &self.source.targets } else { &[] }
    }
}

/// The vertices that a primitive uses.
struct Vertices<'a> {
    file: &'a Container<'a>,
    source: &'a schema::Primitive,
    unpacked: HashMap<&'a str, Accessor<'a>>,
    /// How many elements every attribute has.
    count: u32,
    chosen: Vec<u32>,
}

impl Vertices<'_> {
    fn attribute<const N: usize>(
        &self,
        name: &str,
        kinds: &[&str],
    ) -> Result<Option<Vec<[f32; N]>>> {
        match self.unpacked.get(name) {
            Some(accessor) => self.gather(name, accessor).map(Some),
            None => self.read(&self.source.attributes, name, kinds),
        }
    }

    fn influences(&self, set: u32) -> Result<Influences> {
        let read = |name| self.attribute(&format!("{name}_{set}"), &["VEC4"]);
        let joints = read("JOINTS")?.unwrap_or_default().into_iter();
        let joints = joints.map(|joints| joints.map(|joint| joint as u16)).collect();
        Ok(Influences { joints, weights: read("WEIGHTS")?.unwrap_or_default() })
    }

    fn target(&self, target: &schema::Attributes) -> Result<MorphTarget> {
        let read = |name| self.read(target, name, &["VEC3"]).map(Option::unwrap_or_default);
        Ok(MorphTarget { positions: read("POSITION")?, normals: read("NORMAL")? })
    }

    fn read<const N: usize>(
        &self,
        attributes: &schema::Attributes,
        name: &str,
        kinds: &[&str],
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&index) = attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::open(self.file, index, kinds).with_context(|| name.to_owned())?;
        self.gather(name, &accessor).map(Some)
    }

    fn gather<const N: usize>(&self, name: &str, accessor: &Accessor) -> Result<Vec<[f32; N]>> {
        let (found, count) = (accessor.count(), self.count);
        ensure!(found == count, "{name} has {found} elements, but POSITION has {count}");
        Ok(accessor.gather(self.chosen.iter().copied()))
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
