//! Cerium's software rendering pipeline.
