//! STL, binary or text: bare triangles, drawn flat.
//!
//! A file's normals are often zero or stale, and say nothing that its corners do not, so they are
//! not read. A binary file is streamed, since a second copy of it would cost more than parsing.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::{DVec3, Vec3};
use cerium_rendering::{Geometry, Mesh};
use rayon::prelude::*;

use super::files::Folder;
use super::origin::{self, Extent};
use super::{limits, plain, text, try_map};
use crate::model::{Content, Model, Original, PartList};

/// Eighty bytes of anything, and the number of triangles.
const HEADER_SIZE: usize = 84;
/// A normal, three corners, and 16 bits that may hold a colour.
const RECORD_SIZE: usize = 50;
const RECORDS_A_READ: usize = 2048;

/// One object of a file.
struct Solid {
    name: String,
    /// Three for each triangle, as the colours are.
    positions: Vec<[f32; 3]>,
    colors: Option<Vec<[f32; 4]>>,
}

pub(super) fn load(folder: &Folder) -> Result<Model> {
    let (file, length) = folder.open_model()?;
    let mut file = file.take(length);
    let mut bytes = Vec::new();
    file.by_ref().take((HEADER_SIZE + RECORD_SIZE) as u64).read_to_end(&mut bytes)?;
    let mut model = Model { z_up: true, ..Model::default() };
    let mut solids = if is_text(&bytes) {
        bytes.try_reserve_exact(file.limit().try_into()?).context("there is not enough memory")?;
        file.read_to_end(&mut bytes)?;
        read_text(&text::decode(&bytes), &mut model)?
    } else {
        let (header, first) =
            bytes.split_at_checked(HEADER_SIZE).context("the file is cut short")?;
        vec![read_binary(header, first.chain(file), length, &mut model)?]
    };
    drop(bytes);
    solids.retain(|solid| !solid.positions.is_empty());
    ensure!(!solids.is_empty(), "it holds no triangles");
    limits::OBJECTS.check([solids.len() as u64])?;
    model.warnings.extend(solids.iter().find_map(|solid| origin::warn_of_lost(&solid.positions)));
    let originals = solids.into_par_iter().map(|solid| original(solid, folder));
    model.originals = originals.collect::<Result<_>>()?;
    Ok(model)
}

/// Many binary files also begin with `solid`. But the last byte of any count within the limit is a
/// control character; and after a wrong count, a record is all but sure to hold one.
fn is_text(start: &[u8]) -> bool {
    let is_binary = |it: char| it.is_ascii_control() && !it.is_ascii_whitespace();
    !encoding_rs::UTF_8.decode(start).0.contains(is_binary)
}

fn original(Solid { name, positions, colors }: Solid, folder: &Folder) -> Result<Original> {
    let material = Arc::new(plain::material(colors.is_some()));
    let triangles = (0..positions.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]);
    let triangles = triangles.collect();
    let mesh = Mesh::new(Geometry { positions, colors, triangles, ..Geometry::default() })?;
    let shape = Some(PartList::from([(Arc::new(mesh), material)]));
    let name = Some(if name.is_empty() { folder.model_name() } else { name });
    Ok(Original { name, content: Content { shape, ..Content::default() }, ..Original::default() })
}

fn read_binary(
    header: &[u8],
    mut file: impl Read,
    length: u64,
    model: &mut Model,
) -> Result<Solid> {
    let count = triangle_count(header, length, &mut model.warnings)?;
    let (mut positions, mut extras) = (Vec::with_capacity(3 * count), Vec::with_capacity(count));
    let mut buffer = vec![[0; RECORD_SIZE]; count.min(RECORDS_A_READ)];
    while extras.len() < count {
        let records = &mut buffer[..RECORDS_A_READ.min(count - extras.len())];
        file.read_exact(records.as_flattened_mut())?;
        for record in &*records {
            let numbers = &record.as_chunks().0[3..12];
            let corner = |at: usize| [0, 1, 2].map(|axis| f32::from_le_bytes(numbers[at + axis]));
            positions.extend([corner(0), corner(3), corner(6)]);
            extras.push(u16::from_le_bytes([record[48], record[49]]));
        }
    }
    let widen = |position: &[f32; 3]| Vec3::from(*position).as_dvec3();
    // A few points are enough to show that most models are near.
    let sample = positions.iter().step_by(count / 64 + 1).map(widen);
    if Extent::of(sample).is_remote_from(DVec3::ZERO) {
        model.origin = Extent::of(positions.iter().map(widen)).origin();
        positions.iter_mut().for_each(|it| *it = (widen(it) - model.origin).as_vec3().into());
    }
    Ok(Solid { name: String::new(), positions, colors: colors(header, &extras) })
}

