//! From image files to textures.

use std::borrow::Cow;
use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::{Encoding, Mipmap, Sampler, Texture};
use image::{ImageFormat, ImageReader};

use super::{LoadOptions, limits, try_map};

/// An image file, and the ways in which a model samples it.
pub(super) struct Source<'a> {
    /// What an error calls it.
    pub label: String,
    pub file: Cow<'a, [u8]>,
    pub samplers: Vec<(Encoding, Sampler)>,
}

/// Decodes each source once, and makes a texture for each of its samplers.
pub(super) fn build(sources: &[Source], options: LoadOptions) -> Result<Vec<Vec<Arc<Texture>>>> {
    let texels = try_map(sources, |source| source.texels().with_context(|| source.label.clone()))?;
    limits::TEXELS.check(texels)?;
    try_map(sources, |source| source.textures(options).with_context(|| source.label.clone()))
}

impl Source<'_> {
    /// How many texels its textures will have, going by the file's header alone.
    fn texels(&self) -> Result<u64> {
        let (width, height) = self.reader()?.into_dimensions().map_err(flatten)?;
        let most = Texture::MAX_SIDE;
        ensure!(width.max(height) <= most, "it is {width}x{height}; the limit is {most} a side");
        Ok(u64::from(width) * u64::from(height) * self.samplers.len() as u64)
    }

    fn textures(&self, options: LoadOptions) -> Result<Vec<Arc<Texture>>> {
        let mut reader = self.reader()?;
        let is_cut = reader.format() == Some(ImageFormat::Jpeg) && !jpeg_is_whole(&self.file);
        ensure!(!is_cut, "damaged image: the JPEG file is cut short");
        // The size has passed our own limits, which are above the decoder's.
        reader.no_limits();
        let image = reader.decode().map_err(flatten)?.into_rgba8();
        let (width, height) = image.dimensions();
        try_map(&self.samplers, |&(encoding, sampler)| {
            let mipmap = options.tapestry.map_or(sampler.mipmap, Mipmap::Fixed);
            let sampler = Sampler { mipmap, ..sampler };
            Ok(Arc::new(Texture::new(width, height, &image, encoding, sampler)?))
        })
    }

    fn reader(&self) -> Result<ImageReader<Cursor<&[u8]>>> {
        let format = image::guess_format(&self.file).ok().filter(ImageFormat::reading_enabled);
        let format = format.context("not a PNG, JPEG or BMP file")?;
        Ok(ImageReader::with_format(Cursor::new(&self.file), format))
    }
}

/// Whether the markers lead to the end of the image. The decoder would fill what is missing with
/// grey. A search for the last marker will not do: a thumbnail has one too, and anything may follow.
fn jpeg_is_whole(file: &[u8]) -> bool {
    let mut rest = file;
    loop {
        rest = match *rest {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            // A segment, whose length counts its own two bytes.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            // Coded data, padding, or a marker that stands alone.
            _ => &rest[1..],
        };
    }
}

/// An image error already quotes its cause, which the chain of causes would print again.
fn flatten(error: image::ImageError) -> anyhow::Error {
    anyhow::anyhow!("damaged image: {}", error.to_string().trim_end())
}
