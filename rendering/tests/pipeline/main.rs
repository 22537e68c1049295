//! The pipeline, through its public interface, against independent answers.

#![expect(clippy::disallowed_methods, reason = "the platform's maths gives independent answers")]

mod antialiasing;
mod blending;
mod coverage;
mod frames;
mod hostile;
mod lighting;
mod memory;
mod meshes;
mod occlusion;
mod pbr;
mod programs;
mod reference;
mod same_bytes;
mod scenes;
mod screen;
mod shadows;
mod strokes;
mod support;
mod tapestries;
mod texturing;
