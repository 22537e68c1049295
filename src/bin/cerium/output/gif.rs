//! A frame in GIF's 256 colours.
//!
//! The background keeps a palette entry to itself, so that it is exact and does not flicker. The
//! other 255 are chosen for the model alone, afresh for each frame, so frames encode in parallel.

use std::collections::HashSet;

use cerium::output::Picture;
use color_quant::NeuQuant;
use gif::{DisposalMethod, Frame};

const BACKGROUND: u8 = 0;
const MODEL_COLORS: usize = 255;
/// How many pixels a palette is learnt from, whatever the frame's size.
const SAMPLES: usize = 1 << 13;
/// A pixel is either opaque or clear.
const LEAST_OPAQUE: u8 = 128;
/// The colours whose palette entries are remembered.
const MEMO_BITS: u32 = 14;

type Color = [u8; 3];

/// Quantises and compresses a picture. `background` is `None` if it is transparent.
pub fn frame(picture: &Picture, background: Option<Color>) -> Frame<'static> {
    let model_color = |&[red, green, blue, alpha]: &[u8; 4]| {
        Some([red, green, blue]).filter(|&color| alpha >= LEAST_OPAQUE && Some(color) != background)
    };
    let colors = picture.pixels().iter().map(model_color);
    let palette = Palette::fit(&colors.clone().flatten().collect::<Vec<_>>());

    let mut memo = vec![(None, BACKGROUND); 1 << MEMO_BITS];
    let mut index_of = |color: Color| {
        let key = u32::from_le_bytes([color[0], color[1], color[2], 0]);
        let slot = &mut memo[(key.wrapping_mul(0x9e37_79b1) >> (32 - MEMO_BITS)) as usize];
        if slot.0 != Some(color) {
            *slot = (Some(color), 1 + palette.index_of(color) as u8);
        }
        slot.1
    };
    let indices: Vec<u8> = colors.map(|color| color.map_or(BACKGROUND, &mut index_of)).collect();

    let [width, height] = picture.size().map(|side| side as u16);
    let entries = [&background.unwrap_or_default()[..], &palette.bytes()].concat();
    let transparent = background.is_none().then_some(BACKGROUND);
    let mut frame = Frame::from_palette_pixels(width, height, indices, entries, transparent);
    if background.is_none() {
        // Or else each frame would show through the next.
        frame.dispose = DisposalMethod::Background;
    }
    frame.make_lzw_pre_encoded();
    frame
}

enum Palette {
    /// Every colour of the model, sorted.
    Exact(Vec<Color>),
    Learnt(NeuQuant),
}

impl Palette {
    fn fit(colors: &[Color]) -> Self {
        let mut distinct = HashSet::new();
        if colors.iter().all(|&color| !distinct.insert(color) || distinct.len() <= MODEL_COLORS) {
            let mut exact = Vec::from_iter(distinct);
            exact.sort_unstable();
            return Self::Exact(exact);
        }
        let sample = |index: usize| opaque(colors[index * colors.len() / SAMPLES]);
        let samples: Vec<u8> = (0..SAMPLES).flat_map(sample).collect();
        Self::Learnt(NeuQuant::new(1, MODEL_COLORS, &samples))
    }

    fn index_of(&self, color: Color) -> usize {
        match self {
            Self::Exact(colors) => colors.partition_point(|&other| other < color),
            Self::Learnt(network) => network.index_of(&opaque(color)),
        }
    }

    fn bytes(&self) -> Vec<u8> {
        match self {
            Self::Exact(colors) => colors.concat(),
            Self::Learnt(network) => network.color_map_rgb(),
        }
    }
}

fn opaque([red, green, blue]: Color) -> [u8; 4] {
    [red, green, blue, u8::MAX]
}
