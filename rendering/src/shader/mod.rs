//! Materials and full-frame effects of your own.
//!
//! A [`Shader`] is written once, over [`Float`]s that hold 16 pixels, and is compiled for every
//! instruction set as the built-in shading is. It gives the same bytes on all of them.
//!
//! ```
//! use cerium_rendering::{Material, Program, shader::*};
//!
//! struct Stripes {
//!     count: f32,
//! }
//!
//! impl Shader for Stripes {
//!     #[inline(always)]
//!     fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S> {
//!         let stripe = (pixels.uv().x() * self.count).fract().step(0.5);
//!         let light = pixels.diffuse_light(pixels.normal());
//!         (pixels.color().rgb() * light * stripe).with_alpha(1.0)
//!     }
//! }
//!
//! let program = Program::new(Stripes { count: 8.0 }, []);
//! let striped = Material { program: Some(program), ..Material::default() };
//! ```
//!
//! Mark `shade`, and any function of yours that it calls, `#[inline(always)]`, and prefer loops to
//! closures. Code that is not inlined is compiled without the instruction set: right, but slow.

mod float;
mod pixels;
mod program;
mod vector;

pub use fearless_simd::Simd;
pub use float::{Float, IntoFloat};
pub use pixels::{IncomingLight, IncomingLights, Pixels};
pub(crate) use program::Batch;
pub use program::Program;
pub use vector::{Float2, Float3, Float4, IntoVector, Vector};

/// A way to colour pixels. Its parameters are its fields.
pub trait Shader: Send + Sync + 'static {
    /// The linear RGB of 16 pixels, and their alpha, which means what the material says.
    fn shade<S: Simd>(&self, pixels: &mut Pixels<S>) -> Float4<S>;
}