/// Writers that stream leave the count at zero, or stale; others add bytes at the end.
fn triangle_count(header: &[u8], length: u64, warnings: &mut Vec<String>) -> Result<usize> {
    let declared = u64::from(u32::from_le_bytes(header[80..].try_into()?));
    let body = length - HEADER_SIZE as u64;
    let (held, spare) = (body / RECORD_SIZE as u64, body % RECORD_SIZE as u64);
    let mismatch = format!("its header says {declared} triangles, and it holds {held}");
    ensure!(declared <= held, "the file is cut short, or is not STL: {mismatch}");
    let count = if spare == 0 { held } else { declared };
    warnings.extend((declared != 0 && declared != held).then_some(mismatch));
    limits::TRIANGLES.check([count])?;
    Ok(count as usize)
}

/// Colours of five bits a channel, by either of two conventions. Materialise's names a colour for
/// the whole in the header, has red lowest, and clears the top bit where a triangle has its own.
/// VisCAM's has blue lowest, and sets the top bit.
fn colors(header: &[u8], extras: &[u16]) -> Option<Vec<[f32; 4]>> {
    const FLAG: u16 = 1 << 15;
    let whole = header.windows(9).find_map(|window| window.strip_prefix(b"COLOR="));
    // Many writers copy Materialise's header, and leave every triangle at zero, which is black.
    let is_colored = extras.iter().any(|&extra| extra >= if whole.is_some() { 1 } else { FLAG });
    let (own, shifts) = if whole.is_some() { (0, [0, 5, 10]) } else { (FLAG, [10, 5, 0]) };
    let usual = whole.map_or(plain::material(false).color, |rgb| {
        plain::from_srgb([0, 1, 2].map(|channel| f32::from(rgb[channel]) / 255.0))
    });
    let color = |extra: u16| match extra & FLAG == own {
        true => plain::from_srgb(shifts.map(|shift| f32::from(extra >> shift & 31) / 31.0)),
        false => usual,
    };
    is_colored.then(|| extras.iter().flat_map(|&extra| [color(extra); 3]).collect())
}

/// What a piece of a text file holds.
#[derive(Default)]
struct Piece<'a> {
    /// Three for each triangle.
    points: Vec<DVec3>,
    /// Each solid that begins here: its first point, and its name.
    starts: Vec<(usize, &'a str)>,
}

fn read_text(text: &str, model: &mut Model) -> Result<Vec<Solid>> {
    let pieces = text::pieces(text, |line| line.eq_ignore_ascii_case("endfacet"));
    let is_closed = |piece: &&str| piece.to_ascii_lowercase().contains("endsolid");
    if !pieces.iter().rev().take(2).any(is_closed) {
        model.warnings.push("the file may be cut short: it does not end with \"endsolid\"".into());
    }
    let pieces = try_map(&pieces, |piece| read_piece(text, piece))?;
    limits::TRIANGLES.check(pieces.iter().map(|piece| piece.points.len() as u64 / 3))?;
    model.origin = Extent::of(pieces.iter().flat_map(|piece| &piece.points).copied()).origin();

    let solid = |name: &str| Solid { name: name.into(), positions: Vec::new(), colors: None };
    let (mut solids, mut current) = (Vec::new(), solid(""));
    for Piece { points, starts } in pieces {
        let mut done = 0;
        for (start, name) in starts {
            current.positions.extend(origin::round(&points[done..start], model.origin));
            solids.push(std::mem::replace(&mut current, solid(name)));
            done = start;
        }
        current.positions.extend(origin::round(&points[done..], model.origin));
    }
    solids.push(current);
    Ok(solids)
}

/// Only the words that matter are looked for, so that dialects' others do no harm.
fn read_piece<'a>(text: &str, piece: &'a str) -> Result<Piece<'a>> {
    let (mut found, mut facet) = (Piece::default(), Vec::new());
    let mut read_line = |line: &'a str| -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                facet.push(DVec3::from(text::numbers(&mut words)?));
            } else if (is("endloop") || is("endfacet")) && !facet.is_empty() {
                ensure!(facet.len() >= 3, "a facet has {} vertices", facet.len());
                let fan = facet[1..].windows(2).flat_map(|side| [facet[0], side[0], side[1]]);
                found.points.extend(fan);
                facet.clear();
            } else if is("facet") {
                ensure!(facet.is_empty(), "the facet before this has no \"endloop\"");
            } else if is("solid") || is("endsolid") {
                found.starts.push((found.points.len(), text::split_word(line).1));
                break;
            }
        }
        Ok(())
    };
    for line in text::lines(piece) {
        read_line(line).with_context(|| text::place(text, line))?;
    }
    ensure!(facet.is_empty(), "the file is cut short in a facet");
    Ok(found)
}
