//! The pipeline, through its public interface, against independent answers.

mod blending;
mod coverage;
mod frames;
mod hostile;
mod lighting;
mod memory;
mod meshes;
mod occlusion;
mod reference;
mod same_bytes;
mod scenes;
mod support;
mod tapestries;
mod texturing;
