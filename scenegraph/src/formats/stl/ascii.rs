//! STL as text, parsed a piece at a time on all cores.

use anyhow::{Context, Result, ensure};
use cerium_rendering::glam::DVec3;
use rayon::prelude::*;

use super::Solid;
use super::patch::{self, Patch};
use crate::formats::{limits, origin, text, try_map};
use crate::model::Model;

/// The bits of x, y and z.
type Vertex = [u64; 3];

/// What a piece holds of one solid.
struct Run<'a> {
    /// The solid's name, if it begins here.
    begins: Option<&'a str>,
    patch: Patch<3>,
}

pub fn read(text: &str, model: &mut Model) -> Result<Vec<Solid>> {
    let pieces = text::pieces(text, |line| line.eq_ignore_ascii_case("endfacet"));
    let is_closed = |piece: &&str| piece.to_ascii_lowercase().contains("endsolid");
    if !pieces.iter().rev().take(2).any(is_closed) {
        model.warnings.push("the file may be cut short: it does not end with \"endsolid\"".into());
    }
    let runs = try_map(&pieces, |piece| read_piece(text, piece))?;
    let patches = || runs.iter().flatten().map(|run| &run.patch);
    limits::TRIANGLES.check(patches().map(|patch| patch.triangles.len() as u64))?;
    let origin = origin::choose(patches().flat_map(|patch| &patch.vertices).map(position));
    model.origin = origin;

    let mut solids = vec![("", Vec::new())];
    for Run { begins, patch } in runs.into_iter().flatten() {
        solids.extend(begins.map(|name| (name, Vec::new())));
        solids.last_mut().expect("there is always one").1.push(patch);
    }
    let solid = |(name, patches): (&str, Vec<_>)| Solid {
        name: name.trim_end_matches(['\0', ' ']).into(),
        geometry: patch::join(&patches, |vertex| position(vertex) - origin),
    };
    Ok(solids.into_par_iter().map(solid).collect())
}

fn position(vertex: &Vertex) -> DVec3 {
    vertex.map(f64::from_bits).into()
}

/// Only the words that matter are looked for, so that dialects' others do no harm.
fn read_piece<'a>(text: &str, piece: &'a str) -> Result<Vec<Run<'a>>> {
    let (mut runs, mut begins, mut triangles, mut facet) =
        (Vec::new(), None, Vec::new(), Vec::new());
    let run = |begins, triangles: &[_]| Run { begins, patch: Patch::weld(triangles, |&it| it) };
    let mut read_line = |line: &'a str| -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        while let Some(word) = words.next() {
            let is = |keyword| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                facet.push(text::numbers(&mut words)?.map(f64::to_bits));
            } else if (is("endloop") || is("endfacet")) && !facet.is_empty() {
                ensure!(facet.len() >= 3, "a facet has {} vertices", facet.len());
                triangles.extend(facet[1..].windows(2).map(|side| [facet[0], side[0], side[1]]));
                facet.clear();
            } else if is("facet") {
                ensure!(facet.is_empty(), "the facet before this has no \"endloop\"");
            } else if is("solid") || is("endsolid") {
                let ended = begins.replace(text::split_word(line).1);
                if !triangles.is_empty() {
                    runs.push(run(ended, &triangles));
                    triangles.clear();
                }
                break;
            }
        }
        Ok(())
    };
    for line in text::lines(piece) {
        read_line(line).with_context(|| text::place(text, line))?;
    }
    ensure!(facet.is_empty(), "the file is cut short in a facet");
    runs.push(run(begins, &triangles));
    Ok(runs)
}
