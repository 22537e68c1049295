//! What the tables of a PLY file mean: vertices, faces, strips and edges. Others are passed over.

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::DVec3;

use super::header::{Element, Header, Scalar};
use super::rows::{self, Numbers, Row};
use crate::formats::polygons::{Attributes, Batch, Corner, NONE, Smoothing};
use crate::formats::{limits, plain};

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];
/// Faces are kept in batches of about this many corners, which are then worked on in parallel.
const BATCH_SIZE: usize = 1 << 16;

pub struct Tables {
    /// Each list has an entry for every vertex, or for none; and then those that faces bring.
    pub attributes: Attributes,
    /// Each batch's part is the index of its texture.
    pub faces: Vec<Batch>,
    pub edges: Vec<Corner>,
    vertex_count: u32,
    texture_count: usize,
}

impl Tables {
    pub fn read(header: &Header, numbers: &mut impl Numbers) -> Result<Self> {
        let named = |name: &'static str| header.elements.iter().filter(move |it| it.name == name);
        limits::VERTICES.check(named("vertex").map(|element| element.count))?;
        limits::TRIANGLES.check(named("face").chain(named("edge")).map(|element| element.count))?;
        ensure!(named("vertex").count() <= 1, "it declares vertices twice");
        let vertices = named("vertex").find(|it| it.count > 0).context("it holds no vertices")?;
        let mut tables = Self {
            attributes: Attributes::default(),
            faces: Vec::new(),
            edges: Vec::new(),
            vertex_count: vertices.count as u32,
            texture_count: header.textures.len(),
        };
        let mut own = Attributes::default();
        for element in header.elements.iter().filter(|element| element.count > 0) {
            match &*element.name {
                "vertex" => own = read_vertices(element, numbers)?,
                "face" => tables.read_faces(element, numbers)?,
                "tristrips" => tables.read_strips(element, numbers)?,
                "edge" => tables.read_edges(element, numbers)?,
                _ => rows::for_each(element, numbers, |_| Ok(()))?,
            }
        }
        tables.take_vertices(own);
        Ok(tables)
    }

    /// Colours and texture coordinates that faces have brought overrule the vertices' own.
    fn take_vertices(&mut self, vertices: Attributes) {
        let Attributes { uvs, colors, .. } = std::mem::replace(&mut self.attributes, vertices);
        if !uvs.is_empty() {
            self.attributes.uvs = uvs;
        }
        if !colors.is_empty() {
            self.attributes.colors = colors;
        }
        plain::linearize(&mut self.attributes.colors);
    }

    fn read_faces(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<()> {
        let indices = element.find(INDICES, true).context("its faces have no vertex_indices")?;
        let uvs = element.find(&["texcoord"], true);
        let texture = element.find(&["texnumber"], false);
        let color = Color::of(element);
        let mut corners = Vec::new();
        rows::for_each(element, numbers, |row| {
            corners.clear();
            for &index in row.list(indices) {
                corners.push(self.corner(index)?);
            }
            let Attributes { uvs: all_uvs, colors, .. } = &mut self.attributes;
            if let Some(uvs) = uvs {
                let mut pairs = row.list(uvs).as_chunks().0.iter();
                for corner in &mut corners {
                    corner.uv = all_uvs.len() as u32;
                    all_uvs.push(pairs.next().map_or([0.0; 2], |uv| uv.map(|it| it as f32)));
                }
            }
            if let Some(color) = &color {
                corners.iter_mut().for_each(|corner| corner.color = colors.len() as u32);
                colors.push(color.read(row));
            }
            let texture = texture.map_or(0, |texture| row.scalars([texture])[0] as usize);
            self.add_face(&corners, texture.min(self.texture_count));
            Ok(())
        })
    }

    /// Strips of triangles, with -1 between them.
    fn read_strips(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<()> {
        let indices = element.find(INDICES, true).context("its strips have no vertex_indices")?;
        rows::for_each(element, numbers, |row| {
            for strip in row.list(indices).split(|&index| index < 0.0) {
                for (at, &[a, b, c]) in strip.array_windows().enumerate() {
                    let (b, c) = if at % 2 == 0 { (b, c) } else { (c, b) };
                    self.add_face(&[self.corner(a)?, self.corner(b)?, self.corner(c)?], 0);
                }
            }
            Ok(())
        })
    }

    fn read_edges(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<()> {
        let ends = find_all(element, [&["vertex1"], &["vertex2"]]);
        rows::for_each(element, numbers, |row| {
            for end in ends.into_iter().flat_map(|ends| row.scalars(ends)) {
                self.edges.push(Corner { uv: NONE, ..self.corner(end)? });
            }
            Ok(())
        })
    }

    fn add_face(&mut self, corners: &[Corner], part: usize) {
        if corners.len() < 3 {
            return;
        }
        let sizes = [corners.len() as u32];
        match self.faces.last_mut() {
            Some(batch) if batch.part == part && batch.corners.len() < BATCH_SIZE => {
                batch.corners.extend(corners);
                batch.sizes.extend(sizes);
            }
            _ => {
                let (corners, sizes) = (corners.into(), sizes.into());
                self.faces.push(Batch { part, smoothing: Smoothing::Creased, corners, sizes });
            }
        }
    }

    #[inline]
    fn corner(&self, index: f64) -> Result<Corner> {
        let count = self.vertex_count;
        ensure!(
            f64::from(index as u32) == index && (index as u32) < count,
            "there is no vertex {index}: the file has {count}, counted from 0"
        );
        Ok(Corner::of_vertex(index as u32))
    }
}

fn read_vertices(element: &Element, numbers: &mut impl Numbers) -> Result<Attributes> {
    let position = find_all(element, [&["x"], &["y"], &["z"]]);
    let position = position.context("its vertices lack x, y or z")?;
    let normal = find_all(element, [&["nx", "normal_x"], &["ny", "normal_y"], &["nz", "normal_z"]]);
    let uv = find_all(
        element,
        [&["s", "u", "texture_s", "texture_u"], &["t", "v", "texture_t", "texture_v"]],
    );
    let color = Color::of(element);
    let mut all = Attributes::default();
    rows::for_each(element, numbers, |row| {
        all.positions.push(DVec3::from(row.scalars(position)));
        all.normals.extend(normal.map(|normal| row.scalars(normal).map(|it| it as f32)));
        all.uvs.extend(uv.map(|uv| row.scalars(uv).map(|it| it as f32)));
        all.colors.extend(color.as_ref().map(|color| color.read(row)));
        Ok(())
    })?;
    Ok(all)
}

/// A property for each list of names, if there is one for all.
fn find_all<const N: usize>(element: &Element, names: [&[&str]; N]) -> Option<[usize; N]> {
    let found = names.iter().map(|names| element.find(names, false));
    found.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The properties that hold an sRGB colour. Alpha is not read: scanners often leave it at zero.
struct Color {
    channels: [usize; 3],
    full: f64,
}

impl Color {
    fn of(element: &Element) -> Option<Self> {
        let channels = find_all(
            element,
            [
                &["red", "r", "diffuse_red"],
                &["green", "g", "diffuse_green"],
                &["blue", "b", "diffuse_blue"],
            ],
        )?;
        let full = match element.properties[channels[0]].scalar {
            Scalar::F32 | Scalar::F64 => 1.0,
            Scalar::U16 => u16::MAX.into(),
            _ => u8::MAX.into(),
        };
        Some(Self { channels, full })
    }

    fn read(&self, row: &Row) -> [f32; 4] {
        let [red, green, blue] = row.scalars(self.channels).map(|it| (it / self.full) as f32);
        [red, green, blue, 1.0]
    }
}
