//! Names of originals as constants, so that the compiler catches a misspelt one.

use std::collections::{HashMap, HashSet};
use std::fmt;

use super::Library;

/// Names one original of a [`Library`]. A `&str` stands for the first original of that name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id<'a> {
    pub(crate) name: &'a str,
    pub(crate) namesake: usize,
}

impl<'a> Id<'a> {
    /// The first original called `name`.
    pub const fn new(name: &'a str) -> Self {
        Self { name, namesake: 0 }
    }

    /// One of several originals of this name, counted from 0 in depth-first order.
    pub const fn nth(self, namesake: usize) -> Self {
        Self { namesake, ..self }
    }

    /// The original's name.
    pub const fn name(self) -> &'a str {
        self.name
    }
}

impl<'a> From<&'a str> for Id<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

impl<'a> From<&'a String> for Id<'a> {
    fn from(name: &'a String) -> Self {
        Self::new(name)
    }
}

impl fmt::Display for Id<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namesake {
            0 => f.write_str(self.name),
            namesake => write!(f, "{}.nth({namesake})", self.name),
        }
    }
}

/// The source of a Rust module with an [`Id`] constant for each named original of `libraries`.
///
/// `Left wing` and `LeftWing` both give `LEFT_WING`, and whichever comes second gets `LEFT_WING_2`.
/// A name that several libraries share has one constant, which suits them all.
pub fn ids_module<'a>(libraries: impl IntoIterator<Item = &'a Library>) -> String {
    let (mut ids, mut known) = (Vec::new(), HashSet::new());
    for library in libraries {
        let mut namesakes = HashMap::new();
        for name in library.originals().filter_map(|original| original.name) {
            let namesake = *namesakes.entry(name).and_modify(|count| *count += 1).or_insert(0);
            let id = Id { name, namesake };
            ids.extend(known.insert(id).then_some(id));
        }
    }

    let mut module = String::from(
        "//! The names of originals. Written by `cerium ids`.\n\n\
         #![allow(dead_code, unused_imports)]\n\n\
         use cerium::scenegraph::Id;\n",
    );
    for (id, constant) in ids.iter().zip(constants(&ids)) {
        // Debug's escapes are those of a string literal.
        let nth = if id.namesake == 0 { String::new() } else { format!(".nth({})", id.namesake) };
        module += &format!("\npub const {constant}: Id = Id::new({:?}){nth};", id.name);
    }
    module + "\n"
}

/// A different identifier for each id. A suffix never takes the identifier of another name.
fn constants(ids: &[Id]) -> Vec<String> {
    let stems: Vec<String> = ids.iter().map(|id| identifier(id.name)).collect();
    let mut taken: HashSet<String> = stems.iter().cloned().collect();
    let mut suffixes: HashMap<&str, usize> = HashMap::new();
    let mut constants = Vec::new();
    for stem in &stems {
        let suffix = suffixes.entry(stem).or_insert(0);
        constants.push(loop {
            *suffix += 1;
            let constant = if *suffix == 1 { stem.clone() } else { format!("{stem}_{suffix}") };
            if *suffix == 1 || taken.insert(constant.clone()) {
                break constant;
            }
        });
    }
    constants
}

/// `name` in ASCII capitals. Other letters appear as their code points.
fn identifier(name: &str) -> String {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for letter in name.chars() {
        match letter {
            'A'..='Z' if follows_lowercase => spaced.extend([' ', letter]),
            _ if letter.is_ascii_alphanumeric() => spaced.push(letter.to_ascii_uppercase()),
            _ if letter.is_alphanumeric() => spaced += &format!(" U{:04X} ", u32::from(letter)),
            _ => spaced.push(' '),
        }
        follows_lowercase = letter.is_ascii_lowercase();
    }
    let mut words: Vec<&str> = spaced.split_whitespace().collect();
    if !words.first().is_some_and(|word| word.starts_with(char::is_alphabetic)) {
        words.insert(0, "NODE");
    }
    words.join("_")
}
