//! Reading main memory without a copy when the model allows it.

use bytemuck::Pod;

use crate::{Direction, Ea, Error, Pending, Spe, Tag};

/// A receive buffer in the local store.
///
/// Under the Cell model a read is a DMA into the buffer. Under the direct model it is a borrow of
/// main memory, and the buffer only holds the room.
pub struct Inbox<'a, T> {
    spe: &'a Spe,
    buffer: &'a mut [T],
    /// The SPE's model, kept where the optimiser can see that it never changes.
    is_cell: bool,
}

impl Spe {
    /// Reserves a receive buffer for `capacity` values until the task ends.
    #[inline]
    pub fn inbox<T: Pod>(&self, capacity: usize) -> Result<Inbox<'_, T>, Error> {
        Ok(Inbox { spe: self, buffer: self.alloc(capacity)?, is_cell: self.is_cell() })
    }
}

impl<T: Pod> Inbox<'_, T> {
    /// Reads `from`, and waits for it. Panics if it is longer than the inbox.
    #[inline]
    #[track_caller]
    pub fn get<'s>(&'s mut self, from: Ea<'s, [T]>) -> &'s [T] {
        let buffer = room(self.buffer, from.len());
        if !self.is_cell {
            return from.0;
        }
        self.spe.account_local(Direction::Get, buffer, from.0);
        buffer.copy_from_slice(from.0);
        buffer
    }

    /// Reads one value, and waits for it.
    #[inline]
    #[track_caller]
    pub fn get_one<'s>(&'s mut self, from: Ea<'s, T>) -> &'s T {
        &self.get(Ea(std::slice::from_ref(from.0)))[0]
    }

    /// Starts to read `from`. The only way to the data is [`Pending::wait`].
    #[inline]
    #[track_caller]
    pub fn start_get<'s>(&'s mut self, from: Ea<'s, [T]>, tag: Tag) -> Pending<'s, &'s [T]> {
        let buffer = room(self.buffer, from.len());
        if self.is_cell {
            self.spe.dma(tag).get(buffer, from).read_only()
        } else {
            self.spe.prefetch(from);
            Pending::ready(self.spe, tag, from.0)
        }
    }
}

#[inline]
#[track_caller]
fn room<T>(buffer: &mut [T], len: usize) -> &mut [T] {
    if len > buffer.len() {
        over_capacity(len, buffer.len());
    }
    &mut buffer[..len]
}

#[cold]
#[track_caller]
fn over_capacity(len: usize, capacity: usize) -> ! {
    panic!("cannot get {len} elements into an inbox for {capacity}")
}
