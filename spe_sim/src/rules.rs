//! Which transfers the Cell accepts, and how long they take.
//!
//! Time is counted in *ticks*, the time that one byte spends on the 25.6 GB/s bus, so that it is
//! exact and costs a single addition.

use std::time::Duration;

/// The size and alignment that all but the smallest transfers are multiples of.
pub(crate) const QUADWORD: usize = 16;
pub(crate) const MAX_TRANSFER_BYTES: usize = 16 * 1024;
pub(crate) const MAX_LIST_ELEMENTS: usize = 2048;

const TICKS_PER_10_NS: u64 = 256;
/// The 100 ns between a command and its first byte.
pub(crate) const LATENCY_TICKS: u64 = 10 * TICKS_PER_10_NS;

#[inline]
pub(crate) fn duration_of(ticks: u64) -> Duration {
    Duration::from_nanos(ticks * 10 / TICKS_PER_10_NS)
}

pub(crate) fn ticks_in(duration: Duration) -> u64 {
    (duration.as_nanos() * u128::from(TICKS_PER_10_NS) / 10) as u64
}

/// Panics unless the Cell could copy between these two, which are equally long and not empty.
#[inline]
#[track_caller]
pub(crate) fn check(local: &[u8], main: &[u8]) {
    let (addresses, len) = (local.as_ptr().addr() | main.as_ptr().addr(), main.len());
    let unit = if matches!(len, 1 | 2 | 4 | 8) { len } else { QUADWORD };
    if (addresses | len) & (unit - 1) != 0 {
        refuse(local.as_ptr().addr(), main.as_ptr().addr(), len);
    }
}

#[cold]
#[track_caller]
fn refuse(local: usize, main: usize, len: usize) -> ! {
    panic!(
        "illegal DMA of {len} bytes, {} past a 16-byte boundary in the local store and {} in main \
         memory: a transfer is 1, 2, 4 or 8 bytes naturally aligned, or a multiple of 16 bytes \
         aligned to 16",
        local % QUADWORD,
        main % QUADWORD,
    )
}

/// How far past a quadword boundary `bytes` starts.
#[inline]
pub(crate) fn skew(bytes: &[u8]) -> usize {
    bytes.as_ptr().addr() % QUADWORD
}

/// The sizes of the fewest legal transfers that cover `main`, given a local side of equal skew.
#[inline]
pub(crate) fn pieces(main: &[u8]) -> impl Iterator<Item = usize> {
    let mut rest = main;
    std::iter::from_fn(move || {
        let size = if skew(rest) == 0 && rest.len() >= QUADWORD {
            (rest.len() - rest.len() % QUADWORD).min(MAX_TRANSFER_BYTES)
        } else {
            1 << rest.len().checked_ilog2()?.min((skew(rest) | 8).trailing_zeros())
        };
        rest = &rest[size..];
        Some(size)
    })
}

/// Panics unless a list of this many elements, none larger than `bytes`, is legal.
#[inline]
#[track_caller]
pub(crate) fn check_list(elements: usize, bytes: usize) {
    assert!(
        elements <= MAX_LIST_ELEMENTS && bytes <= MAX_TRANSFER_BYTES,
        "illegal DMA list: it has at most 2048 elements, of at most 16 KB each"
    );
}
