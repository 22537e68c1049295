//! What the tables of a PLY file mean: vertices, faces, strips and edges. Others are passed over.

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::DVec3;

use super::header::{Element, Header, Scalar};
use super::rows::{self, Numbers, Row};
use crate::formats::polygons::{Attributes, Batch, Corner, Corners, NONE, Smoothing};
use crate::formats::{limits, plain};

const INDICES: &[&str] = &["vertex_indices", "vertex_index"];
/// Faces are kept in batches of about this many corners, which are then worked on in parallel.
const BATCH_SIZE: usize = 1 << 16;

pub struct Tables {
    pub attributes: Attributes,
    /// Each batch's part is the index of its texture.
    pub faces: Vec<Batch>,
    pub edges: Corners,
}

/// Some faces, and the colours and texture coordinates that they bring.
#[derive(Default)]
struct Faces {
    batches: Vec<Batch>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
}

/// What the tables that refer to others must know.
#[derive(Clone, Copy)]
struct Counts {
    vertices: u32,
    textures: usize,
}

impl Tables {
    pub fn read(header: &Header, numbers: &mut impl Numbers) -> Result<Self> {
        let named = |name: &'static str| header.elements.iter().filter(move |it| it.name == name);
        limits::VERTICES.check(named("vertex").map(|element| element.count))?;
        limits::TRIANGLES.check(named("face").chain(named("edge")).map(|element| element.count))?;
        ensure!(named("vertex").count() <= 1, "it declares vertices twice");
        let vertices = named("vertex").find(|it| it.count > 0).context("it holds no vertices")?;
        let counts = Counts { vertices: vertices.count as u32, textures: header.textures.len() };

        let (mut attributes, mut faces, mut edges) = <(Attributes, Faces, Corners)>::default();
        for element in header.elements.iter().filter(|element| element.count > 0) {
            match &*element.name {
                "vertex" => attributes = read_vertices(element, numbers)?,
                "face" => faces.append(read_faces(element, numbers, counts)?),
                "tristrips" => faces.append(read_strips(element, numbers, counts)?),
                "edge" => edges.extend(read_edges(element, numbers, counts)?.into_iter().flatten()),
                _ => _ = rows::read(element, numbers, |(), _| Ok(()))?,
            }
        }
        // What faces have brought overrules the vertices' own.
        let Faces { batches, uvs, colors } = faces;
        if !uvs.is_empty() {
            attributes.uvs = uvs;
        }
        if !colors.is_empty() {
            attributes.colors = colors;
        }
        plain::linearize(&mut attributes.colors);
        Ok(Self { attributes, faces: batches, edges })
    }
}

impl Faces {
    /// The batch that the next face of this texture goes into.
    fn batch(&mut self, part: usize) -> &mut Batch {
        if !self.batches.last().is_some_and(|it| it.part == part && it.corners.len() < BATCH_SIZE) {
            let (corners, sizes) = Default::default();
            self.batches.push(Batch { part, smoothing: Smoothing::Creased, corners, sizes });
        }
        self.batches.last_mut().expect("there is one by now")
    }

    fn append(&mut self, runs: Vec<Self>) {
        for Self { mut batches, uvs, colors } in runs {
            // Each run has counted what it brings from 0.
            let uv = if uvs.is_empty() { 0 } else { self.uvs.len() as u32 };
            let color = if colors.is_empty() { 0 } else { self.colors.len() as u32 };
            for Batch { corners, .. } in batches.iter_mut().filter(|_| (uv, color) != (0, 0)) {
                for at in 0..corners.len() {
                    let own = corners.get(at);
                    corners.set(at, Corner { uv: own.uv + uv, color: own.color + color, ..own });
                }
            }
            self.batches.extend(batches);
            self.uvs.extend(uvs);
            self.colors.extend(colors);
        }
    }
}

impl Counts {
    #[inline]
    fn corner(self, index: f64) -> Result<Corner> {
        let count = self.vertices;
        ensure!(
            f64::from(index as u32) == index && (index as u32) < count,
            "there is no vertex {index}: the file has {count}, counted from 0"
        );
        Ok(Corner::of_vertex(index as u32))
    }
}

fn read_faces(element: &Element, numbers: &mut impl Numbers, counts: Counts) -> Result<Vec<Faces>> {
    let indices = element.find(INDICES, true).context("its faces have no vertex_indices")?;
    let uvs = element.find(&["texcoord"], true);
    let texture = element.find(&["texnumber"], false);
    let color = Color::of(element);
    rows::read(element, numbers, |faces: &mut Faces, row| {
        let (indices, first_uv, own_color) =
            (row.list(indices), faces.uvs.len(), faces.colors.len());
        if indices.len() < 3 {
            return Ok(());
        }
        if let Some(uvs) = uvs {
            faces.uvs.extend(row.list(uvs).as_chunks().0.iter().map(|uv| uv.map(|it| it as f32)));
            faces.uvs.resize(first_uv + indices.len(), [0.0; 2]);
        }
        faces.colors.extend(color.as_ref().map(|color| color.read(row)));
        let texture = texture.map_or(0, |texture| row.scalars([texture])[0] as usize);
        let batch = faces.batch(texture.min(counts.textures));
        for (&index, own_uv) in indices.iter().zip(first_uv..) {
            let vertex = counts.corner(index)?;
            let uv = if uvs.is_some() { own_uv as u32 } else { vertex.uv };
            let color = if color.is_some() { own_color as u32 } else { vertex.color };
            batch.corners.push(Corner { uv, color, ..vertex });
        }
        batch.sizes.push(indices.len() as u32);
        Ok(())
    })
}

/// Strips of triangles, with -1 between them.
fn read_strips(
    element: &Element,
    numbers: &mut impl Numbers,
    counts: Counts,
) -> Result<Vec<Faces>> {
    let indices = element.find(INDICES, true).context("its strips have no vertex_indices")?;
    rows::read(element, numbers, |faces: &mut Faces, row| {
        for strip in row.list(indices).split(|&index| index < 0.0) {
            for (at, &[a, b, c]) in strip.array_windows().enumerate() {
                let (batch, [b, c]) = (faces.batch(0), if at % 2 == 0 { [b, c] } else { [c, b] });
                batch.corners.extend([counts.corner(a)?, counts.corner(b)?, counts.corner(c)?]);
                batch.sizes.push(3);
            }
        }
        Ok(())
    })
}

fn read_edges(
    element: &Element,
    numbers: &mut impl Numbers,
    counts: Counts,
) -> Result<Vec<Vec<Corner>>> {
    let ends = find_all(element, [&["vertex1"], &["vertex2"]]);
    rows::read(element, numbers, |edges: &mut Vec<Corner>, row| {
        for end in ends.into_iter().flat_map(|ends| row.scalars(ends)) {
            edges.push(Corner { uv: NONE, ..counts.corner(end)? });
        }
        Ok(())
    })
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
    let runs = rows::read(element, numbers, |all: &mut Attributes, row| {
        all.positions.push(DVec3::from(row.scalars(position)));
        all.normals.extend(normal.map(|normal| row.scalars(normal).map(|it| it as f32)));
        all.uvs.extend(uv.map(|uv| row.scalars(uv).map(|it| it as f32)));
        all.colors.extend(color.as_ref().map(|color| color.read(row)));
        Ok(())
    })?;
    Ok(Attributes::join(runs))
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
