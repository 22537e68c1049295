//! Depth, ids and normals: as NumPy arrays to compute with, or as pictures to look at.

use cerium::glam::{Mat3, Vec3};
use cerium::output::Picture;
use cerium::rendering::Frame;

const BLACK: [u8; 4] = [0, 0, 0, u8::MAX];
/// The grey of the farthest surface, which must stand out from the black where there is none.
const FARTHEST_GREY: f32 = 48.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Buffer {
    Depth,
    Ids,
    Normals,
}

impl Buffer {
    /// A `.npy` file. Normals are turned by `to_file`, from the world's axes to the model file's.
    pub fn array(self, frame: &Frame, to_file: Mat3) -> Vec<u8> {
        let sides = format!("{}, {}", frame.height(), frame.width());
        match self {
            Self::Depth => npy("f4", &sides, frame.depth().iter().map(|depth| depth.to_bits())),
            Self::Ids => npy("u4", &sides, frame.ids().iter().copied()),
            Self::Normals => {
                let components = normals(frame, to_file).flat_map(|normal| normal.to_array());
                npy("f4", &format!("{sides}, 3"), components.map(f32::to_bits))
            }
        }
    }

    /// A picture that is black where there is no surface.
    pub fn picture(self, frame: &Frame, to_file: Mat3) -> Picture {
        let pixels: Vec<_> = match self {
            Self::Depth => depth_greys(frame.depth()),
            Self::Ids => frame.ids().iter().copied().map(id_color).collect(),
            Self::Normals => normals(frame, to_file).map(normal_color).collect(),
        };
        Picture::new([frame.width(), frame.height()], &pixels, false)
    }

    /// Whether the frame shows no surface.
    pub fn is_empty(self, frame: &Frame) -> bool {
        match self {
            Self::Depth => frame.depth().iter().all(|&depth| depth == 0.0),
            Self::Ids => frame.ids().iter().all(|&id| id == 0),
            Self::Normals => frame.normals().iter().all(|&normal| normal == [0.0; 3]),
        }
    }
}

/// Version 1.0 of NumPy's format, for a little-endian array of four-byte elements in C order.
fn npy(element: &str, shape: &str, words: impl Iterator<Item = u32>) -> Vec<u8> {
    const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
    /// Where the data starts, which must be a multiple of 64.
    const DATA: usize = 128;
    const HEADER: usize = DATA - MAGIC.len() - size_of::<u16>();

    let fields = format!("{{'descr': '<{element}', 'fortran_order': False, 'shape': ({shape}), }}");
    let header = format!("{fields:0$}\n", HEADER - 1);
    let mut file = [MAGIC, &(HEADER as u16).to_le_bytes(), header.as_bytes()].concat();
    file.extend(words.flat_map(u32::to_le_bytes));
    file
}

fn normals<'f>(frame: &'f Frame, to_file: Mat3) -> impl Iterator<Item = Vec3> + 'f {
    frame.normals().iter().map(move |&normal| to_file * Vec3::from(normal))
}

/// White at the nearest surface.
fn depth_greys(depths: &[f32]) -> Vec<[u8; 4]> {
    let surfaces = || depths.iter().copied().filter(|&depth| depth != 0.0);
    let nearest = surfaces().fold(f32::INFINITY, f32::min);
    let span = (surfaces().fold(nearest, f32::max) - nearest).max(f32::MIN_POSITIVE);
    let grey = |depth: f32| {
        let level = (255.5 - (depth - nearest) / span * (255.0 - FARTHEST_GREY)) as u8;
        [level, level, level, u8::MAX]
    };
    depths.iter().map(|&depth| if depth == 0.0 { BLACK } else { grey(depth) }).collect()
}

/// Neighbouring ids get distant colours, none of them dark.
fn id_color(id: u32) -> [u8; 4] {
    let [red, green, blue, _] =
        id.wrapping_mul(0x9e37_79b1).to_be_bytes().map(|byte| 64 + (u16::from(byte) * 3 / 4) as u8);
    if id == 0 { BLACK } else { [red, green, blue, u8::MAX] }
}

fn normal_color(normal: Vec3) -> [u8; 4] {
    let [red, green, blue] = (normal * 127.5 + 128.0).to_array().map(|level| level as u8);
    if normal == Vec3::ZERO { BLACK } else { [red, green, blue, u8::MAX] }
}
