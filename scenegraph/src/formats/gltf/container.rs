//! glTF's three containers: a GLB, JSON with files beside it, and JSON with `data:` URIs.

use std::borrow::Cow;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;

use super::json;
use super::schema::{Document, Resources};
use crate::formats::decode_base64;
use crate::formats::files::Folder;
use crate::formats::images::ImageFile;
use crate::formats::text::{self, quote};

/// A GLB's header, and that of its first chunk, take this many bytes.
const GLB_JSON_START: usize = 20;

/// A document, and the bytes that it refers to.
pub struct Container<'a> {
    pub document: Document,
    /// A GLB's binary chunk.
    binary: Option<&'a [u8]>,
    folder: &'a Folder<'a>,
    buffers: Vec<Lazy>,
    /// What each compressed buffer view unpacks to.
    #[cfg(feature = "meshopt")]
    views: Vec<Lazy>,
}

/// Bytes that are made on first use, and so never if the picture does not need them.
#[derive(Default)]
struct Lazy(OnceLock<Result<Vec<u8>>>);

impl Lazy {
    fn many(count: usize) -> Vec<Self> {
        (0..count).map(|_| Self::default()).collect()
    }

    fn get(&self, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
        self.0.get_or_init(make).as_deref().map_err(|error| anyhow!("{error:#}"))
    }
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], folder: &'a Folder) -> Result<Self> {
        let (json, binary) = match bytes.strip_prefix(b"glTF") {
            Some(glb) => split_glb(glb)?,
            None => (bytes, None),
        };
        let document = json::document(json)?;
        Ok(Self {
            buffers: Lazy::many(document.buffers.0.len()),
            #[cfg(feature = "meshopt")]
            views: Lazy::many(document.buffer_views.0.len()),
            document,
            binary,
            folder,
        })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        self.document.buffer_views.read(index, |view| {
            #[cfg(feature = "meshopt")]
            if let Some(packed) = &view.extensions.meshopt {
                let unpack = || {
                    self.folder
                        .count_bytes(packed.count.saturating_mul(packed.byte_stride) as u64)?;
                    let source =
                        self.range(packed.buffer, packed.byte_offset, packed.byte_length)?;
                    super::meshopt::unpack(packed, source)
                };
                return Ok((self.views[index].get(unpack).context("meshopt")?, view.byte_stride));
            }
            Ok((self.range(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride))
        })
    }

    pub fn image(&self, index: usize) -> Result<ImageFile<'_>> {
        let label = format!("image {index}");
        self.document.images.read(index, |image| {
            let bytes = match (image.uri.as_deref().map(Uri::parse), image.buffer_view) {
                (Some(Uri::File(name)), _) => {
                    let file = ImageFile::read(self.folder, &name)?;
                    return Ok(ImageFile { label: format!("{label}: {}", file.label), ..file });
                }
                (Some(Uri::Data(data)), _) => decode_data(data)?.into(),
                (None, Some(view)) => self.view(view)?.0.into(),
                (None, None) => bail!("it has neither a uri nor a bufferView"),
            };
            Ok(ImageFile { label, bytes })
        })
    }

    fn range(&self, buffer: usize, offset: usize, length: usize) -> Result<&[u8]> {
        let whole = self.buffer(buffer)?;
        let size = whole.len();
        let bytes = whole.get(offset..).and_then(|rest| rest.get(..length));
        bytes.with_context(|| format!("it runs past the end of buffer {buffer}, of {size} bytes"))
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        self.document.buffers.read(index, |buffer| match &buffer.uri {
            Some(uri) => self.buffers[index].get(|| match Uri::parse(uri) {
                Uri::File(name) => self.folder.read(&name).with_context(|| quote(&name)),
                Uri::Data(data) => decode_data(data),
            }),
            None => {
                let binary = self.binary.filter(|_| index == 0);
                binary.context("it has no uri, and is not the binary chunk of a GLB")
            }
        })
    }
}

/// The files that its buffers and images name. Of a GLB, only the JSON is read.
pub fn file_names(folder: &Folder) -> Result<Vec<String>> {
    let file = folder.open_model()?;
    let json = match &file.read_start(GLB_JSON_START as u64)?[..] {
        &[b'g', b'l', b'T', b'F', .., a, b, c, d, b'J', b'S', b'O', b'N'] => {
            let end = GLB_JSON_START as u64 + u64::from(u32::from_le_bytes([a, b, c, d]));
            let mut bytes = file.read_start(end)?;
            bytes.drain(..bytes.len().min(GLB_JSON_START));
            bytes
        }
        _ => file.read_all()?,
    };
    let Resources { buffers, images } = json::parse(&text::decode(&json))?;
    let name = |uri: String| match Uri::parse(&uri) {
        Uri::File(name) => Some(name.into_owned()),
        Uri::Data(_) => None,
    };
    let uris = buffers.into_iter().map(|it| it.uri).chain(images.into_iter().map(|it| it.uri));
    Ok(uris.flatten().filter_map(name).collect())
}

enum Uri<'a> {
    File(Cow<'a, str>),
    /// What follows `data:`.
    Data(&'a str),
}

impl<'a> Uri<'a> {
    fn parse(uri: &'a str) -> Self {
        let uri = uri.trim_ascii();
        match uri.split_at_checked("data:".len()) {
            Some((scheme, data)) if scheme.eq_ignore_ascii_case("data:") => Self::Data(data),
            _ => Self::File(percent_decode_str(uri).decode_utf8_lossy()),
        }
    }
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    match data.split_once(',').context("its data URI has no comma")? {
        (kind, base64) if kind.ends_with(";base64") => decode_base64(base64),
        (_, escaped) => Ok(percent_decode_str(escaped).collect()),
    }
}

/// Splits what follows a GLB's magic number into its JSON and binary chunks.
fn split_glb(mut rest: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    const HEADER_SIZE: usize = 12;
    let version = take_word(&mut rest)?;
    ensure!(version == 2, "it is GLB version {version}, not 2");
    let length = take_word(&mut rest)?.saturating_sub(HEADER_SIZE);
    let mut chunks = take(&mut rest, length)?;
    let json = take_chunk(&mut chunks, b"JSON")?.context("its first chunk is not JSON")?;
    let binary = if chunks.is_empty() { None } else { take_chunk(&mut chunks, b"BIN\0")? };
    Ok((json, binary))
}

/// Takes the next chunk, and returns its data if it is of this kind.
fn take_chunk<'a>(rest: &mut &'a [u8], kind: &[u8; 4]) -> Result<Option<&'a [u8]>> {
    let length = take_word(rest)?;
    let found = take(rest, kind.len())?;
    Ok((found == kind).then_some(take(rest, length)?))
}

fn take_word(rest: &mut &[u8]) -> Result<usize> {
    Ok(u32::from_le_bytes(take(rest, 4)?.try_into()?) as usize)
}

fn take<'a>(rest: &mut &'a [u8], length: usize) -> Result<&'a [u8]> {
    rest.split_off(..length).context("the GLB file is cut short")
}
