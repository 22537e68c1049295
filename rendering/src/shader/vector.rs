//! One vector or colour for each of 16 pixels.

use std::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

use super::{Float, IntoFloat};
use crate::simd::*;

/// `N` numbers for each of 16 pixels. Arithmetic is by component, and mixes it freely with a
/// [`Float`], an `f32`, an array of `N` or one of glam's vectors.
#[derive(Clone, Copy)]
pub struct Vector<S: Simd, const N: usize>(pub [Float<S>; N]);

/// Texture coordinates.
pub type Float2<S> = Vector<S, 2>;
/// A position, a direction or RGB.
pub type Float3<S> = Vector<S, 3>;
/// RGBA.
pub type Float4<S> = Vector<S, 4>;

/// What can stand for a [`Vector`].
pub trait IntoVector<S: Simd, const N: usize>: Copy {
    /// One of its components.
    fn component(self, simd: S, index: usize) -> Float<S>;
}

impl<S: Simd, const N: usize> IntoVector<S, N> for Vector<S, N> {
    #[cfg_attr(optimized, inline(always))]
    fn component(self, _: S, index: usize) -> Float<S> {
        self.0[index]
    }
}

impl<S: Simd, const N: usize> IntoVector<S, N> for [f32; N] {
    #[cfg_attr(optimized, inline(always))]
    fn component(self, simd: S, index: usize) -> Float<S> {
        self[index].into_float(simd)
    }
}

impl<S: Simd, const N: usize> IntoVector<S, N> for Float<S> {
    #[cfg_attr(optimized, inline(always))]
    fn component(self, _: S, _: usize) -> Self {
        self
    }
}

impl<S: Simd, const N: usize> IntoVector<S, N> for f32 {
    #[cfg_attr(optimized, inline(always))]
    fn component(self, simd: S, _: usize) -> Float<S> {
        self.into_float(simd)
    }
}

macro_rules! constants {
    ($($name:ident $length:literal),+) => {$(
        impl<S: Simd> IntoVector<S, $length> for glam::$name {
            #[cfg_attr(optimized, inline(always))]
            fn component(self, simd: S, index: usize) -> Float<S> {
                self[index].into_float(simd)
            }
        }
    )+};
}
constants!(Vec2 2, Vec3 3, Vec4 4);

macro_rules! operators {
    ($($name:ident $method:ident $assign:ident $assign_method:ident),+) => {$(
        impl<S: Simd, const N: usize, T: IntoVector<S, N>> $name<T> for Vector<S, N> {
            type Output = Self;

            #[cfg_attr(optimized, inline(always))]
            fn $method(mut self, other: T) -> Self {
                let simd = self.0[0].0.simd;
                for index in 0..N {
                    self.0[index] = self.0[index].$method(other.component(simd, index));
                }
                self
            }
        }

        impl<S: Simd, const N: usize, T: IntoVector<S, N>> $assign<T> for Vector<S, N> {
            #[cfg_attr(optimized, inline(always))]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        }

        impl<S: Simd, const N: usize> $name<Vector<S, N>> for f32 {
            type Output = Vector<S, N>;

            #[cfg_attr(optimized, inline(always))]
            fn $method(self, other: Vector<S, N>) -> Vector<S, N> {
                Vector([self.into_float(other.0[0].0.simd); N]).$method(other)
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

impl<S: Simd, const N: usize> Neg for Vector<S, N> {
    type Output = Self;

    #[cfg_attr(optimized, inline(always))]
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl<S: Simd, const N: usize> Vector<S, N> {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn new(lanes: [f32x16<S>; N]) -> Self {
        let mut components = [Float(lanes[0]); N];
        for index in 1..N {
            components[index] = Float(lanes[index]);
        }
        Self(components)
    }

    #[cfg_attr(optimized, inline(always))]
    pub(super) fn lanes(self) -> [f32x16<S>; N] {
        let mut lanes = [self.0[0].0; N];
        for (lanes, component) in lanes.iter_mut().zip(self.0) {
            *lanes = component.0;
        }
        lanes
    }

    /// The first component.
    #[cfg_attr(optimized, inline(always))]
    pub fn x(self) -> Float<S> {
        self.0[0]
    }

    /// The second component.
    #[cfg_attr(optimized, inline(always))]
    pub fn y(self) -> Float<S> {
        self.0[1]
    }

    /// The dot product.
    #[cfg_attr(optimized, inline(always))]
    pub fn dot(self, other: impl IntoVector<S, N>) -> Float<S> {
        let Self(products) = self * other;
        let mut sum = products[0];
        for &product in &products[1..] {
            sum += product;
        }
        sum
    }

    /// The length.
    #[cfg_attr(optimized, inline(always))]
    pub fn length(self) -> Float<S> {
        self.dot(self).sqrt()
    }

    /// Scaled to a length of 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn normalize(self) -> Self {
        self * (1.0 / self.length())
    }

    /// Each component held between 0 and 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn saturate(mut self) -> Self {
        for component in &mut self.0 {
            *component = component.saturate();
        }
        self
    }

    /// This direction, after bouncing off a surface with a unit normal.
    #[cfg_attr(optimized, inline(always))]
    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (self.dot(normal) * 2.0)
    }

    /// A `fraction` of the way to `other`.
    #[cfg_attr(optimized, inline(always))]
    pub fn mix(self, other: impl IntoVector<S, N>, fraction: impl IntoVector<S, N>) -> Self {
        self - (self - other) * fraction
    }
}

impl<S: Simd> Float3<S> {
    /// The third component.
    #[cfg_attr(optimized, inline(always))]
    pub fn z(self) -> Float<S> {
        self.0[2]
    }

    /// The cross product.
    #[cfg_attr(optimized, inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(cross(self.lanes(), other.lanes()))
    }

    /// This colour with an alpha.
    #[cfg_attr(optimized, inline(always))]
    pub fn with_alpha(self, alpha: impl IntoFloat<S>) -> Float4<S> {
        let [r, g, b] = self.0;
        Vector([r, g, b, alpha.into_float(r.0.simd)])
    }
}

impl<S: Simd> Float4<S> {
    /// The colour without its alpha.
    #[cfg_attr(optimized, inline(always))]
    pub fn rgb(self) -> Float3<S> {
        let [r, g, b, _] = self.0;
        Vector([r, g, b])
    }

    /// The alpha.
    #[cfg_attr(optimized, inline(always))]
    pub fn alpha(self) -> Float<S> {
        self.0[3]
    }
}
