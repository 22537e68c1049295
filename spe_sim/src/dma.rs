//! Tagged DMA, which runs while the SPE computes.
//!
//! A command takes its buffer away, and only a wait gives it back. Nobody can tell when the bytes
//! move, so they are copied at once, and the queue is left to work out what the wait would cost.

use bytemuck::{Pod, cast_slice};

use crate::queue::{Order, TAGS};
use crate::rules;
use crate::{Direction, Ea, EaMut, Spe};

/// One of 32 groups of DMA commands, which are ordered and waited for together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u8);

impl Tag {
    /// The tag with this number. Panics if it is over 31.
    #[inline]
    #[track_caller]
    pub const fn new(number: u8) -> Self {
        assert!((number as usize) < TAGS, "a DMA tag is 0 to 31");
        Self(number)
    }

    /// This tag's bit in a mask for [`Spe::wait_tags`].
    #[inline]
    pub const fn mask(self) -> u32 {
        1 << self.0
    }

    #[inline]
    fn index(self) -> usize {
        self.0.into()
    }
}

impl Spe {
    /// Begins a DMA command that does not wait. The 17th in flight stalls until the first ends.
    #[inline]
    pub fn dma(&self, tag: Tag) -> Dma<'_> {
        Dma { spe: self, tag, order: Order::Unordered }
    }

    /// Waits for every command whose tag is in `mask`. Their [`Pending::wait`] is then free.
    #[inline]
    pub fn wait_tags(&self, mask: u32) {
        let end = self.queue.borrow_mut().wait(mask);
        if self.is_cell() {
            self.meter.count_stall(end.saturating_sub(self.now()));
        }
    }
}

/// A DMA command being put together. Its transfers panic if their two sides differ in length.
#[must_use = "a command does nothing until it is given a transfer"]
pub struct Dma<'a> {
    spe: &'a Spe,
    tag: Tag,
    order: Order,
}

impl<'a> Dma<'a> {
    /// Orders this command after the earlier ones of its tag.
    pub fn fence(self) -> Self {
        Self { order: Order::Fence, ..self }
    }

    /// Orders this command, and all later ones of its tag, after the earlier ones.
    pub fn barrier(self) -> Self {
        Self { order: Order::Barrier, ..self }
    }

    /// Starts to copy from main memory.
    #[track_caller]
    pub fn get<T: Pod>(
        self,
        into: impl Into<LocalBuffer<'a, T>>,
        from: Ea<'a, [T]>,
    ) -> Pending<'a, &'a mut [T]> {
        let local = self.claim(into.into());
        local.copy_from_slice(from.0);
        self.check_and_issue(Direction::Get, cast_slice(local), cast_slice(from.0));
        self.pending(local)
    }

    /// Starts to copy to main memory.
    #[track_caller]
    pub fn put<T: Pod>(
        self,
        from: impl Into<LocalBuffer<'a, T>>,
        to: EaMut<'a, [T]>,
    ) -> Pending<'a, &'a mut [T]> {
        let local = self.claim(from.into());
        self.check_and_issue(Direction::Put, cast_slice(local), cast_slice(to.0));
        to.0.copy_from_slice(local);
        self.pending(local)
    }

    /// Starts to gather a list of places in main memory, end to end, as one command.
    #[track_caller]
    pub fn get_list<T: Pod>(
        self,
        into: impl Into<LocalBuffer<'a, T>>,
        from: impl IntoIterator<Item = Ea<'a, [T]>>,
    ) -> Pending<'a, &'a mut [T]> {
        let copy = |local: &mut [T], main: &mut &[T]| local.copy_from_slice(main);
        self.list(Direction::Get, into.into(), from.into_iter().map(|ea| ea.0), copy)
    }

    /// Starts to scatter a buffer over a list of places in main memory, as one command.
    #[track_caller]
    pub fn put_list<T: Pod>(
        self,
        from: impl Into<LocalBuffer<'a, T>>,
        to: impl IntoIterator<Item = EaMut<'a, [T]>>,
    ) -> Pending<'a, &'a mut [T]> {
        let copy = |local: &mut [T], main: &mut &mut [T]| main.copy_from_slice(local);
        self.list(Direction::Put, from.into(), to.into_iter().map(|ea| ea.0), copy)
    }

    #[track_caller]
    fn list<T: Pod, Main: AsRef<[T]>>(
        self,
        direction: Direction,
        buffer: LocalBuffer<'a, T>,
        elements: impl Iterator<Item = Main>,
        copy: impl Fn(&mut [T], &mut Main),
    ) -> Pending<'a, &'a mut [T]> {
        let local = self.claim(buffer);
        let mut rest = &mut *local;
        let mut transfers = 0;
        for mut main in elements.filter(|main| size_of_val(main.as_ref()) > 0) {
            let part = rest
                .split_off_mut(..main.as_ref().len())
                .expect("a DMA list is longer than its local buffer");
            transfers += 1;
            if self.spe.is_cell() {
                rules::check_list(transfers, size_of_val(part));
                self.check(cast_slice(part), cast_slice(main.as_ref()));
            }
            copy(part, &mut main);
        }
        assert!(size_of_val(rest) == 0, "a DMA list is shorter than its local buffer");
        if self.spe.is_cell() && transfers > 0 {
            self.spe.meter.count_dma(direction, transfers, size_of_val(local));
            self.enqueue(size_of_val(local));
        }
        self.pending(local)
    }

