//! The `cerium` command, end to end.

mod batches;
mod bench;
mod buffers;
mod cameras;
mod faults;
mod inspection;
mod look;
mod models;
mod pictures;
mod sandbox;
mod sequences;
mod view;
