//! The statements of an OBJ file.
//!
//! A negative index counts back from its own line, so a piece of the text cannot be read alone.
//! A first quick pass counts each piece's vertices. Then all pieces are parsed at once, with every
//! index checked where its line is known.

use std::borrow::Cow;
use std::iter::from_fn;

use anyhow::{Context, Result, bail, ensure};
use cerium_rendering::glam::DVec3;
use rayon::prelude::*;

use crate::formats::plain::{self, UNCOLORED};
use crate::formats::polygons::{Attributes, Corner, Corners, Kind, NONE, Smoothing};
use crate::formats::text::{self, quote};
use crate::formats::{limits, try_map};

/// What a file says besides its vertices.
pub enum Statement<'a> {
    Object(&'a str),
    Group(&'a str),
    Material(&'a str),
    Libraries(&'a str),
    Smoothing(Smoothing),
    /// A run of faces, lines or points, as a [`Batch`](crate::formats::polygons::Batch) holds them.
    Elements(Kind, Corners, Vec<u32>),
    FreeForm,
    /// A line that is neither a comment nor any exporter's statement.
    Garbled(&'a str),
}

/// How many positions, texture coordinates and normals there are: the order of a corner's indices.
type Counts = [usize; 3];

#[derive(Default)]
struct Piece<'a> {
    /// What the earlier pieces hold, and what the whole file does.
    before: Counts,
    total: Counts,
    attributes: Attributes,
    statements: Vec<Statement<'a>>,
}

pub fn parse(text: &str) -> Result<(Attributes, Vec<Statement<'_>>)> {
    let pieces = text::pieces(text, |line| !line.ends_with('\\'));
    let counts: Vec<_> = pieces.par_iter().map(|piece| count(piece)).collect();
    limits::TRIANGLES.check(counts.iter().map(|&(_, faces)| faces))?;
    let mut total = [0; 3];
    let mut start = |(counts, _): (Counts, _)| {
        let before = total;
        total = [0, 1, 2].map(|list| before[list] + counts[list]);
        before
    };
    let pieces: Vec<_> = pieces.into_iter().zip(counts.into_iter().map(&mut start)).collect();
    limits::VERTICES.check(total.into_iter().max().map(|most| most as u64))?;
    ensure!(total[0] > 0, "it holds no vertices: no line begins with \"v\"");

    let pieces = try_map(&pieces, |&(source, before)| {
        let mut piece = Piece { before, total, ..Piece::default() };
        for line in statements(source) {
            piece.read(line).with_context(|| text::place(text, line))?;
        }
        Ok(piece)
    })?;
    Ok(join(pieces))
}

fn join(pieces: Vec<Piece>) -> (Attributes, Vec<Statement>) {
    let (mut attributes, statements): (Vec<_>, Vec<_>) =
        pieces.into_iter().map(|piece| (piece.attributes, piece.statements)).unzip();
    if attributes.iter().any(|piece| !piece.colors.is_empty()) {
        attributes
            .iter_mut()
            .for_each(|piece| piece.colors.resize(piece.positions.len(), UNCOLORED));
    }
    let mut attributes = Attributes::join(attributes);
    plain::linearize(&mut attributes.colors);
    (attributes, statements.into_iter().flatten().collect())
}

/// What follows each `mtllib`, found without parsing the rest.
pub fn library_statements(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr2_iter(b'm', b'M', text.as_bytes()).filter_map(|at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        let begins_line = before.is_empty() || before.ends_with(['\n', '\r']);
        let line = text::lines(begins_line.then(|| &text[at..])?).next()?;
        let (keyword, rest) = text::split_word(line);
        keyword.eq_ignore_ascii_case("mtllib").then_some(rest)
    })
}

/// Lines, each with those that a backslash joins to it. Names and comments may end in one too, as
/// Windows folders do, so only lines of numbers go on.
fn statements(mut rest: &str) -> impl Iterator<Item = &str> {
    from_fn(move || {
        let start = rest.trim_ascii_start();
        let mut line = text::take_line(&mut rest)?;
        let is_numbers = |keyword: &str| keyword.len() <= 2 && keyword.starts_with(['v', 'f', 'l']);
        while line.ends_with('\\')
            && is_numbers(text::split_word(line).0)
            && text::take_line(&mut rest).is_some()
        {
            line = start[..start.len() - rest.len()].trim_ascii_end();
        }
        Some(line)
    })
}

/// The list that a keyword adds to.
fn list_of(keyword: &str) -> Option<usize> {
    match keyword.as_bytes() {
        [b'v' | b'V'] => Some(0),
        [b'v' | b'V', b't' | b'T'] => Some(1),
        [b'v' | b'V', b'n' | b'N'] => Some(2),
        _ => None,
    }
}

/// What a piece adds to the lists, and how many faces it has.
fn count(piece: &str) -> (Counts, u64) {
    let (mut counts, mut faces) = ([0; 3], 0);
    for (keyword, _) in statements(piece).map(text::split_word) {
        match list_of(keyword) {
            Some(list) => counts[list] += 1,
            None => faces += u64::from(keyword == "f"),
        }
    }
    (counts, faces)
}

impl<'a> Piece<'a> {
    fn read(&mut self, line: &'a str) -> Result<()> {
        let (keyword, rest) = text::split_word(line);
        let is_joined = memchr::memchr(b'\\', rest.as_bytes()).is_some();
        let numbers = if is_joined { Cow::Owned(rest.replace('\\', " ")) } else { rest.into() };
        let words = numbers.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        if let Some(list) = list_of(keyword) {
            return self.read_attribute(list, words);
        }
        let is = |name| keyword.eq_ignore_ascii_case(name);
        let statement = match () {
            () if is("f") || is("fo") => return self.read_elements(Kind::Faces, words),
            () if is("l") => return self.read_elements(Kind::Lines, words),
            () if is("p") => return self.read_elements(Kind::Points, words),
            () if is("s") => Statement::Smoothing(smoothing(text::split_word(rest).0)),
            () if is("o") => Statement::Object(rest),
            () if is("g") => Statement::Group(rest),
            () if is("usemtl") => Statement::Material(rest),
            () if is("mtllib") => Statement::Libraries(rest),
            () if is("surf") || is("curv") => Statement::FreeForm,
            () if keyword.starts_with('#') || is_word(keyword) => return Ok(()),
            () if matches!(self.statements.last(), Some(Statement::Garbled(_))) => return Ok(()),
            () => Statement::Garbled(line),
        };
        self.statements.push(statement);
        Ok(())
    }

    fn read_attribute<'w>(
        &mut self,
        list: usize,
        mut words: impl Iterator<Item = &'w str>,
    ) -> Result<()> {
        let Attributes { positions, normals, uvs, colors } = &mut self.attributes;
        match list {
            0 => {
                positions.push(DVec3::from(text::numbers(&mut words)?));
                // One more number is a weight, which only curves use. Three more are a colour.
                if let (Some(red), Some(green), Some(blue)) =
                    (words.next(), words.next(), words.next())
                {
                    let [red, green, blue] = text::numbers(&mut [red, green, blue].into_iter())?;
                    colors.resize(positions.len() - 1, UNCOLORED);
                    colors.push([red as f32, green as f32, blue as f32, 1.0]);
                }
            }
            1 => {
                let [u] = text::numbers(&mut words)?;
                uvs.push([u as f32, words.next().map_or(Ok(0.0), text::number)? as f32]);
            }
            _ => normals.push(text::numbers(&mut words)?.map(|number| number as f32)),
        }
        Ok(())
    }

    fn read_elements<'w>(
        &mut self,
        kind: Kind,
        words: impl Iterator<Item = &'w str>,
    ) -> Result<()> {
        let Attributes { positions, uvs, normals, .. } = &self.attributes;
        let own = [positions.len(), uvs.len(), normals.len()];
        let so_far = [0, 1, 2].map(|list| self.before[list] + own[list]);
        if !matches!(self.statements.last(), Some(Statement::Elements(last, ..)) if *last == kind) {
            self.statements.push(Statement::Elements(kind, Corners::default(), Vec::new()));
        }
        let Some(Statement::Elements(_, corners, sizes)) = self.statements.last_mut() else {
            unreachable!("a run of this kind has just been begun");
        };
        let start = corners.len();
        for word in words {
            // A line's inner corners end one segment and begin the next.
            if kind == Kind::Lines && corners.len() >= start + 2 {
                corners.push(corners.get(corners.len() - 1));
            }
            let mut corner = corner(word, so_far, self.total)?;
            // The normals that are made for faces must not light lines and points.
            if kind != Kind::Faces && self.total[2] == 0 {
                corner.normal = NONE;
            }
            corners.push(corner);
        }
        match (kind, corners.len() - start) {
            (Kind::Faces, size @ 3..) => sizes.push(size as u32),
            (Kind::Faces, _) | (Kind::Lines, 1) => corners.truncate(start),
            _ => {}
        }
        Ok(())
    }
}

