//! Stanford's PLY, text or binary: one node, of faces, or else of edges, or else of points.
//!
//! The `ply-rs` crates are not used: they read on one thread, hand over each value by its name, and
//! take a text file's rows only one to a line.

mod header;
mod rows;
mod tables;

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cerium_rendering::glam::Affine2;
use cerium_rendering::{Encoding, Material, Sampler};

use super::files::Folder;
use super::images::{self, ImageFile};
use super::polygons::{self, Batch, Corners, Kind, Part, Smoothing};
use super::textures::{self, Picture, Request};
use super::{LoadOptions, plain, text};
use crate::model::{Content, Model, Original};
use header::{Format, Header};
use rows::Binary;
use tables::Tables;

pub(super) fn load(folder: &Folder, options: LoadOptions) -> Result<Model> {
    let mut warnings = Vec::new();
    let (header, tables) = parse(&folder.read_model()?, &mut warnings)?;
    let Tables { attributes, mut faces, edges } = tables;
    let loose =
        |corners| vec![Batch { part: 0, smoothing: Smoothing::Flat, corners, sizes: Vec::new() }];
    // Only the textures that faces use become parts.
    let mut used: Vec<usize> = faces.iter().map(|batch| batch.part).collect();
    used.sort_unstable();
    used.dedup();
    faces.iter_mut().for_each(|batch| batch.part = used.partition_point(|&it| it < batch.part));
    let name = |&texture: &usize| header.textures.get(texture).map(String::as_str);
    let names = used.iter().map(|texture| name(texture).filter(|_| !attributes.uvs.is_empty()));
    let (kind, batches, names) = if !faces.is_empty() {
        (Kind::Faces, faces, names.collect())
    } else if !edges.is_empty() {
        (Kind::Lines, loose(edges), vec![None])
    } else {
        (Kind::Points, loose(Corners::of_vertices(attributes.positions.len())), vec![None])
    };

    let is_lit = kind == Kind::Faces || !attributes.normals.is_empty();

    let read = |name: &&str| ImageFile::read(folder, name);
    let files = images::fetch_all(names.iter().flatten().copied(), read, &mut warnings)?;
    let request = |name| {
        let (picture, encoding) = (Picture::Image(name), Encoding::Srgb);
        files.contains_key(name).then(|| Request { picture, encoding, sampler: Sampler::default() })
    };
    let requests: Vec<_> = names.into_iter().map(|name| request(name?)).collect();
    // Scans carry the same colours in both their vertices and their texture.
    let part = |request: &Option<_>| Part {
        kind,
        uv_transform: request.map(|_| Affine2::IDENTITY),
        has_colors: request.is_none() && !attributes.colors.is_empty(),
    };
    let parts: Vec<Part> = requests.iter().map(part).collect();

    let (textures, built) = rayon::join(
        || textures::build(&files, requests.iter().flatten().copied(), options),
        || polygons::build(attributes, batches, &parts),
    );
    let (built, textures) = (built?, textures?);
    warnings.extend(built.warning);

    let materials = parts.iter().zip(requests).map(|(part, request)| {
        let texture = request.map(|request| Arc::clone(&textures[&request]));
        let plain = plain::material(part.has_colors || texture.is_some(), is_lit);
        Arc::new(Material { texture, ..plain })
    });
    let shape = Some(built.meshes.into_iter().zip(materials).collect());
    let content = Content { shape, ..Content::default() };
    let original = Original { name: Some(folder.model_name()), content, ..Original::default() };
    Ok(Model { originals: vec![original], origin: built.origin, warnings, ..Model::default() })
}

/// The images that its header names.
pub(super) fn file_names(folder: &Folder) -> Result<Vec<String>> {
    const ROOM_FOR_HEADER: u64 = 1 << 20;
    let start = folder.open_model()?.read_start(ROOM_FOR_HEADER)?;
    Ok(Header::parse(&without_mark(&start))?.textures)
}

/// A byte order mark means that an editor has saved the file, so it is text throughout.
fn without_mark(file: &[u8]) -> Cow<'_, [u8]> {
    match encoding_rs::Encoding::for_bom(file) {
        Some(_) => text::decode(file).into_owned().into_bytes().into(),
        None => file.into(),
    }
}

fn parse(file: &[u8], warnings: &mut Vec<String>) -> Result<(Header, Tables)> {
    let file = without_mark(file);
    let header = Header::parse(&file)?;
    let rest = &file[header.length..];
    let tables = if header.format == Format::Text {
        read_text(&header, &text::decode(rest))?
    } else {
        read_binary(&header, rest, warnings)?
    };
    Ok((header, tables))
}

fn read_binary(header: &Header, rest: &[u8], warnings: &mut Vec<String>) -> Result<Tables> {
    let mut bytes = Binary { rest, is_big_endian: header.format == Format::BigEndian };
    let tables = Tables::read(header, &mut bytes)?;
    // Padding does no harm. Anything else may mean that the rows are more, or wider, than declared.
    if bytes.rest.iter().any(|&byte| byte != 0 && !byte.is_ascii_whitespace()) {
        let spare = bytes.rest.len();
        warnings.push(format!("it holds {spare} more bytes than its header declares"));
    }
    Ok(tables)
}

fn read_text(header: &Header, text: &str) -> Result<Tables> {
    let mut words = text.split_ascii_whitespace();
    let tables = Tables::read(header, &mut words)?;
    // Then rows are wider than was declared, and all but the first have been misread.
    let has_more = words.next().is_some_and(|word| text::number(word).is_ok());
    ensure!(!has_more, "it holds more numbers than its header declares");
    Ok(tables)
}
