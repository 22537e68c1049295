//! One of a file's cameras or animations, as the user names it.

use std::ops::Range;

use anyhow::{Result, bail};

/// How many names an error lists.
const LISTED: usize = 12;

/// The word that chooses them all.
pub const ALL: &str = "all";

/// The indices of what `choice` stands for among `names`: an index, a name, or [`ALL`]. An index
/// comes first, so that every item can be chosen whatever the file calls it.
pub fn resolve(choice: &str, names: &[Option<&str>], noun: &str) -> Result<Range<usize>> {
    let by_index = choice.parse().ok().filter(|&index| index < names.len());
    match by_index.or_else(|| names.iter().position(|&name| name == Some(choice))) {
        _ if names.is_empty() => bail!("it has no {noun}s"),
        _ if choice == ALL => Ok(0..names.len()),
        Some(index) => Ok(index..index + 1),
        None => bail!("it has no {noun} {choice}: its {noun}s are {}", list(names)),
    }
}

fn list(names: &[Option<&str>]) -> String {
    let entry = |(index, name): (usize, &Option<&str>)| match name {
        Some(name) => format!("{index} {name:?}"),
        None => index.to_string(),
    };
    let entries: Vec<_> = names.iter().enumerate().take(LISTED).map(entry).collect();
    match names.len().saturating_sub(LISTED) {
        0 => entries.join(", "),
        more => format!("{} and {more} more", entries.join(", ")),
    }
}
