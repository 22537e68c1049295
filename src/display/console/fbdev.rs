//! `--display fbdev`: the framebuffer device, in whatever mode the console has left it.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::layout::{Encoding, Layout};
use super::open_device;
use super::page::Page;
use super::scanout::{Hold, Scanout};
use super::swapchain::{MOST_PAGES, Swapchain};
use super::sys::{self, FixedInfo, VariableInfo};
use crate::display::Pace;
use crate::options::Size;

/// Most drivers do not tell their timings.
const ASSUMED_REFRESH: u32 = 60;

struct Framebuffer {
    device: File,
    original: VariableInfo,
    mode: VariableInfo,
    /// The row at which each page starts.
    tops: Vec<u32>,
    /// DRM's emulation of fbdev waits for the refresh as it pans. Other drivers must be asked to.
    pan_waits: bool,
}

pub fn open(size: Option<Size>) -> io::Result<Swapchain> {
    let path = std::env::var_os("FRAMEBUFFER").map_or_else(|| "/dev/fb0".into(), PathBuf::from);
    let device = open_device(&path, "video")?;
    let not_a_framebuffer = |_| io::Error::other(format!("{} is no framebuffer", path.display()));
    let original = sys::FBIOGET_VSCREENINFO.get(&device).map_err(not_a_framebuffer)?;
    let mut framebuffer =
        Framebuffer { device, original, mode: original, tops: Vec::new(), pan_waits: false };
    let fixed = framebuffer.make_room_for_pages()?;

    let Framebuffer { device, mode, tops, .. } = &framebuffer;
    let page = |&top| Page::map(device, 0, layout(&fixed, mode, top)?, size);
    let pages: io::Result<Vec<_>> = tops.iter().map(page).collect();
    // The hold comes first, so that a refusal too puts the mode back.
    let (hold, pages) = (Hold::new(framebuffer), pages?);
    let pace = if pages.len() > 1 { Pace::Refresh } else { Pace::Timer };
    Swapchain::new(pages, hold, pace(ASSUMED_REFRESH))
}

impl Framebuffer {
    /// Settles the mode and the pages: several if the driver can pan over them, or else the one
    /// that is on the screen.
    fn make_room_for_pages(&mut self) -> io::Result<FixedInfo> {
        let mut fixed = sys::FBIOGET_FSCREENINFO.get(&self.device)?;
        let height = self.mode.yres;
        let can_pan = height > 0 && height.is_multiple_of(fixed.ypanstep.into());
        let rows_in_memory = |fixed: &FixedInfo| fixed.smem_len / fixed.line_length.max(1);
        let pages_in = |rows: u32| if can_pan { (rows / height).min(MOST_PAGES as u32) } else { 0 };

        let yres_virtual = pages_in(rows_in_memory(&fixed)) * height;
        let taller = VariableInfo { yres_virtual, activate: 0, ..self.mode };
        if yres_virtual > self.mode.yres_virtual
            && let Ok(granted) = sys::FBIOPUT_VSCREENINFO.send(&self.device, taller)
        {
            self.mode = granted;
            fixed = sys::FBIOGET_FSCREENINFO.get(&self.device)?;
        }

        let pages = pages_in(self.mode.yres_virtual.min(rows_in_memory(&fixed)));
        self.tops = (0..pages).map(|page| page * height).collect();
        // Only trying tells whether the hardware can reach the last page.
        if pages < 2 || self.pan(self.tops.len() - 1).is_err() {
            self.tops = vec![self.mode.yoffset];
        }
        self.pan_waits = fixed.id.windows(3).any(|letters| letters.eq_ignore_ascii_case(b"drm"));
        Ok(fixed)
    }

    fn mode_at(&self, page: usize) -> VariableInfo {
        VariableInfo { yoffset: self.tops[page], activate: 0, ..self.mode }
    }

    fn pan(&self, page: usize) -> io::Result<()> {
        sys::FBIOPAN_DISPLAY.send(&self.device, self.mode_at(page)).map(drop)
    }

    /// Forced, because another terminal may have changed the hardware and not the driver's record.
    fn set_mode(&self, mode: VariableInfo) -> io::Result<()> {
        // DRM's emulation pans by the difference from its record, which setting a mode overwrites.
        // A driver that cannot pan has nothing to move.
        let _ = sys::FBIOPAN_DISPLAY.send(&self.device, mode);
        let forced = VariableInfo { activate: sys::FB_ACTIVATE_FORCE, ..mode };
        sys::FBIOPUT_VSCREENINFO.send(&self.device, forced).map(drop)
    }
}

