//! Wavefront OBJ, with its MTL files.
//!
//! Each object becomes a node, or each group where groups tell more apart. A node has a mesh for
//! each material that it uses, wherever in the file its faces are.
//!
//! The `tobj` crate is not used: it reads on one thread and only UTF-8, and cuts every polygon into
//! a fan, which is wrong for one that is not convex.

mod libraries;
mod materials;
mod mtl;
mod parse;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use anyhow::Result;

use super::files::Folder;
use super::images::{self, ImageFile};
use super::polygons::{self, Attributes, Batch, Corners, Kind, Part, Smoothing};
use super::{LoadOptions, plain, text, textures};
use crate::model::{Content, Model, Original};
use libraries::Libraries;
use materials::Maps;
use mtl::Definition;
use parse::Statement;

/// What the elements of one mesh have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PartKey {
    node: usize,
    style: usize,
}

/// What the meshes that share a material have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Style {
    material: usize,
    kind: Kind,
    has_uvs: bool,
}

/// Distinct values, numbered in the order in which they first come.
struct Numbering<T> {
    values: Vec<T>,
    numbers: HashMap<T, usize>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: HashMap::new() }
    }
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}

/// A file's elements, sorted into nodes and meshes.
#[derive(Default)]
struct Layout<'a> {
    libraries: Vec<&'a str>,
    nodes: Numbering<&'a str>,
    materials: Numbering<&'a str>,
    styles: Numbering<Style>,
    parts: Numbering<PartKey>,
    batches: Vec<Batch>,
    has_free_forms: bool,
    first_garbled: Option<&'a str>,
}

pub(super) fn load(folder: &Folder, options: LoadOptions) -> Result<Model> {
    let bytes = folder.read_model()?;
    let text = text::decode(&bytes);
    let (attributes, statements) = parse::parse(&text)?;
    let layout = Layout::new(statements, &attributes);
    let styles = &layout.styles.values;

    let mut warnings = Vec::new();
    if layout.has_free_forms {
        warnings.push("free-form curves and surfaces are not drawn".to_owned());
    } else if let Some(line) = layout.first_garbled {
        let (place, line) = (text::place(&text, line), text::quote(line));
        warnings.push(format!("{place} is not OBJ, and is left out with any like it: {line}"));
    }
    let libraries = Libraries::read(&layout.libraries, folder, &mut warnings)?;
    let undefined = Definition::default();
    let find = |name: &&str| libraries.find(name, &mut warnings).unwrap_or(&undefined);
    let definitions: Vec<_> = layout.materials.values.iter().map(find).collect();
    let images_of = |style: &Style| definitions[style.material].image_names(options);
    let is_unmapped = |style: &Style| !style.has_uvs && images_of(style).next().is_some();
    if styles.iter().any(|style| style.kind == Kind::Faces && is_unmapped(style)) {
        warnings.push("faces without texture coordinates are drawn untextured".to_owned());
    }
    let names = styles.iter().filter(|style| style.has_uvs).flat_map(images_of);
    let files = images::fetch_all(names, |name| ImageFile::read(folder, name), &mut warnings)?;
    let maps_of = |style: &Style| match style.has_uvs {
        true => Maps::new(definitions[style.material], &files, options.pbr_maps),
        false => Maps::default(),
    };
    let maps: Vec<Maps> = styles.iter().map(maps_of).collect();

    // Scans carry the same colours in both their vertices and their texture.
    let (has_colors, has_normals) = (!attributes.colors.is_empty(), !attributes.normals.is_empty());
    let shows_colors = |style: usize| has_colors && !maps[style].has_diffuse();
    let part = |&PartKey { style, .. }: &PartKey| Part {
        kind: styles[style].kind,
        uv_transform: maps[style].uv_transform(),
        has_colors: shows_colors(style),
    };
    let parts: Vec<Part> = layout.parts.values.iter().map(part).collect();
    let (textures, built) = rayon::join(
        || textures::build(&files, maps.iter().flat_map(Maps::requests), options),
        || polygons::build(attributes, layout.batches, &parts),
    );
    let (built, textures) = (built?, textures?);
    warnings.extend(built.warning);

    let material = |(at, style): (usize, &Style)| {
        let is_lit = style.kind == Kind::Faces || has_normals;
        let plain = plain::material(shows_colors(at) || maps[at].has_diffuse(), is_lit);
        Arc::new(definitions[style.material].material(
            plain,
            &maps[at],
            &textures,
            shows_colors(at),
        ))
    };
    let materials: Vec<_> = styles.iter().enumerate().map(material).collect();
    let mut shapes = vec![Vec::new(); layout.nodes.values.len()];
    for (PartKey { node, style }, mesh) in layout.parts.values.into_iter().zip(built.meshes) {
        shapes[node].push((mesh, Arc::clone(&materials[style])));
    }
    let original = |(name, shape): (&str, Vec<_>)| Original {
        name: Some(if name.is_empty() { folder.model_name() } else { name.to_owned() }),
        content: Content { shape: Some(shape.into()), ..Content::default() },
        ..Original::default()
    };
    let originals = layout.nodes.values.into_iter().zip(shapes).map(original).collect();
    Ok(Model { originals, origin: built.origin, warnings, ..Model::default() })
}

