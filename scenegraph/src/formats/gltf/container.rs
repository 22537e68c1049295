//! glTF's three containers: a GLB, JSON with files beside it, and JSON with `data:` URIs.

use std::borrow::Cow;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;

use super::schema::{Document, Preamble};
use crate::formats::decode_base64;
use crate::formats::files::Folder;
use crate::formats::images::ImageFile;
use crate::formats::text::{self, quote};

/// Those that a file may require.
const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    #[cfg(feature = "meshopt")]
    "EXT_meshopt_compression",
    #[cfg(feature = "webp")]
    "EXT_texture_webp",
    #[cfg(feature = "draco")]
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    #[cfg(feature = "meshopt")]
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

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
        let document = parse(json)?;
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

enum Uri<'a> {
    File(Cow<'a, str>),
    /// What follows `data:`.
    Data(&'a str),
}

impl<'a> Uri<'a> {
    fn parse(uri: &'a str) -> Self {
        match uri.strip_prefix("data:") {
            Some(data) => Self::Data(data),
            None => Self::File(percent_decode_str(uri).decode_utf8_lossy()),
        }
    }
}

fn decode_data(data: &str) -> Result<Vec<u8>> {
    let (_, base64) = data.split_once(";base64,").context("its data URI is not base64")?;
    decode_base64(base64)
}

fn parse(json: &[u8]) -> Result<Document> {
    let json = text::decode(json);
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    let json = json.trim_end_matches('\0');
    let Preamble { asset, extensions_required } =
        serde_json::from_str(json).context("not valid glTF")?;
    let version = asset.version;
    ensure!(version.split('.').next() == Some("2"), "it is glTF {}, not glTF 2", quote(&version));
    let supported = |name: &&str| SUPPORTED_EXTENSIONS.contains(name);
    let mut missing: Vec<&str> = extensions_required.iter().map(String::as_str).collect();
    missing.retain(|name| !supported(name));
    ensure!(
        missing.is_empty(),
        "it requires an unsupported extension: {}",
        quote(&missing.join(", "))
    );
    serde_json::from_str(json).context("not valid glTF")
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
