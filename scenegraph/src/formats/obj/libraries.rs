//! Finds a model's MTL files, and the materials in them.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};

use super::mtl::{self, Definition};
use crate::formats::files::{Folder, Unavailable};
use crate::formats::text::{self, quote};

/// What exporters write after `usemtl` to mean "none", in lower case.
const NO_MATERIAL: [&str; 5] = ["", "(null)", "none", "default", "defaultmat"];

#[derive(Default)]
pub struct Libraries {
    definitions: Vec<Definition>,
    /// By each one's name; and by that in lower case, unless it is another's.
    by_name: HashMap<String, usize>,
    is_incomplete: bool,
}

impl Libraries {
    /// Reads what `mtllib` statements name. Where that yields nothing, the model and its library
    /// have probably been renamed together.
    pub fn read(statements: &[&str], folder: &Folder, warnings: &mut Vec<String>) -> Result<Self> {
        let (mut libraries, mut missing) = (Self::default(), Vec::new());
        let mut seen = HashSet::new();
        let names = statements.iter().flat_map(|statement| names(statement));
        for name in names.filter(|&name| seen.insert(name)) {
            missing.extend(libraries.add(name, folder)?);
        }
        if libraries.definitions.is_empty() && libraries.add(&own_name(folder), folder)?.is_none() {
            missing.clear();
        }
        libraries.is_incomplete = !missing.is_empty();
        warnings.extend(missing);

        let definitions = || libraries.definitions.iter().enumerate();
        let lowered = definitions().map(|(at, it)| (it.name.to_lowercase(), at));
        libraries.by_name =
            lowered.chain(definitions().map(|(at, it)| (it.name.clone(), at))).collect();
        Ok(libraries)
    }

    /// The material of this name. Its absence is worth a warning, unless that has a known cause.
    pub fn find(&self, name: &str, warnings: &mut Vec<String>) -> Option<&Definition> {
        let lowered = name.to_lowercase();
        let index = self.by_name.get(name).or_else(|| self.by_name.get(&lowered));
        let found = index.map(|&index| &self.definitions[index]);
        let trouble = match found {
            None if self.is_incomplete || NO_MATERIAL.contains(&&*lowered) => return None,
            None => "is in no MTL file, and is drawn grey",
            Some(definition) if definition.alpha() == 0.0 => "has \"d 0\", and is invisible",
            Some(_) => return found,
        };
        warnings.push(format!("material {} {trouble}", quote(name)));
        found
    }

    /// Returns a warning if the library cannot be had.
    fn add(&mut self, name: &str, folder: &Folder) -> Result<Option<String>> {
        let read = folder.read(name).and_then(|bytes| mtl::parse(&text::decode(&bytes), name));
        match read.with_context(|| quote(name)) {
            Ok(definitions) => self.definitions.extend(definitions),
            Err(error) if error.is::<Unavailable>() => {
                return Ok(Some(format!("materials are left out: {error:#}")));
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}

/// The libraries that may be read for these statements, and every image that they name.
pub fn file_names<'a>(statements: impl Iterator<Item = &'a str>, folder: &Folder) -> Vec<String> {
    let named = statements.flat_map(names).map(str::to_owned);
    let libraries: HashSet<String> = named.chain([own_name(folder)]).collect();
    let with_images = |library: String| {
        let bytes = folder.read(&library).unwrap_or_default();
        mtl::image_names(&text::decode(&bytes), &library).into_iter().chain([library])
    };
    libraries.into_iter().flat_map(with_images).collect()
}

fn own_name(folder: &Folder) -> String {
    format!("{}.mtl", folder.model_name())
}

/// Spaces part names, but exporters also leave them in names. So a name ends only at `.mtl`.
fn names(statement: &str) -> Vec<&str> {
    let lowered = statement.to_ascii_lowercase().replace('\t', " ");
    let mut ends: Vec<usize> = lowered.match_indices(".mtl ").map(|(at, _)| at + 4).collect();
    ends.push(statement.len());
    let starts = [0].into_iter().chain(ends.iter().copied());
    let names =
        starts.zip(&ends).map(|(start, &end)| statement[start..end].trim().trim_matches('"'));
    names.filter(|name| !name.is_empty() && !name.starts_with('#')).collect()
}
