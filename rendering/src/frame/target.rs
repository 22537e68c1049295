//! A frame while it is being drawn: shared between tasks, each of which writes a few rows.
//!
//! Safe Rust can split a borrowed buffer between threads, but not one that the tasks own together,
//! as they must when a frame is moved in and handed back later.

#![allow(unsafe_code)]

use std::{
    mem::ManuallyDrop,
    ops::Range,
    ptr::NonNull,
    sync::{
        Once,
        atomic::{AtomicU8, Ordering},
    },
};

use cerium_taskmanager::spe_sim::EaMut;

use super::{Frame, LAYERS, Layer, Layout};
use crate::pipeline::BAND_ROWS;

pub(crate) struct Target<'a> {
    /// Boxed and held raw, so that moving the target does not invalidate `layers`.
    frame: NonNull<Frame<'a>>,
    pub layout: Layout,
    layers: [NonNull<[u8]>; LAYERS],
    /// For each band, a bit for each row that is handed out.
    taken: Vec<AtomicU8>,
    sealed: Once,
}

// SAFETY: the target owns a `Frame`, which is `Send`.
unsafe impl Send for Target<'_> {}
// SAFETY: a shared target hands out a band's bytes only to whoever set their rows' bits.
unsafe impl Sync for Target<'_> {}

impl<'a> Target<'a> {
    pub fn new(frame: Frame<'a>) -> Self {
        let layout = frame.layout;
        let mut frame = NonNull::from(Box::leak(Box::new(frame)));
        // SAFETY: the box was leaked just now, and nothing else points to it.
        let layers = unsafe { frame.as_mut() }.layers.each_mut().map(|it| it.bytes_mut().into());
        let bands = (layout.size[1] as usize).div_ceil(BAND_ROWS);
        Self {
            frame,
            layout,
            layers,
            taken: (0..bands).map(|_| AtomicU8::new(0)).collect(),
            sealed: Once::new(),
        }
    }

    pub fn into_frame(self) -> Frame<'a> {
        let mut target = ManuallyDrop::new(self);
        target.taken = Vec::new();
        // SAFETY: the pointer came from a box, and `drop` will not free it again.
        *unsafe { Box::from_raw(target.frame.as_ptr()) }
    }

    /// Takes rows of one band for writing. Dependencies keep tasks apart.
    pub fn band(&self, rows: Range<usize>) -> Band<'_> {
        let (index, first) = (rows.start / BAND_ROWS, rows.start % BAND_ROWS);
        assert!(first + rows.len() <= BAND_ROWS, "rows of more than one band");
        let bits = (((1_u32 << rows.len()) - 1) << first) as u8;
        let taken = self.take(index, bits);
        let layers = std::array::from_fn(|layer| {
            let (bytes, stride) = (self.layers[layer], self.layout.strides[layer]);
            let [start, end] =
                [0, rows.len()].map(|row| stride.saturating_mul(rows.start + row).min(bytes.len()));
            // SAFETY: the range lies within the layer, no other rows' range overlaps it, and the
            // slice is reachable only through the `Band` that holds these rows' bits.
            unsafe {
                std::slice::from_raw_parts_mut(bytes.cast::<u8>().as_ptr().add(start), end - start)
            }
        });
        Band { layers, strides: self.layout.strides, taken, bits }
    }

    /// One image, which nothing can draw into from now on.
    #[inline]
    pub fn seal(&self, layer: Layer) -> &[u8] {
        self.sealed.call_once(|| {
            for index in 0..self.taken.len() {
                self.take(index, u8::MAX);
            }
        });
        // SAFETY: every row has been taken, and only `unseal` gives them back.
        unsafe { self.layers[layer as usize].as_ref() }
    }

    pub fn unseal(&mut self) {
        self.taken.fill_with(AtomicU8::default);
        self.sealed = Once::new();
    }

    fn take(&self, band: usize, bits: u8) -> &AtomicU8 {
        let held = self.taken[band].fetch_or(bits, Ordering::Acquire);
        assert!(held & bits == 0, "two tasks want the same rows");
        &self.taken[band]
    }
}

impl Drop for Target<'_> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and no band outlives the target.
        drop(unsafe { Box::from_raw(self.frame.as_ptr()) });
    }
}

/// Up to eight rows of each of a target's images.
pub(crate) struct Band<'a> {
    layers: [&'a mut [u8]; LAYERS],
    strides: [usize; LAYERS],
    taken: &'a AtomicU8,
    bits: u8,
}

impl Drop for Band<'_> {
    fn drop(&mut self) {
        self.taken.fetch_and(!self.bits, Ordering::Release);
    }
}

impl Band<'_> {
    /// The address of one layer from `offset` bytes into a row on, and its stride.
    #[inline]
    pub fn address(&mut self, layer: Layer, row: usize, offset: usize) -> (EaMut<'_, [u8]>, usize) {
        let stride = self.strides[layer as usize];
        (EaMut::new(&mut self.layers[layer as usize][row * stride + offset..]), stride)
    }
}
