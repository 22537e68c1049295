//! Output names with places for the model's name and the frame's number.

use std::ffi::{OsStr, OsString};
use std::path::{self, Path, PathBuf};

/// More digits than any frame's number has.
const MOST_DIGITS: usize = 20;

#[derive(Clone)]
pub struct Template(Vec<Piece>);

#[derive(Clone)]
enum Piece {
    Text(OsString),
    /// `{model}`
    Stem,
    /// `{model.ext}`
    FileName,
    /// `{folder}`
    Folder,
    /// `{frame}` or `{frame:4}`
    Frame {
        digits: usize,
    },
}

impl Template {
    /// Braces around any other word are just text.
    pub fn new(name: &Path) -> Self {
        let Some(name) = name.to_str() else { return Self(vec![Piece::Text(name.into())]) };
        let mut pieces = Vec::new();
        for run in name.split_inclusive('}') {
            let place = run.rsplit_once('{').and_then(|(before, rest)| {
                Some([Piece::Text(before.into()), Piece::named(rest.strip_suffix('}')?)?])
            });
            pieces.extend(place.map_or_else(|| vec![Piece::Text(run.into())], Vec::from));
        }
        Self(pieces)
    }

    pub fn names_model(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Stem | Piece::FileName | Piece::Folder))
    }

    pub fn names_frame(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Frame { .. }))
    }

    /// The same name with `word` in the place of the frame's number.
    pub fn without_frame(&self, word: &str) -> Self {
        let replace = |piece: &Piece| match piece {
            Piece::Frame { .. } => Piece::Text(word.into()),
            other => other.clone(),
        };
        Self(self.0.iter().map(replace).collect())
    }

    pub fn fill(&self, model: &Path, frame: usize) -> PathBuf {
        let mut name = OsString::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => name.push(text),
                Piece::Stem => name.push(harmless(model.file_stem())),
                Piece::FileName => name.push(harmless(model.file_name())),
                Piece::Folder => {
                    let model = path::absolute(model).unwrap_or_default();
                    name.push(harmless(model.parent().and_then(Path::file_name)));
                }
                Piece::Frame { digits } => name.push(format!("{frame:0digits$}")),
            }
        }
        name.into()
    }
}

impl Piece {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "model" => Self::Stem,
            "model.ext" => Self::FileName,
            "folder" => Self::Folder,
            "frame" => Self::Frame { digits: 1 },
            _ => {
                let digits: usize = word.strip_prefix("frame:")?.parse().ok()?;
                Self::Frame { digits: digits.min(MOST_DIGITS) }
            }
        })
    }
}

/// A model called "...glb" must not turn "{model}/x.png" into "../x.png".
fn harmless(name: Option<&OsStr>) -> &OsStr {
    name.filter(|&name| name != "." && name != "..").unwrap_or("_".as_ref())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_place_is_filled_once() {
        for (template, model, expected) in [
            ("{folder}-{model}-{frame:3}.png", "a/b/c.d.glb", "b-c.d-007.png"),
            ("{model.ext}{frame}", "c.glb", "c.glb7"),
            ("{model}.png", "{frame}.glb", "{frame}.png"),
            ("{{model}}{other}{frame:x}{", "c.glb", "{c}{other}{frame:x}{"),
            ("{model}/x.png", "...glb", "_/x.png"),
        ] {
            let filled = Template::new(template.as_ref()).fill(model.as_ref(), 7);
            assert_eq!(filled, Path::new(expected));
        }
    }
}
