//! What can go wrong in loading, editing or playing a scene.

use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a scene could not be loaded, edited or played.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model, image or font file is unreadable, malformed, or past a limit.
    #[error("{}: {cause}", path.display())]
    Load {
        /// The file.
        path: PathBuf,
        /// Where in it the fault lies, and what it is.
        cause: String,
    },
    /// Bytes that were to be a font are not one.
    #[error("not a TrueType or OpenType font")]
    NotAFont,
    /// The library has no original of this name.
    #[error("the library has no original named {name:?}{}", suggest(near))]
    UnknownName {
        /// What was asked for.
        name: String,
        /// The names that are most like it, the nearest first.
        near: Vec<String>,
    },
    /// The model has no animation of this name or number.
    #[error("the model has no animation {name:?}{}", suggest(near))]
    UnknownAnimation {
        /// What was asked for.
        name: String,
        /// The names that are most like it, the nearest first.
        near: Vec<String>,
    },
    /// The node that a handle named has been removed.
    #[error("the node has been removed")]
    StaleNode,
    /// A node was to become a child of itself, or of one of its descendants.
    #[error("a node cannot become its own descendant")]
    Cycle,
    /// A node that has no lens was to be looked through.
    #[error("the node is not a camera")]
    NotACamera,
    /// A mesh or a texture could not be made.
    #[error(transparent)]
    Rendering(#[from] cerium_rendering::Error),
    /// A task failed, as it does when a behaviour panics.
    #[error(transparent)]
    Task(#[from] cerium_taskmanager::Error),
    /// A program's own error, from a command or a step hook.
    #[error(transparent)]
    Other(#[from] Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    pub(crate) fn load(path: impl Into<PathBuf>, cause: impl std::fmt::Display) -> Self {
        Self::Load { path: path.into(), cause: format!("{cause:#}") }
    }
}

/// The few of `names` that are most like `wanted`, whatever their case.
pub(crate) fn nearest<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> Vec<String> {
    // Comparing takes quadratic time, and a file's names may be of any length.
    let fold = |name: &str| name.chars().take(64).flat_map(char::to_lowercase).collect::<String>();
    let wanted = fold(wanted);
    let mut ranked: Vec<_> =
        names.map(|name| (strsim::jaro_winkler(&wanted, &fold(name)), name)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    ranked.dedup();
    ranked.iter().take(4).map(|(_, name)| (*name).to_owned()).collect()
}

fn suggest(near: &[String]) -> String {
    let quoted: Vec<_> = near.iter().map(|name| format!("{name:?}")).collect();
    if near.is_empty() { String::new() } else { format!("; nearest: {}", quoted.join(", ")) }
}