impl Scanout for Framebuffer {
    fn acquire(&self, page: usize) -> io::Result<()> {
        self.set_mode(self.mode_at(page))
    }

    fn release(&self) {
        let _ = self.set_mode(self.original);
    }

    fn flip(&self, page: usize) -> io::Result<()> {
        self.pan(page)?;
        if !self.pan_waits {
            // Many drivers cannot. Then the picture may tear, and the game's timer sets the pace.
            let _ = sys::FBIO_WAITFORVSYNC.send(&self.device, 0);
        }
        Ok(())
    }
}

/// Where, in a mapping of the device, the page lies that starts at row `top`.
fn layout(fixed: &FixedInfo, mode: &VariableInfo, top: u32) -> io::Result<Layout> {
    // A pixel takes whole bytes, so one of 15 bits takes 16.
    let bits = mode.bits_per_pixel.next_multiple_of(8);
    let fits = |field: &sys::Bitfield| field.offset.saturating_add(field.length) <= bits;
    let is_plain = fixed.kind == sys::FB_TYPE_PACKED_PIXELS
        && fixed.visual == sys::FB_VISUAL_TRUECOLOR
        && (mode.grayscale, mode.nonstd) == (0, 0)
        && mode.channels.iter().all(|field| fits(field) && field.msb_right == 0);
    if !is_plain || !matches!(bits, 16 | 24 | 32) {
        return Err(io::Error::other(format!(
            "its {bits}-bit mode is not true colour of 16, 24 or 32 bits: try `fbset -depth 32`"
        )));
    }
    let channels = mode.channels.map(|field| (field.offset, field.length));
    let encoding = Encoding { bytes: bits as usize / 8, channels };
    // Some old drivers leave the line length out.
    let pitch = match fixed.line_length {
        0 => mode.xres_virtual as usize * encoding.bytes,
        length => length as usize,
    };
    // A mapping begins at a boundary of the processor's pages, even if the framebuffer does not.
    let start = fixed.smem_start as usize % rustix::param::page_size();
    let size = Size { width: mode.xres, height: mode.yres };
    let layout = Layout { start, size, pitch, encoding }.shifted(mode.xoffset, top);
    let has_rows = size.height > 0 && (1..=pitch).contains(&layout.row_bytes());
    if !has_rows || layout.bytes().end > start + fixed.smem_len as usize {
        return Err(io::Error::other(format!("its {size} mode does not fit its memory")));
    }
    Ok(layout)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rgb565() -> (FixedInfo, VariableInfo) {
        let field = |(offset, length)| sys::Bitfield { offset, length, msb_right: 0 };
        let channels = [(11, 5), (5, 6), (0, 5), (0, 0)].map(field);
        let visual = sys::FB_VISUAL_TRUECOLOR;
        (
            FixedInfo { visual, smem_len: 6400, line_length: 64, ..Default::default() },
            VariableInfo { xres: 20, yres: 10, bits_per_pixel: 16, channels, ..Default::default() },
        )
    }

    #[test]
    fn both_offsets_and_an_unaligned_start_move_the_page() {
        let (fixed, mode) = rgb565();
        let fixed = FixedInfo { smem_start: 0x1000_0010, ..fixed };
        let page = layout(&fixed, &VariableInfo { xoffset: 3, ..mode }, 7).unwrap();
        assert_eq!((page.start, page.pitch), (16 + 7 * 64 + 3 * 2, 64));
    }

    #[test]
    fn palettes_and_impossible_modes_are_refused() {
        let (fixed, mode) = rgb565();
        assert!(layout(&fixed, &mode, 90).is_ok());
        assert!(layout(&fixed, &mode, 91).is_err());
        assert!(layout(&fixed, &VariableInfo { bits_per_pixel: 15, ..mode }, 0).is_ok());
        assert!(layout(&fixed, &VariableInfo { yres: 0, ..mode }, 0).is_err());
        assert!(layout(&fixed, &VariableInfo { xres: 33, ..mode }, 0).is_err());
        assert!(layout(&FixedInfo { visual: 3, ..fixed }, &mode, 0).is_err());
    }
}
