//! The choice between speed and fidelity.

use std::{fmt, str::FromStr};

use crate::Error;

/// How an SPE reaches main memory. The local store's size is enforced under both.
///
/// It is a run-time value rather than a type parameter, so that kernels are compiled once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MemoryModel {
    /// A DMA is a borrow, a plain copy or a prefetch, and is neither checked nor counted.
    #[default]
    Direct,
    /// Every byte moves by simulated DMA under the Cell's rules, and is counted.
    Cell,
}

impl fmt::Display for MemoryModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Direct => "direct",
            Self::Cell => "cell",
        })
    }
}

impl FromStr for MemoryModel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "direct" => Ok(Self::Direct),
            "cell" => Ok(Self::Cell),
            _ => Err(Error::UnknownModel(name.to_owned())),
        }
    }
}
