use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::rendering::Frame;

/// A PNG file of the frame's colours, with alpha only if some pixel needs it.
///
/// # Panics
/// Unless the frame has RGBA pixels of its own, as [`Frame::new`] gives it.
pub fn encode_png(frame: &Frame) -> Vec<u8> {
    let (pixels, _) = frame.pixels().as_chunks::<4>();
    let (bytes, layout) = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) {
        let rgb = pixels.iter().map(|&[red, green, blue, _]| [red, green, blue]);
        (rgb.collect::<Vec<_>>().into_flattened(), ExtendedColorType::Rgb8)
    } else {
        (frame.straight_pixels().into_owned(), ExtendedColorType::Rgba8)
    };
    let mut file = Vec::new();
    PngEncoder::new(&mut file)
        .write_image(&bytes, frame.width(), frame.height(), layout)
        .expect("a frame's size is a valid PNG's, and memory takes every write");
    file
}
