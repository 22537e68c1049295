//! The kinds of picture file.

use std::path::Path;

use anyhow::Result;
use cerium::output::Picture;
use clap::ValueEnum;
use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;

/// From 90 up, the encoder keeps colour at full resolution, which sharp edges need.
const JPEG_QUALITY: u8 = 90;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// A picture, or an animation.
    #[value(alias = "apng")]
    Png,
    /// A picture without transparency.
    #[value(alias = "jpg")]
    Jpeg,
    /// A lossless picture.
    Webp,
    /// A picture or an animation, in 256 colours.
    Gif,
    /// Frame after frame of RGBA bytes, for ffmpeg.
    Raw,
}

impl Format {
    /// The format that a name's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Webp => "webp",
            Self::Gif => "gif",
            Self::Raw => "raw",
        }
    }

    pub fn holds_sequences(self) -> bool {
        !matches!(self, Self::Jpeg | Self::Webp)
    }
}

pub fn jpeg(picture: &Picture) -> Result<Vec<u8>> {
    let [width, height] = picture.size().map(|side| side as u16);
    let mut file = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut file, JPEG_QUALITY);
    encoder.encode(
        picture.pixels().as_flattened(),
        width,
        height,
        jpeg_encoder::ColorType::Rgba,
    )?;
    Ok(file)
}

pub fn webp(picture: &Picture) -> Result<Vec<u8>> {
    let [width, height] = picture.size();
    let layout =
        if picture.has_alpha() { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    let mut file = Vec::new();
    WebPEncoder::new_lossless(&mut file).encode(&picture.bytes(), width, height, layout)?;
    Ok(file)
}
