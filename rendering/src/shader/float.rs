//! One number for each of 16 pixels. Only operations that agree on every machine are offered.

use std::{
    f32::consts::{LN_2, TAU},
    ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign},
};

use crate::simd::*;

/// A number for each of 16 pixels. Arithmetic mixes it freely with `f32`.
#[derive(Clone, Copy)]
pub struct Float<S: Simd>(pub(super) f32x16<S>);

/// A [`Float`], or an `f32` that is the same for every pixel.
pub trait IntoFloat<S: Simd>: Copy {
    /// Spreads it over the pixels.
    fn into_float(self, simd: S) -> Float<S>;
}

impl<S: Simd> IntoFloat<S> for Float<S> {
    #[cfg_attr(optimized, inline(always))]
    fn into_float(self, _: S) -> Self {
        self
    }
}

impl<S: Simd> IntoFloat<S> for f32 {
    #[cfg_attr(optimized, inline(always))]
    fn into_float(self, simd: S) -> Float<S> {
        Float(f32x16::splat(simd, self))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident),+) => {$(
        impl<S: Simd, T: IntoFloat<S>> $name<T> for Float<S> {
            type Output = Self;

            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(self.like(other)))
            }
        }

        impl<S: Simd, T: IntoFloat<S>> $assign<T> for Float<S> {
            #[cfg_attr(optimized, inline(always))]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        }

        impl<S: Simd> $name<Float<S>> for f32 {
            type Output = Float<S>;

            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Float<S>) -> Float<S> {
                Float(other.like(self).$method(other.0))
            }
        }
    )+};
}
operators!(
    Add add AddAssign add_assign,
    Sub sub SubAssign sub_assign,
    Mul mul MulAssign mul_assign,
    Div div DivAssign div_assign
);

impl<S: Simd> Neg for Float<S> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Float<S> {
    #[cfg_attr(optimized, inline(always))]
    fn like(self, other: impl IntoFloat<S>) -> f32x16<S> {
        other.into_float(self.0.simd).0
    }

    /// The lesser, or `other` where either is NaN.
    #[cfg_attr(optimized, inline(always))]
    pub fn min(self, other: impl IntoFloat<S>) -> Self {
        Self(at_most(self.0, self.like(other)))
    }

    /// The greater, or `other` where either is NaN.
    #[cfg_attr(optimized, inline(always))]
    pub fn max(self, other: impl IntoFloat<S>) -> Self {
        Self(at_least(self.0, self.like(other)))
    }

    /// Held between 0 and 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn saturate(self) -> Self {
        Self(saturate(self.0))
    }

    /// The absolute value.
    #[cfg_attr(optimized, inline(always))]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root.
    #[cfg_attr(optimized, inline(always))]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// Rounded down.
    #[cfg_attr(optimized, inline(always))]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// What lies above the floor.
    #[cfg_attr(optimized, inline(always))]
    pub fn fract(self) -> Self {
        self - self.floor()
    }

    /// To a whole power.
    #[cfg_attr(optimized, inline(always))]
    pub fn powi(mut self, mut power: u32) -> Self {
        let mut product = Self(self.like(1.0));
        while power > 0 {
            if power % 2 == 1 {
                product *= self;
            }
            (self, power) = (self * self, power / 2);
        }
        product
    }

    /// Two to this power, to four places.
    #[cfg_attr(optimized, inline(always))]
    pub fn exp2(self) -> Self {
        const TAYLOR: [f32; 5] = [0.009_618_129, 0.055_504_11, 0.240_226_5, LN_2, 1.0];
        let power = self.max(-126.0).min(127.0).0;
        let whole = power.round_ties_even();
        let scale: f32x16<S> = ((whole.to_int::<i32x16<S>>() + 127) << 23).bitcast();
        Self(polynomial(TAYLOR, power - whole) * scale)
    }

    /// The sine of an angle in radians, to five places within a few turns of zero.
    #[cfg_attr(optimized, inline(always))]
    pub fn sin(self) -> Self {
        const TAYLOR: [f32; 5] = [1.0 / 362_880.0, -1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0];
        // A triangle wave folds every angle into the quarter turns on either side of zero.
        let past_peak = self.0.fma(1.0 / TAU, -0.25);
        let angle = (0.25 - (past_peak - past_peak.round_ties_even()).abs()) * TAU;
        Self(polynomial(TAYLOR, angle * angle) * angle)
    }

    /// The cosine, likewise.
    #[cfg_attr(optimized, inline(always))]
    pub fn cos(self) -> Self {
        (self + TAU / 4.0).sin()
    }

    /// 1 from `edge` on, and 0 below it. With [`mix`](Self::mix), this does the work of an `if`.
    #[cfg_attr(optimized, inline(always))]
    pub fn step(self, edge: impl IntoFloat<S>) -> Self {
        Self(self.0.simd_ge(self.like(edge)).select(self.like(1.0), self.like(0.0)))
    }

    /// From 0 to 1 between two edges, without a kink. They may come in either order.
    #[cfg_attr(optimized, inline(always))]
    pub fn smoothstep(self, from: f32, to: f32) -> Self {
        let along = ((self - from) * (1.0 / (to - from))).saturate();
        along * along * (3.0 - along * 2.0)
    }

    /// A `fraction` of the way to `other`.
    #[cfg_attr(optimized, inline(always))]
    pub fn mix(self, other: impl IntoFloat<S>, fraction: impl IntoFloat<S>) -> Self {
        Self(mix(self.0, self.like(other), self.like(fraction)))
    }
}
