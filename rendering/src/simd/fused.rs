//! Multiply-adds that round once, on every level.

use fearless_simd::Level;

use super::*;

pub(crate) trait Fused<S: Simd>: Sized {
    /// `self * a + b`
    fn fma(self, a: impl SimdInto<Self, S>, b: impl SimdInto<Self, S>) -> Self;
    /// `self * a - b`
    fn fms(self, a: impl SimdInto<Self, S>, b: Self) -> Self;
}

impl<S: Simd> Fused<S> for f32x16<S> {
    #[cfg_attr(optimized, inline(always))]
    fn fma(self, a: impl SimdInto<Self, S>, b: impl SimdInto<Self, S>) -> Self {
        let (a, b) = (a.simd_into(self.simd), b.simd_into(self.simd));
        match self.simd.level() {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) | Level::Avx2(_) => self.mul_add(a, b),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => self.mul_add(a, b),
            _ => emulated(self, a, b),
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn fms(self, a: impl SimdInto<Self, S>, b: Self) -> Self {
        self.fma(a, -b)
    }
}

/// Hundreds of instructions. A copy at each use would triple the time that this crate takes to build.
#[inline(never)]
fn emulated<S: Simd>(x: f32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    x.mul_add_precise(a, b)
}
