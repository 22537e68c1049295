//! What the benchmarks share: generated scenes, a way to play them, and one rule for timing.

pub mod lamps;
pub mod model;
pub mod options;
pub mod player;
pub mod scene;
pub mod scenes;
pub mod shapes;
pub mod sky;
pub mod style;
pub mod subject;
pub mod timing;
