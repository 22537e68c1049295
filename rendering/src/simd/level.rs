//! Choosing an instruction set at run time.

use std::{fmt, str::FromStr};

use fearless_simd::Level;

use crate::{Error, Result};

/// The instruction set that the pipeline runs on. All of them draw the same bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The fastest that the processor has.
    #[default]
    Auto,
    /// AVX-512 as of Ice Lake and Zen 4.
    Avx512,
    /// AVX2 with FMA.
    Avx2,
    /// 64-bit ARM's NEON.
    Neon,
    /// What every processor has: SSE2 on x86-64, and plain Rust elsewhere.
    Portable,
}

impl SimdLevel {
    const NAMES: [(Self, &str); 5] = [
        (Self::Auto, "auto"),
        (Self::Avx512, "avx512"),
        (Self::Avx2, "avx2"),
        (Self::Neon, "neon"),
        (Self::Portable, "portable"),
    ];

    /// The levels that this processor supports, fastest first.
    pub fn available() -> Vec<Self> {
        let levels = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];
        levels.into_iter().filter(|level| level.detect().is_ok()).collect()
    }

    pub(crate) fn detect(self) -> Result<Isa> {
        let found = match self {
            Self::Auto => return Self::available()[0].detect(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Level::new().as_avx512().map(Isa::Avx512),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Level::new().as_avx2().map(Isa::Avx2),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(Isa::Neon),
            #[cfg(target_arch = "x86_64")]
            Self::Portable => Level::baseline().as_sse2().map(Isa::Portable),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Portable => Some(Isa::Portable(fearless_simd::Fallback::new())),
            _ => None,
        };
        found.ok_or(Error::Unsupported(self))
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for SimdLevel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let known = Self::NAMES.iter().find(|(_, name)| *name == text);
        known.map(|&(level, _)| level).ok_or_else(|| {
            Error::Option(format!("expected one of {}", Self::NAMES.map(|pair| pair.1).join(", ")))
        })
    }
}

/// Proof that the processor has an instruction set. `fearless_simd`'s own `Level` would compile
/// every kernel for SSE4.2 too, which gains little while the fused multiply-add is emulated.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_arch = "x86_64")]
    Portable(fearless_simd::Sse2),
    #[cfg(not(target_arch = "x86_64"))]
    Portable(fearless_simd::Fallback),
}

/// Evaluates `$body` with `$simd` bound to the token of an [`Isa`].
macro_rules! dispatch {
    ($isa:expr, $simd:ident => $body:expr) => {
        match $isa {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx512($simd) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Isa::Avx2($simd) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Isa::Neon($simd) => $body,
            $crate::simd::Isa::Portable($simd) => $body,
        }
    };
}
pub(crate) use dispatch;
