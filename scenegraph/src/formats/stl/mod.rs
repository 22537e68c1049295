//! STL, binary or text: bare triangles, drawn flat.
//!
//! A file's normals are often zero or stale, and say nothing that its corners do not, so they are
//! not read. The `stl_io` crate is not used: it reads on one thread, drops colours and all solids
//! but the first, and rounds a remote model's text to 32 bits.

mod ascii;
mod binary;
mod patch;

use std::sync::Arc;

use anyhow::{Result, ensure};
use cerium_rendering::{Geometry, Mesh};
use rayon::prelude::*;

use super::files::Folder;
use super::{limits, origin, plain, text};
use crate::model::{Content, Model, Original, PartList};

/// Enough to hold a text file's first vertex.
const START_SIZE: u64 = 512;

/// One object of a file.
struct Solid {
    name: String,
    geometry: Geometry,
}

pub(super) fn load(folder: &Folder) -> Result<Model> {
    let file = folder.open_model()?;
    let start = file.read_start(START_SIZE)?;
    let mut model = Model { z_up: true, ..Model::default() };
    let mut solids = match is_text(&start) {
        true => ascii::read(&text::decode(&file.read_all()?), &mut model)?,
        false => vec![binary::read(&file, &start, &mut model)?],
    };
    solids.retain(|solid| !solid.geometry.triangles.is_empty());
    ensure!(!solids.is_empty(), "it holds no triangles");
    limits::OBJECTS.check([solids.len() as u64])?;
    let lost = solids.iter().map(|solid| origin::count_lost(&solid.geometry.positions));
    model.warnings.extend(origin::warn_of_lost(lost.sum()));
    let originals = solids.into_par_iter().map(|solid| original(solid, folder));
    model.originals = originals.collect::<Result<_>>()?;
    Ok(model)
}

/// Many binary files also begin with `solid`. But the last byte of any count within the limit is a
/// control character; and after a wrong count, a record is all but sure to hold one. Text may
/// hold them too, where a converter has copied a binary header into the solid's name.
fn is_text(start: &[u8]) -> bool {
    let is_binary = |it: char| it.is_ascii_control() && !it.is_ascii_whitespace();
    let body = start.get(binary::HEADER_SIZE..).unwrap_or_default();
    !encoding_rs::UTF_8.decode(start).0.contains(is_binary)
        || body.windows(7).any(|word| word.eq_ignore_ascii_case(b"vertex "))
}

fn original(Solid { name, geometry }: Solid, folder: &Folder) -> Result<Original> {
    let material = Arc::new(plain::material(geometry.colors.is_some(), true));
    let shape = Some(PartList::from([(Arc::new(Mesh::two_sided(geometry)?), material)]));
    let name = Some(if name.is_empty() { folder.model_name() } else { name });
    Ok(Original { name, content: Content { shape, ..Content::default() }, ..Original::default() })
}
