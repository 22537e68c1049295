//! A Cell SPE's local store and DMA, simulated.
//!
//! An SPE sees only its own 256 KB, and reaches main memory by DMA. Code written against [`Spe`]
//! keeps its scratch in that store, and names main memory by opaque effective addresses ([`Ea`],
//! [`EaMut`], [`EaVec`]). The same code runs under both [`MemoryModel`]s: at the host's full speed,
//! or with every byte moved under the Cell's rules and counted.
//!
//! ```
//! use cerium_spe_sim::{Ea, MemoryModel, Spe};
//!
//! #[repr(align(16))]
//! struct Numbers([u32; 1024]);
//! let numbers = Numbers([1; 1024]);
//!
//! let spe = Spe::new(MemoryModel::Cell);
//! let mut inbox = spe.inbox::<u32>(256)?;
//! let mut sum = 0;
//! for chunk in Ea::new(&numbers.0[..]).chunks(256) {
//!     sum += inbox.get(chunk).iter().sum::<u32>();
//! }
//! assert_eq!(sum, 1024);
//! assert_eq!((spe.counters().transfers, spe.counters().bytes_in), (4, 4096));
//! # Ok::<(), cerium_spe_sim::Error>(())
//! ```
//!
//! # The Cell's rules
//!
//! Under [`MemoryModel::Cell`] a transfer that breaks one of these panics, and says which.
//!
//! - Its local side lies in this SPE's local store.
//! - It is 1, 2, 4 or 8 bytes naturally aligned, or a multiple of 16 bytes aligned to 16, on both
//!   sides. Anything over 16 KB is split into several transfers.
//! - A list has at most 2,048 elements, of at most 16 KB each.

mod address;
mod counters;
mod dma;
mod double_buffer;
mod error;
mod inbox;
mod mailbox;
mod model;
mod prefetch;
mod queue;
mod rows;
mod rules;
mod spe;
mod store;
mod transfer;
mod unaligned;

pub use address::{Ea, EaMut, EaVec};
pub use counters::{Counters, Direction, DmaEvent};
pub use dma::{Dma, LocalBuffer, Pending, Tag};
pub use double_buffer::{DataSizes, DoubleBuffer};
pub use error::Error;
pub use inbox::Inbox;
pub use mailbox::Mailbox;
pub use model::MemoryModel;
pub use spe::Spe;
pub use store::{LOCAL_STORE_BYTES, Resident};
