//! What the renderer can refuse.

use crate::SimdLevel;

/// Why something could not be built or drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A [`Geometry`](crate::Geometry) contradicts itself.
    #[error("invalid mesh: {0}")]
    Mesh(String),
    /// A texture's size is out of range, or does not match its texels.
    #[error("invalid texture: {0}")]
    Texture(String),
    /// A frame's size is out of range, or does not fit its buffer or in memory.
    #[error("invalid frame: {0}")]
    Frame(String),
    /// A camera describes no view.
    #[error("invalid camera: {0}")]
    Camera(&'static str),
    /// A [`DrawList`](crate::DrawList) is past a limit, or names a part that it lacks.
    #[error("invalid draw list: {0}")]
    DrawList(String),
    /// An option is out of range.
    #[error("{0}")]
    Option(String),
    /// The processor lacks the instruction set that was asked for.
    #[error("this processor does not support {0}")]
    Unsupported(SimdLevel),
    /// One of the pipeline's tasks failed.
    #[error(transparent)]
    Task(#[from] cerium_taskmanager::Error),
}

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