    /// Takes a buffer over, from an earlier command only if that is sure to end first.
    #[track_caller]
    fn claim<T>(&self, buffer: LocalBuffer<'a, T>) -> &'a mut [T] {
        if let Some(earlier) = buffer.in_flight {
            let same_group = std::ptr::eq(earlier.spe, self.spe) && earlier.tag == self.tag;
            let settled = self.spe.queue.borrow().is_settled(self.tag.index(), earlier.number);
            assert!(
                same_group && (settled || self.order != Order::Unordered),
                "this buffer's DMA on tag {} has not been waited for: wait for it, or use the same \
                 tag with a fence or a barrier",
                earlier.tag.0,
            );
            // The new command's wait covers the earlier one.
            std::mem::forget(earlier);
        }
        buffer.values
    }

    #[track_caller]
    fn check(&self, local: &[u8], main: &[u8]) {
        self.spe.check_is_local(local);
        rules::check(local, main);
    }

    #[track_caller]
    fn check_and_issue(&self, direction: Direction, local: &[u8], main: &[u8]) {
        if self.spe.is_cell() && !main.is_empty() {
            self.check(local, main);
            self.issue_in_pieces(direction, main);
        }
    }

    /// Counts and queues the legal transfers that cover `main`, which is not empty.
    pub(crate) fn issue_in_pieces(&self, direction: Direction, main: &[u8]) {
        self.spe.meter.count_dma(direction, rules::pieces(main).count(), main.len());
        for bytes in rules::pieces(main) {
            self.enqueue(bytes);
        }
    }

    fn enqueue(&self, bytes: usize) {
        let mut queue = self.spe.queue.borrow_mut();
        self.spe.meter.count_stall(queue.issue(
            self.spe.now(),
            self.tag.index(),
            self.order,
            bytes,
        ));
    }

    fn pending<B>(self, buffer: B) -> Pending<'a, B> {
        let number = self.spe.queue.borrow_mut().number(self.tag.index(), self.order);
        Pending { buffer, in_flight: InFlight { spe: self.spe, tag: self.tag, number } }
    }
}

/// A command that has not been waited for. Dropping it waits.
struct InFlight<'a> {
    spe: &'a Spe,
    tag: Tag,
    number: u64,
}

impl Drop for InFlight<'_> {
    #[inline]
    fn drop(&mut self) {
        self.spe.wait_tags(self.tag.mask());
    }
}

/// A buffer that a DMA command is using. Dropping it waits for the command.
///
/// The buffer cannot be touched before the wait:
///
/// ```compile_fail,E0503
/// # use cerium_spe_sim::*;
/// # let (spe, main) = (Spe::new(MemoryModel::Cell), [7u64]);
/// let buffer = spe.alloc::<u64>(1).unwrap();
/// let pending = spe.dma(Tag::new(0)).get(&mut *buffer, Ea::new(&main[..]));
/// let early = buffer[0];
/// ```
#[must_use = "dropping it waits at once"]
pub struct Pending<'a, B> {
    buffer: B,
    in_flight: InFlight<'a>,
}

impl<'a, B> Pending<'a, B> {
    #[inline]
    pub(crate) fn ready(spe: &'a Spe, tag: Tag, buffer: B) -> Self {
        Self { buffer, in_flight: InFlight { spe, tag, number: 0 } }
    }

    /// Waits for the command's tag, and gives the buffer back.
    #[inline]
    pub fn wait(self) -> B {
        drop(self.in_flight);
        self.buffer
    }
}

impl<'a, T> Pending<'a, &'a mut [T]> {
    pub(crate) fn read_only(self) -> Pending<'a, &'a [T]> {
        Pending { buffer: self.buffer, in_flight: self.in_flight }
    }
}

/// The local side of a DMA command: a `&mut [T]`, or an earlier command's [`Pending`] buffer.
///
/// The second panics unless a fence or a barrier on their common tag orders the two commands.
pub struct LocalBuffer<'a, T> {
    values: &'a mut [T],
    in_flight: Option<InFlight<'a>>,
}

impl<'a, T> From<&'a mut [T]> for LocalBuffer<'a, T> {
    fn from(values: &'a mut [T]) -> Self {
        Self { values, in_flight: None }
    }
}

impl<'a, T> From<Pending<'a, &'a mut [T]>> for LocalBuffer<'a, T> {
    fn from(pending: Pending<'a, &'a mut [T]>) -> Self {
        Self { values: pending.buffer, in_flight: Some(pending.in_flight) }
    }
}
