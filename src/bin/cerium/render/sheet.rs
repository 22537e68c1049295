//! Four views in one picture.

use cerium::prelude::Frame;

/// The straight RGBA bytes of frames that lie two abreast, in reading order.
pub fn join(views: &[Frame]) -> Vec<u8> {
    let mut sheet = Vec::with_capacity(views.iter().map(|view| view.pixels().len()).sum());
    for pair in views.as_chunks::<2>().0 {
        let [left, right] = pair.each_ref().map(Frame::straight_pixels);
        let [left_row, right_row] = pair.each_ref().map(|view| view.width() as usize * 4);
        for (left, right) in left.chunks(left_row).zip(right.chunks(right_row)) {
            sheet.extend_from_slice(left);
            sheet.extend_from_slice(right);
        }
    }
    sheet
}
