//! Version 1.0 of NumPy's format, for little-endian arrays of four-byte elements in C order.

use std::io::{Result, Write};

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// Where the data starts, which must be a multiple of 64.
const DATA: usize = 128;
const PIXELS_A_WRITE: usize = 1 << 14;

/// Writes the bits that `elements` gives for each pixel. More than one make a third axis.
pub fn write<P: Copy, const N: usize>(
    file: &mut dyn Write,
    element_type: &str,
    [height, width]: [u32; 2],
    pixels: &[P],
    elements: impl Fn(P) -> [u32; N],
) -> Result<()> {
    let mut header = [b' '; DATA];
    let mut rest = &mut header[..];
    rest.write_all(MAGIC)?;
    rest.write_all(&((DATA - MAGIC.len() - size_of::<u16>()) as u16).to_le_bytes())?;
    write!(rest, "{{'descr': '<{element_type}', 'fortran_order': False, ")?;
    match N {
        1 => write!(rest, "'shape': ({height}, {width}), }}")?,
        _ => write!(rest, "'shape': ({height}, {width}, {N}), }}")?,
    }
    header[DATA - 1] = b'\n';
    file.write_all(&header)?;

    let mut buffer = [[[0; 4]; N]; PIXELS_A_WRITE];
    pixels.chunks(PIXELS_A_WRITE).try_for_each(|pixels| {
        for (bytes, &pixel) in buffer.iter_mut().zip(pixels) {
            *bytes = elements(pixel).map(u32::to_le_bytes);
        }
        file.write_all(buffer[..pixels.len()].as_flattened().as_flattened())
    })
}
