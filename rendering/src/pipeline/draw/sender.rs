//! Sending rows to a frame, in its pixel format.

use cerium_taskmanager::spe_sim::Spe;

use super::output::{ROW_LINES, Rows};
use crate::{
    PixelFormat,
    frame::{Band, Layer},
    pipeline::{BAND_ROWS, REGION_WIDTH, Raster},
    simd::*,
};

/// From RGBA to a pixel format, each pixel in the low bytes of its lane.
#[cfg_attr(optimized, inline(always))]
pub(super) fn encode<S: Simd>(rgba: u32x16<S>, format: PixelFormat) -> u32x16<S> {
    match format {
        PixelFormat::Rgba8 | PixelFormat::Rgb8 => rgba,
        PixelFormat::Bgra8 | PixelFormat::Bgr8 => {
            rgba & 0xff00_ff00 | (rgba & 0xff) << 16 | rgba >> 16 & 0xff
        }
        PixelFormat::Rgb565 => (rgba & 0xf8) << 8 | (rgba & 0xfc00) >> 5 | (rgba & 0xf8_0000) >> 19,
    }
}

/// Closes up a row's first pixels to `size` bytes each.
#[cfg_attr(optimized, inline(always))]
pub(super) fn narrow(row: &mut [Words; ROW_LINES], width: usize, size: usize) -> &[u8] {
    #[inline(never)]
    fn close_up<const SIZE: usize>(row: &mut [Words; ROW_LINES], width: usize) {
        let wide: [[u8; 4]; REGION_WIDTH] = bytemuck::cast(*row);
        let narrow = bytemuck::bytes_of_mut(row).as_chunks_mut::<SIZE>().0;
        for (narrow, wide) in narrow.iter_mut().zip(&wide[..width]) {
            narrow.copy_from_slice(&wide[..SIZE]);
        }
    }
    match size {
        2 => close_up::<2>(row, width),
        3 => close_up::<3>(row, width),
        _ => {}
    }
    bytemuck::bytes_of(row)
}

/// Sends the part of a region's rows that lies within the frame.
pub(super) struct Sender<'a> {
    spe: &'a Spe,
    left: usize,
    pub width: usize,
    pub height: usize,
    streaming: bool,
}

impl<'a> Sender<'a> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(spe: &'a Spe, raster: &Raster, [left, top]: [usize; 2], streaming: bool) -> Self {
        let shift = raster.factor.trailing_zeros();
        let width = (raster.size[0] as usize - left).min(raster.region_width) >> shift;
        let height = (raster.size[1] as usize - top).min(BAND_ROWS) >> shift;
        Self { spe, left: raster.corner[0] as usize + (left >> shift), width, height, streaming }
    }

    /// Sends rows of pixels of `size` bytes, from row `top` of the band down.
    #[cfg_attr(optimized, inline(always))]
    pub fn send<const ROWS: usize>(
        &self,
        band: &mut Band,
        layer: Layer,
        top: usize,
        rows: [&[u8]; ROWS],
        size: usize,
    ) {
        let rows = rows.map(|row| &row[..self.width * size]);
        let (address, stride) = band.address(layer, top, self.left * size);
        self.spe.put_rows(&rows[..ROWS.min(self.height - top)], address, stride, self.streaming);
    }

    pub fn send_all(&self, band: &mut Band, layer: Layer, rows: &mut Rows, size: usize) {
        self.send(band, layer, 0, rows.each_mut().map(|row| narrow(row, self.width, size)), size);
    }
}
