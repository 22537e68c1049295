//! Random numbers that a replay reproduces.
//!
//! The generator is SplitMix64. It is written out here because its sequence must never change: a
//! recorded game depends on it.

use std::ops::Range;

use cerium_rendering::glam::Vec3;

/// A source of random numbers that are the same on every machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Random(u64);

impl Random {
    /// The source that this seed stands for.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// Any 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number between the ends of `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let fraction = (self.bits() >> 40) as f32 / (1 << 24) as f32;
        range.start + fraction * (range.end - range.start)
    }

    /// A whole number below `count`, or 0 if that is 0.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True, with this probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.range(0.0..1.0) < probability
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Vec3 {
        let z = self.range(-1.0..1.0);
        let (sin, cos) = libm::sincosf(self.range(0.0..std::f32::consts::TAU));
        let radius = (1.0 - z * z).sqrt();
        Vec3::new(radius * cos, radius * sin, z)
    }

    /// Another source for each `key`, which leaves this one as it is.
    pub(crate) fn branch(&self, key: u64) -> Self {
        Self(Self(self.0 ^ key).bits())
    }
}
