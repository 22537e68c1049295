//! Cerium's scene graph and file formats.
