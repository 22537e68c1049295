//! What can go wrong.

use std::path::PathBuf;
use std::{fmt, io};

use crate::output::printable;
use crate::{rendering, scenegraph, taskmanager};

/// A result whose error may come from any part of Cerium.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error from any part of Cerium.
///
/// Its `Debug` form is its message, because that is what a `main` that returns it prints.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// From loading or editing a scene.
    #[error(transparent)]
    Scene(#[from] scenegraph::Error),
    /// From drawing, or from making what is drawn.
    #[error(transparent)]
    Rendering(#[from] rendering::Error),
    /// From the workers.
    #[error(transparent)]
    Task(#[from] taskmanager::Error),
    /// An option is out of range, or contradicts another.
    #[error("{0}")]
    Option(String),
    /// A file could not be read, or is not what it should be.
    #[error("cannot read {}: {cause}", path.display())]
    Read {
        /// As the user wrote it.
        path: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
    /// A file could not be written.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// As the user wrote it.
        path: PathBuf,
        /// What is wrong.
        cause: io::Error,
    },
    /// A display could not be opened, or has gone away.
    #[error("{0}")]
    Display(String),
}

/// Lets `?` pass any of Cerium's errors out of a scene's hooks.
impl From<Error> for scenegraph::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Scene(error) => error,
            other => Self::Other(other.into()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&printable(&self.to_string()))
    }
}
