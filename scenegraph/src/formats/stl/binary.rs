//! Binary STL. Each job reads its own stretch of the file, so the whole is never in memory.

use anyhow::{Context, Result, ensure};
use cerium_rendering::Geometry;
use cerium_rendering::glam::DVec3;
use rayon::prelude::*;

use super::Solid;
use super::patch::{self, Patch};
use crate::formats::open_file::OpenFile;
use crate::formats::{limits, lists, origin, plain};
use crate::model::Model;

/// Eighty bytes of anything, and the number of triangles.
pub const HEADER_SIZE: usize = 84;
/// A normal, three corners, and 16 extra bits that may hold a colour.
const RECORD_SIZE: usize = 50;
const RECORDS_A_PATCH: usize = 4096;

/// The bits of x and y, and those of z and of the triangle's extras.
type Vertex = [u64; 2];

/// `start` is the first bytes of the file.
pub fn read(file: &OpenFile, start: &[u8], model: &mut Model) -> Result<Solid> {
    let header = start.get(..HEADER_SIZE).context("the file is cut short")?;
    let count = triangle_count(header, file.length, &mut model.warnings)?;
    let read_patch = |records: &mut Vec<[u8; RECORD_SIZE]>, first: usize| {
        records.resize(RECORDS_A_PATCH.min(count - first), [0; _]);
        let offset = HEADER_SIZE as u64 + first as u64 * RECORD_SIZE as u64;
        file.read_at(offset, records.as_flattened_mut())?;
        Ok(Patch::weld(records, corners))
    };
    let firsts = (0..count).into_par_iter().step_by(RECORDS_A_PATCH);
    let patches: Vec<_> = firsts.map_init(Vec::new, read_patch).collect::<Result<_>>()?;

    let origin = origin::choose(patches.iter().flat_map(|patch| &patch.vertices).map(position));
    model.origin = origin;
    let geometry = patch::join(&patches, |vertex| position(vertex) - origin);
    let geometry = Geometry { colors: colors(header, &patches), ..geometry };
    Ok(Solid { name: String::new(), geometry })
}

#[inline(always)]
fn corners(record: &[u8; RECORD_SIZE]) -> [Vertex; 3] {
    let extras = u64::from(u16::from_le_bytes([record[48], record[49]]));
    let number = |at: usize| u64::from(u32::from_le_bytes(record.as_chunks().0[at]));
    let corner = |x: usize| [number(x) | number(x + 1) << 32, number(x + 2) | extras << 32];
    [corner(3), corner(6), corner(9)]
}

#[inline]
fn position(&[first, second]: &Vertex) -> DVec3 {
    let number = |bits: u64| f32::from_bits(bits as u32).into();
    DVec3::new(number(first), number(first >> 32), number(second))
}

fn extras(vertex: &Vertex) -> u16 {
    (vertex[1] >> 32) as u16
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
fn colors(header: &[u8], patches: &[Patch<2>]) -> Option<Vec<[f32; 4]>> {
    const FLAG: u16 = 1 << 15;
    let whole = header.windows(9).find_map(|window| window.strip_prefix(b"COLOR="));
    // Many writers copy Materialise's header, and leave every triangle at zero, which is black.
    let least = if whole.is_some() { 1 } else { FLAG };
    let is_colored = patches.par_iter().any(|it| it.vertices.iter().any(|it| extras(it) >= least));
    let (own, shifts) = if whole.is_some() { (0, [0, 5, 10]) } else { (FLAG, [10, 5, 0]) };
    let usual = whole.map_or(plain::GREY, |rgb| {
        plain::from_srgb([0, 1, 2].map(|channel| f32::from(rgb[channel]) / 255.0))
    });
    let color = |extra: u16| match extra & FLAG == own {
        true => plain::from_srgb(shifts.map(|shift| f32::from(extra >> shift & 31) / 31.0)),
        false => usual,
    };
    let vertices = patches.iter().map(|patch| &patch.vertices);
    is_colored.then(|| lists::join(vertices, |_, vertex| color(extras(vertex))))
}