/// The model's libraries, and every image that they name.
pub(super) fn file_names(folder: &Folder) -> Result<Vec<String>> {
    let bytes = folder.read_model()?;
    Ok(libraries::file_names(parse::library_statements(&text::decode(&bytes)), folder))
}

impl<'a> Layout<'a> {
    fn new(mut statements: Vec<Statement<'a>>, attributes: &Attributes) -> Self {
        statements.retain(|it| !matches!(it, Statement::Elements(_, all, _) if all.is_empty()));
        // Vertices alone are a cloud of points.
        if !statements.iter().any(|it| matches!(it, Statement::Elements(..) | Statement::FreeForm))
        {
            let points = Corners::of_vertices(attributes.positions.len());
            statements.push(Statement::Elements(Kind::Points, points, Vec::new()));
        }
        let (by_group, uv_count) = (goes_by_group(&statements), attributes.uvs.len());
        let mut layout = Self::default();
        let (mut node, mut material, mut smoothing) = ("", "", Smoothing::Creased);
        for statement in statements {
            match statement {
                Statement::Object(name) if !by_group => node = name,
                Statement::Group(name) if by_group => node = name,
                Statement::Object(_) | Statement::Group(_) => {}
                Statement::Material(name) => material = name,
                Statement::Libraries(names) => layout.libraries.push(names),
                Statement::Smoothing(now) => smoothing = now,
                Statement::FreeForm => layout.has_free_forms = true,
                Statement::Garbled(line) => _ = layout.first_garbled.get_or_insert(line),
                Statement::Elements(kind, corners, sizes) => {
                    let style = layout.styles.number(Style {
                        material: layout.materials.number(material),
                        kind,
                        has_uvs: uv_count > 0
                            && corners.iter().any(|it| (it.uv as usize) < uv_count),
                    });
                    let part =
                        layout.parts.number(PartKey { node: layout.nodes.number(node), style });
                    layout.batches.push(Batch { part, smoothing, corners, sizes });
                }
            }
        }
        layout
    }
}

/// Some exporters part a model by `o`, and use `g` for materials. Others know only `g`.
fn goes_by_group(statements: &[Statement]) -> bool {
    let (mut objects, mut groups) = (HashSet::new(), HashSet::new());
    for statement in statements {
        match statement {
            Statement::Object(name) => _ = objects.insert(name),
            Statement::Group(name) => _ = groups.insert(name),
            _ => {}
        }
    }
    objects.len() <= 1 && groups.len() > objects.len()
}
