//! Writing output that will not be read again soon.
//!
//! A DMA put disturbs nothing on the SPE. An ordinary store first reads the line that it is about
//! to replace, and pushes a useful one out of the cache; a streaming store does neither.

#![allow(unsafe_code)]

use crate::{EaMut, Spe};

impl Spe {
    /// Puts `rows` of any length and alignment `stride` bytes apart in `to`. If `streaming`, the
    /// direct model writes past the host's caches, which suits a destination too large for them.
    #[inline]
    #[track_caller]
    pub fn put_rows(
        &self,
        rows: &[&[u8]],
        mut to: EaMut<'_, [u8]>,
        stride: usize,
        streaming: bool,
    ) {
        // Overlapping rows would touch streamed bytes before the fence.
        assert!(rows.iter().all(|row| row.len() <= stride), "rows are longer than their stride");
        let fence = if streaming && !self.is_cell() { Some(Fence) } else { None };
        for (index, from) in rows.iter().enumerate() {
            let to = to.slice(index * stride..index * stride + from.len());
            match fence {
                Some(_) => stream(from, to.0),
                None => self.put_unaligned(from, to),
            }
        }
    }
}

/// Streaming stores must be fenced before anything else touches their bytes, even after a panic.
struct Fence;

impl Drop for Fence {
    #[inline]
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn stream(from: &[u8], to: &mut [u8]) {
    use std::arch::x86_64::{__m128i, _mm_stream_si128};
    // Whole cache lines only: a part of one is slower to stream than to store.
    #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
    #[repr(C, align(64))]
    struct Line([__m128i; 4]);

    let (head, lines, tail) = bytemuck::pod_align_to_mut::<u8, Line>(to);
    let (from_head, rest) = from.split_at(head.len());
    let (from_lines, from_tail) = rest.split_at(size_of_val(lines));
    if !(head.is_empty() && tail.is_empty()) {
        head.copy_from_slice(from_head);
        tail.copy_from_slice(from_tail);
    }
    let quadwords: &mut [__m128i] = bytemuck::cast_slice_mut(lines);
    for (to, from) in quadwords.iter_mut().zip(from_lines.as_chunks::<16>().0) {
        // SAFETY: `to` is aligned and ours, and the caller fences before it gives it back.
        unsafe { _mm_stream_si128(to, bytemuck::cast(*from)) };
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline]
fn stream(from: &[u8], to: &mut [u8]) {
    to.copy_from_slice(from);
}
