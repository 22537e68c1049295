//! Sixteen doubles, for what floats cannot hold exactly.

use std::ops::{Add, Mul, Sub};

use super::*;

#[derive(Clone, Copy)]
pub(crate) struct Doubles<S: Simd>([f64x8<S>; 2]);

impl<S: Simd> From<f32x16<S>> for Doubles<S> {
    #[cfg_attr(optimized, inline(always))]
    fn from(floats: f32x16<S>) -> Self {
        Self(floats.widen().into())
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd> $name for Doubles<S> {
            type Output = Self;

            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(each!(half in [0, 1] => self.0[half].$method(other.0[half])))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl<S: Simd> Doubles<S> {
    #[cfg_attr(optimized, inline(always))]
    pub fn splat(simd: S, value: f64) -> Self {
        Self([f64x8::splat(simd, value); 2])
    }

    /// One lane's value in every lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn of_lane(&self, lane: usize) -> Self {
        Self::splat(self.0[0].simd, self.0[lane / 8 % 2][lane % 8])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn recip(self) -> Self {
        Self(each!(half in [0, 1] => 1.0 / self.0[half]))
    }

    /// Fused on some levels only, so only for results whose last bit does not matter.
    #[cfg_attr(optimized, inline(always))]
    pub fn mul_add(self, a: Self, b: Self) -> Self {
        Self(each!(half in [0, 1] => self.0[half].mul_add(a.0[half], b.0[half])))
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_floats(self) -> f32x16<S> {
        self.0[0].narrow(self.0[1])
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn to_array(self) -> [f64; LANES] {
        bytemuck::must_cast([*self.0[0], *self.0[1]])
    }

    /// The sign, the exponent and the first 20 bits of the mantissa.
    #[cfg_attr(optimized, inline(always))]
    pub fn upper_words(self) -> i32x16<S> {
        self.0[0].bitcast::<i32x16<S>>().unzip_high(self.0[1].bitcast::<i32x16<S>>())
    }
}
