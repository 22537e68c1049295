//! The host's cache prefetch, which stands in for an early DMA under the direct model.

#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;

/// Asks for every cache line of `value`.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    // Spelled so that the loop has a constant length for a type whose alignment settles its lines.
    let is_settled = align_of_val(value) >= size_of_val(value).min(CACHE_LINE);
    let skew = if is_settled { 0 } else { start.addr() % CACHE_LINE };
    for line in 0..(skew + size_of_val(value)).div_ceil(CACHE_LINE) {
        prefetch_line(start.wrapping_add(line * CACHE_LINE));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn prefetch_line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address is harmless.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[cfg(target_arch = "aarch64")]
#[inline]
fn prefetch_line(address: *const u8) {
    // SAFETY: a prefetch of any address is harmless, and changes no register or memory.
    unsafe {
        std::arch::asm!(
            "prfm pldl1keep, [{}]",
            in(reg) address,
            options(nostack, readonly, preserves_flags),
        );
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline]
fn prefetch_line(_: *const u8) {}
