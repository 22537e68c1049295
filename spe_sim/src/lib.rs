//! A Cell SPE's local store and DMA, simulated.
