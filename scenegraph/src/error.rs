//! What can go wrong in loading, editing or walking a scene.

use std::path::PathBuf;

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Why a scene could not be loaded, edited or walked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A model file is unreadable, malformed, or past a limit.
    #[error("{}: {cause}", path.display())]
    Load {
        /// The model file.
        path: PathBuf,
        /// Where in it the fault lies, and what it is.
        cause: String,
    },
    /// The library has no original of this name.
    #[error("the library has no original named {0:?}")]
    UnknownName(String),
    /// The node that a handle named has been removed.
    #[error("the node has been removed")]
    StaleNode,
    /// A node was to become a child of itself, or of one of its descendants.
    #[error("a node cannot become its own descendant")]
    Cycle,
    /// A task of the walk failed.
    #[error(transparent)]
    Task(#[from] cerium_taskmanager::Error),
}
