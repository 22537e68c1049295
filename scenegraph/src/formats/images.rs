//! Image files: finding them, and decoding them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::Cursor;

use anyhow::{Context, Result, anyhow, ensure};
use cerium_rendering::Texture;
use image::{
    ColorType, DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, ImageResult,
    Pixel, Rgb, Rgba,
};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::files::{Folder, Unavailable};
use super::text::quote;
use super::try_map;

const FORMATS: &str =
    if cfg!(feature = "webp") { "PNG, JPEG, WebP, BMP or TGA" } else { "PNG, JPEG, BMP or TGA" };

type Jpeg<'a> = JpegDecoder<ZCursor<&'a [u8]>>;

/// An image, still encoded.
pub(super) struct ImageFile<'a> {
    /// What an error calls it.
    pub label: String,
    pub bytes: Cow<'a, [u8]>,
}

impl ImageFile<'_> {
    /// Reads an image that lies in a file of its own.
    pub fn read(folder: &Folder, name: &str) -> Result<Self> {
        let label = quote(name);
        let bytes = folder.read(name).with_context(|| label.clone())?;
        format(&bytes).ok_or(Unavailable::Format(FORMATS)).with_context(|| label.clone())?;
        Ok(Self { label, bytes: bytes.into() })
    }

    /// How many texels it has, going by its header alone.
    pub fn texels(&self) -> Result<u64> {
        let checked = || {
            let (width, height) = match self.format()? {
                ImageFormat::Jpeg => self.jpeg()?.1,
                format => self.reader(format).into_dimensions().map_err(damaged)?,
            };
            let most = Texture::MAX_SIDE;
            ensure!(width.min(height) > 0, "it is {width}x{height}");
            ensure!(
                width.max(height) <= most,
                "it is {width}x{height}; the limit is {most} a side"
            );
            Ok(u64::from(width) * u64::from(height))
        };
        checked().with_context(|| self.label.clone())
    }

    /// Decodes it to one byte a channel. Its [size](Self::texels) must have been checked.
    ///
    /// It may take the memory of `spare`: fresh pages from the system cost a third as much as decoding.
    pub fn decode(&self, spare: Vec<u8>) -> Result<DynamicImage> {
        let decoded = || match self.format()? {
            ImageFormat::Jpeg => {
                let (mut decoder, size) = self.jpeg()?;
                let mut image = blank::<Rgb<u8>>(size, spare);
                decoder.decode_into(&mut image).map_err(damaged)?;
                Ok(image.into())
            }
            format => {
                self.reader(format).into_decoder().and_then(|it| read(it, spare)).map_err(damaged)
            }
        };
        let image = decoded().with_context(|| self.label.clone())?;
        let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
        Ok(if is_deep { image.into_rgba8().into() } else { image })
    }

    fn format(&self) -> Result<ImageFormat> {
        format(&self.bytes).with_context(|| format!("not a {FORMATS} file"))
    }

    fn reader(&self, format: ImageFormat) -> ImageReader<Cursor<&[u8]>> {
        let mut reader = ImageReader::with_format(Cursor::new(&*self.bytes), format);
        // Room for the largest image that we allow, at 16 bits a channel.
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(9 * u64::from(Texture::MAX_SIDE).pow(2));
        reader.limits(limits);
        reader
    }

    /// A decoder that has read the headers, and the size that they give.
    ///
    /// The `image` crate runs it leniently throughout, and so paints over damage without a word.
    /// We do so only for the headers, between which editors leave bytes that cost no pixel.
    fn jpeg(&self) -> Result<(Jpeg<'_>, (u32, u32))> {
        let side = u16::MAX.into();
        let options = DecoderOptions::default().set_max_width(side).set_max_height(side);
        let bytes = ZCursor::new(&*self.bytes);
        let mut decoder = Jpeg::new_with_options(bytes, options.set_strict_mode(false));
        decoder.decode_headers().map_err(damaged)?;
        decoder.set_options(decoder.options().set_strict_mode(true));
        let info = decoder.info().ok_or_else(|| damaged("it has no size"))?;
        Ok((decoder, (info.width.into(), info.height.into())))
    }
}

/// Fetches the image for each key. One that is [`Unavailable`] is left out, with a warning.
pub(super) fn fetch_all<'a, K: Ord + Send + Sync>(
    keys: impl IntoIterator<Item = K>,
    fetch: impl Fn(&K) -> Result<ImageFile<'a>> + Sync,
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<K, ImageFile<'a>>> {
    let keys = Vec::from_iter(BTreeSet::from_iter(keys));
    let fetched = try_map(&keys, |key| match fetch(key) {
        Err(error) if !error.is::<Unavailable>() => Err(error),
        file => Ok(file),
    })?;
    let mut files = BTreeMap::new();
    for (key, file) in keys.into_iter().zip(fetched) {
        match file {
            Ok(file) => _ = files.insert(key, file),
            Err(error) => warnings.push(format!("a texture is left out: {error:#}")),
        }
    }
    Ok(files)
}

/// Goes by the content, since names and MIME types are often wrong.
fn format(bytes: &[u8]) -> Option<ImageFormat> {
    match (image::guess_format(bytes), bytes) {
        (Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Bmp)), _) => Some(format),
        (Ok(ImageFormat::WebP), _) if cfg!(feature = "webp") => Some(ImageFormat::WebP),
        // TGA has no signature, only a kind of palette and a kind of image.
        (_, [_, 0 | 1, 1..=3 | 9..=11, ..]) => Some(ImageFormat::Tga),
        _ => None,
    }
}

fn read(decoder: impl ImageDecoder, spare: Vec<u8>) -> ImageResult<DynamicImage> {
    match decoder.color_type() {
        ColorType::Rgb8 => {
            let mut image = blank::<Rgb<u8>>(decoder.dimensions(), spare);
            decoder.read_image(&mut image).map(|()| image.into())
        }
        ColorType::Rgba8 => {
            let mut image = blank::<Rgba<u8>>(decoder.dimensions(), spare);
            decoder.read_image(&mut image).map(|()| image.into())
        }
        _ => DynamicImage::from_decoder(decoder),
    }
}

/// An image of zeros, in the memory of `spare` if that is enough.
fn blank<P: Pixel<Subpixel = u8>>(
    (width, height): (u32, u32),
    mut spare: Vec<u8>,
) -> ImageBuffer<P, Vec<u8>> {
    let length = width as usize * height as usize * usize::from(P::CHANNEL_COUNT);
    spare.truncate(length);
    spare.fill(0);
    ImageBuffer::from_raw(width, height, spare).unwrap_or_else(|| ImageBuffer::new(width, height))
}

/// A decoder's error already quotes its cause, which the chain of causes would print again.
fn damaged(error: impl Display) -> anyhow::Error {
    let words: Vec<_> = error.to_string().split_whitespace().map(str::to_owned).collect();
    anyhow!("damaged image: {}", words.join(" "))
}