fn is_word(keyword: &str) -> bool {
    keyword.starts_with(|it: char| it.is_ascii_alphabetic())
        && keyword.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn smoothing(word: &str) -> Smoothing {
    match word.parse() {
        Ok(group @ 1..) => Smoothing::Group(group),
        _ if word.eq_ignore_ascii_case("on") => Smoothing::Group(1),
        _ => Smoothing::Flat,
    }
}

/// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
fn corner(word: &str, so_far: Counts, total: Counts) -> Result<Corner> {
    let mut indices = [NONE; 3];
    let mut rest = word;
    for (list, noun) in ["vertex", "texture coordinate", "normal"].into_iter().enumerate() {
        let end = rest.bytes().position(|byte| byte == b'/').unwrap_or(rest.len());
        let number = &rest[..end];
        rest = rest.get(end + 1..).unwrap_or_default();
        // Exporters write indices for lists that they leave out, and 0 for "none".
        if list > 0 && (total[list] == 0 || matches!(number, "" | "0")) {
            // An empty list lacks the position's index too, which takes no room to keep.
            indices[list] = if total[list] == 0 { indices[0] } else { NONE };
            continue;
        }
        let Ok(number) = number.parse::<i64>() else {
            bail!("{} is not a corner such as 1, 1/2, 1//3 or 1/2/3", quote(word));
        };
        let index = if number < 0 { so_far[list] as i64 + number } else { number - 1 };
        let count = total[list];
        ensure!(
            (0..count as i64).contains(&index),
            "there is no {noun} {number}: the file has {count}, counted from 1"
        );
        indices[list] = index as u32;
    }
    let [position, uv, normal] = indices;
    Ok(Corner { position, uv, normal, color: position })
}
