//! Depth, ids and normals: as NumPy arrays to compute with, or as pictures to look at.

use std::io::{self, Write};

use cerium::glam::{Mat3, Vec3};
use cerium::output::Picture;
use cerium::rendering::Frame;

use super::npy;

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
    /// Writes a `.npy` file. Normals are turned by `to_file`, from the world's axes to the model
    /// file's.
    pub fn write_array(self, frame: &Frame, to_file: Mat3, file: &mut dyn Write) -> io::Result<()> {
        let sides = [frame.height(), frame.width()];
        match self {
            Self::Depth => npy::write(file, "f4", sides, frame.depth(), |depth| [depth.to_bits()]),
            Self::Ids => npy::write(file, "u4", sides, frame.ids(), |id| [id]),
            Self::Normals => npy::write(file, "f4", sides, frame.normals(), |normal| {
                (to_file * Vec3::from(normal)).to_array().map(f32::to_bits)
            }),
        }
    }

    /// A PNG file that is black where there is no surface.
    pub fn png(self, frame: &Frame, to_file: Mat3) -> Vec<u8> {
        let pixels: Vec<_> = match self {
            Self::Depth => depth_greys(frame.depth()),
            Self::Ids => frame.ids().iter().copied().map(id_color).collect(),
            Self::Normals => {
                frame.normals().iter().map(|&it| normal_color(to_file * Vec3::from(it))).collect()
            }
        };
        Picture::new([frame.width(), frame.height()], &pixels, false).png()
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
