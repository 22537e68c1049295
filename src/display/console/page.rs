//! One screenful of mapped video memory, lent to the renderer as a frame.
//!
//! The renderer keeps a frame across calls, so the frame cannot borrow from the mapping in a way
//! that the compiler checks. Instead, a page counts its loan: while the frame is out it does not
//! touch its memory, and if the frame never comes back it never unmaps it.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::sync::{Arc, Weak};

use memmap2::{MmapOptions, MmapRaw};

use super::layout::{Layout, Viewport};
use crate::display::offscreen::Spares;
use crate::options::Size;
use crate::rendering::Frame;

pub struct Page {
    map: Arc<MmapRaw>,
    screen: Layout,
    /// The part of the screen that is drawn.
    picture: Layout,
    /// The address of the pixels of the frame that is out.
    loan: Option<usize>,
    /// For encodings that the renderer cannot write itself.
    spares: Spares,
}

impl Page {
    /// Maps `screen`, which no other page may cover, from the buffer at byte `base` of `device`.
    pub fn map(
        device: &File,
        base: u64,
        screen: Layout,
        picture: Option<Size>,
    ) -> io::Result<Self> {
        let (offset, length) = (base + screen.start as u64, screen.bytes().len());
        let map = MmapOptions::new().offset(offset).len(length).map_raw(device)?;
        let screen = Layout { start: 0, ..screen };
        let picture = screen.centered(picture)?;
        let map = Arc::new(map);
        Ok(Self { map, screen, picture, loan: None, spares: Spares::default() })
    }

    pub fn viewport(&self) -> Viewport {
        Viewport { screen: self.screen.size, picture: self.picture.size }
    }

    pub fn cord(&self) -> Cord {
        Cord(Arc::downgrade(&self.map))
    }

    /// Makes the whole screen black, the border around the picture included.
    pub fn clear(&mut self) {
        self.screen.rows(self.memory()).for_each(|row| row.fill(0));
    }

    pub fn lend(&mut self) -> io::Result<Frame<'static>> {
        let picture = self.picture;
        let frame = match picture.encoding.format() {
            Some(format) => {
                let pixels = std::ptr::from_mut(&mut self.memory()[picture.bytes()]);
                // SAFETY: a frame never gives up the slice that it holds. Until `take_back` has
                // dropped this one, `memory` makes no other slice and `drop` keeps the mapping.
                let pixels = unsafe { &mut *pixels };
                Frame::lent(pixels, picture.size.into(), picture.pitch, format)
                    .map_err(io::Error::other)?
            }
            None => self.spares.take(picture.size)?,
        };
        self.loan = Some(frame.pixels().as_ptr().addr());
        Ok(frame)
    }

    /// # Panics
    /// If `frame` is not the one that this page lent.
    pub fn take_back(&mut self, frame: Frame<'static>) {
        assert_eq!(self.loan, Some(frame.pixels().as_ptr().addr()), "another page's frame");
        self.loan = None;
        let picture = self.picture;
        if picture.encoding.format().is_none() {
            let drawn = frame.pixels().chunks(4 * picture.size.width as usize);
            for (rgba, row) in drawn.zip(picture.rows(self.memory())) {
                picture.encoding.pack(rgba, row);
            }
            self.spares.keep(frame);
        }
    }

    fn memory(&mut self) -> &mut [u8] {
        assert!(self.loan.is_none(), "the page is being drawn");
        // SAFETY: the mapping is this long and no frame refers to it. Others, such as the kernel's
        // console, could write to it, but Cerium only ever writes and so cannot be misled.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr(), self.map.len()) }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        if self.loan.is_some() {
            std::mem::forget(Arc::clone(&self.map));
        }
    }
}

/// A way to part a page from the screen, from any thread, even while it is being drawn.
pub struct Cord(Weak<MmapRaw>);

impl Cord {
    /// Puts ordinary memory in the video memory's place, for a frame in flight to land in.
    pub fn cut(&self) {
        let Some(map) = self.0.upgrade() else { return };
        let lead = map.as_ptr().addr() % rustix::param::page_size();
        let (start, length) = (map.as_mut_ptr().wrapping_sub(lead), lead + map.len());
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: this is exactly the range that `map` owns. The kernel swaps it in one step, so it
        // stays writable throughout, and nobody reads what it held.
        unsafe { libc::mmap(start.cast(), length, access, flags, -1, 0) };
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek, Write};
    use std::sync::Arc;

    use super::super::layout::Encoding;
    use super::*;
    use crate::options::Machine;
    use crate::prelude::*;

    const UNTOUCHED: u8 = 0xaa;

    /// Draws a 3×2 picture of one colour on a 5×4 screen that starts at byte 6 of a file, with
    /// rows 32 bytes apart, and returns the file.
    fn drawn(encoding: Encoding) -> Vec<u8> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[UNTOUCHED; 140]).unwrap();
        let screen = Layout { start: 6, size: Size { width: 5, height: 4 }, pitch: 32, encoding };
        let mut page = Page::map(&file, 0, screen, Some(Size { width: 3, height: 2 })).unwrap();
        page.clear();

        let projection = Projection::Perspective { y_fov: 1.0, near: 1.0, far: 2.0 };
        let camera = Camera { pose: Affine3A::IDENTITY, projection };
        let mut list = DrawList::new(camera, Arc::default());
        list.look.background = [0xf8, 0x80, 0x08, 0xff];
        let mut frame = page.lend().unwrap();
        Machine::default().start(1).unwrap().1.draw(&list, &mut frame).unwrap();
        page.take_back(frame);
        contents(file)
    }

    fn contents(mut file: File) -> Vec<u8> {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        bytes
    }

    #[test]
    fn a_page_whose_cord_is_cut_writes_to_no_screen() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&[UNTOUCHED; 12]).unwrap();
        let size = Size { width: 2, height: 1 };
        let screen = Layout { start: 4, size, pitch: 8, encoding: Encoding::XRGB8888 };
        let mut page = Page::map(&file, 0, screen, None).unwrap();
        page.cord().cut();
        page.clear();
        assert_eq!(contents(file), [UNTOUCHED; 12]);
    }

    #[test]
    fn honours_the_offset_the_padded_pitch_and_the_channels() {
        let encoding = |bytes, [red, green, blue]: [(u32, u32); 3]| Encoding {
            bytes,
            channels: [red, green, blue, (0, 0)],
        };
        for (encoding, pixel) in [
            (Encoding::XRGB8888, &[0x08, 0x80, 0xf8, 0xff][..]),
            (encoding(4, [(0, 8), (8, 8), (16, 8)]), &[0xf8, 0x80, 0x08, 0xff]),
            (encoding(3, [(16, 8), (8, 8), (0, 8)]), &[0x08, 0x80, 0xf8]),
            (encoding(3, [(0, 8), (8, 8), (16, 8)]), &[0xf8, 0x80, 0x08]),
            (encoding(2, [(11, 5), (5, 6), (0, 5)]), &[0x01, 0xfc]),
            (encoding(2, [(0, 5), (5, 6), (11, 5)]), &[0x1f, 0x0c]),
        ] {
            let mut expected = vec![UNTOUCHED; 140];
            for (y, x) in (0..4).flat_map(|y| (0..5).map(move |x| (y, x))) {
                let in_picture = (1..4).contains(&x) && (1..3).contains(&y);
                let color = if in_picture { pixel } else { &[0; 4][..pixel.len()] };
                expected[6 + 32 * y + pixel.len() * x..][..pixel.len()].copy_from_slice(color);
            }
            assert_eq!(drawn(encoding), expected, "{encoding:?}");
        }
    }
}
