//! Cerium.
