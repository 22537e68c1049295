//! Mailboxes: 32-bit messages between an SPE and the main processor.

use std::sync::Arc;

use crossbeam_queue::ArrayQueue;

use crate::Error;

const INBOUND_DEPTH: usize = 4;
const OUTBOUND_DEPTH: usize = 1;

/// One end of an SPE's mailboxes, which hold four messages to the SPE and one from it.
///
/// Neither end blocks, since one thread may be playing both.
#[derive(Clone, Debug)]
pub struct Mailbox {
    incoming: Arc<ArrayQueue<u32>>,
    outgoing: Arc<ArrayQueue<u32>>,
}

impl Mailbox {
    pub(crate) fn spe_end() -> Self {
        Self {
            incoming: Arc::new(ArrayQueue::new(INBOUND_DEPTH)),
            outgoing: Arc::new(ArrayQueue::new(OUTBOUND_DEPTH)),
        }
    }

    /// The end that receives what this one sends. It may go to any thread.
    pub fn other_end(&self) -> Self {
        Self { incoming: Arc::clone(&self.outgoing), outgoing: Arc::clone(&self.incoming) }
    }

    /// Sends a message, or fails if the other end has left no room.
    pub fn send(&self, message: u32) -> Result<(), Error> {
        self.outgoing.push(message).map_err(|_| Error::MailboxFull(self.outgoing.capacity()))
    }

    /// The oldest unread message, if there is one.
    pub fn receive(&self) -> Option<u32> {
        self.incoming.pop()
    }
}
