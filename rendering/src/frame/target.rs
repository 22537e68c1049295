//! A frame while it is being drawn: shared between tasks, each of which writes one band.
//!
//! Safe Rust can split a borrowed buffer between threads, but not one that the tasks own together,
//! as they must when a frame is moved in and handed back later.

#![allow(unsafe_code)]

use std::{
    mem::ManuallyDrop,
    ptr::NonNull,
    sync::{Mutex, MutexGuard},
};

use cerium_taskmanager::spe_sim::EaMut;

use super::{Frame, LAYERS, Layer, Layout};
use crate::pipeline::BAND_ROWS;

pub(crate) struct Target<'a> {
    /// Boxed and held raw, so that moving the target does not invalidate `layers`.
    frame: NonNull<Frame<'a>>,
    pub layout: Layout,
    layers: [NonNull<[u8]>; LAYERS],
    band_locks: Vec<Mutex<()>>,
}

// SAFETY: the target owns a `Frame`, which is `Send`.
unsafe impl Send for Target<'_> {}
// SAFETY: a shared target hands out a band's bytes only under that band's lock.
unsafe impl Sync for Target<'_> {}

impl<'a> Target<'a> {
    pub fn new(frame: Frame<'a>) -> Self {
        let layout = frame.layout;
        let mut frame = NonNull::from(Box::leak(Box::new(frame)));
        // SAFETY: the box was leaked just now, and nothing else points to it.
        let layers = unsafe { frame.as_mut() }.layers.each_mut().map(|it| it.bytes_mut().into());
        let bands = (layout.size[1] as usize).div_ceil(BAND_ROWS);
        Self { frame, layout, layers, band_locks: (0..bands).map(|_| Mutex::new(())).collect() }
    }

    pub fn into_frame(self) -> Frame<'a> {
        let mut target = ManuallyDrop::new(self);
        target.band_locks = Vec::new();
        // SAFETY: the pointer came from a box, and `drop` will not free it again.
        *unsafe { Box::from_raw(target.frame.as_ptr()) }
    }

    /// Takes one band for writing. Dependencies keep tasks apart, so this never waits.
    pub fn band(&self, index: usize) -> Band<'_> {
        let lock = self.band_locks[index].lock().unwrap_or_else(|poison| poison.into_inner());
        let layers = std::array::from_fn(|layer| {
            let (bytes, stride) = (self.layers[layer], self.layout.strides[layer]);
            let [start, end] = [index, index + 1]
                .map(|band| stride.saturating_mul(band * BAND_ROWS).min(bytes.len()));
            // SAFETY: the range lies within the layer, no other band's range overlaps it, and the
            // slice is reachable only through the `Band` that holds this band's lock.
            unsafe {
                std::slice::from_raw_parts_mut(bytes.cast::<u8>().as_ptr().add(start), end - start)
            }
        });
        Band { layers, strides: self.layout.strides, _lock: lock }
    }
}

impl Drop for Target<'_> {
    fn drop(&mut self) {
        // SAFETY: the pointer came from a box, and no band outlives the target.
        drop(unsafe { Box::from_raw(self.frame.as_ptr()) });
    }
}

/// Eight rows of each of a target's images, or fewer at the bottom.
pub(crate) struct Band<'a> {
    layers: [&'a mut [u8]; LAYERS],
    strides: [usize; LAYERS],
    _lock: MutexGuard<'a, ()>,
}

impl Band<'_> {
    /// The address of one layer from `offset` bytes into a row on, and its stride.
    #[inline]
    pub fn address(&mut self, layer: Layer, row: usize, offset: usize) -> (EaMut<'_, [u8]>, usize) {
        let stride = self.strides[layer as usize];
        (EaMut::new(&mut self.layers[layer as usize][row * stride + offset..]), stride)
    }
}
