//! What an SPE can refuse.

use crate::LOCAL_STORE_BYTES;

/// A request that an SPE cannot meet.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The local store has no room for an allocation.
    #[error(
        "local store overflow: {requested} bytes requested, {available} of {LOCAL_STORE_BYTES} free"
    )]
    Overflow {
        /// The bytes asked for.
        requested: usize,
        /// The bytes that were left.
        available: usize,
    },
    /// The resident value of this type is already borrowed.
    #[error("the resident `{0}` is already borrowed")]
    ResidentBorrowed(&'static str),
    /// A mailbox of this depth has no room for another message.
    #[error("the mailbox is full: it is {0} deep")]
    MailboxFull(usize),
    /// This is not the name of a memory model.
    #[error("unknown memory model {0:?}: expected `direct` or `cell`")]
    UnknownModel(String),
}
