//! glTF's three containers: a GLB, JSON with files beside it, and JSON with `data:` URIs.

use std::borrow::Cow;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::percent_decode_str;

use super::schema::{BufferView, Document, Preamble};
use crate::formats::decode_base64;
use crate::formats::files::Folder;

const SUPPORTED_EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// A document, and the bytes that it refers to.
pub struct Container<'a> {
    pub document: Document,
    /// A GLB's binary chunk.
    binary: Option<&'a [u8]>,
    folder: &'a Folder<'a>,
    /// Each is fetched on first use: one that holds only animations is never read.
    buffers: Vec<OnceLock<Result<Vec<u8>>>>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8], folder: &'a Folder) -> Result<Self> {
        let (json, binary) = match bytes.strip_prefix(b"glTF") {
            Some(glb) => split_glb(glb)?,
            None => (bytes, None),
        };
        let document = parse(json)?;
        let buffers = document.buffers.0.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { document, binary, folder, buffers })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        self.document.buffer_views.read(index, |view| {
            let &BufferView { buffer, byte_offset, byte_length, byte_stride } = view;
            let whole = self.buffer(buffer)?;
            let bytes = whole.get(byte_offset..).and_then(|rest| rest.get(..byte_length));
            let size = whole.len();
            let overrun = || format!("it runs past the end of buffer {buffer}, of {size} bytes");
            Ok((bytes.with_context(overrun)?, byte_stride))
        })
    }

    /// The file of an image, still encoded.
    pub fn image(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        self.document.images.read(index, |image| match (&image.uri, image.buffer_view) {
            (Some(uri), _) => Ok(self.fetch(uri)?.into()),
            (None, Some(view)) => Ok(self.view(view)?.0.into()),
            (None, None) => bail!("it has neither a uri nor a bufferView"),
        })
    }

    fn buffer(&self, index: usize) -> Result<&[u8]> {
        self.document.buffers.read(index, |buffer| match &buffer.uri {
            Some(uri) => {
                let fetched = self.buffers[index].get_or_init(|| self.fetch(uri));
                fetched.as_deref().map_err(|error| anyhow!("{error:#}"))
            }
            None => self.binary.context("it has no uri, and the file has no binary chunk"),
        })
    }

    fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (_, base64) = data.split_once(";base64,").context("its data URI is not base64")?;
            return decode_base64(base64);
        }
        ensure!(!uri.contains("://"), "\"{uri:.200}\": a model may name files, but not URLs");
        let name = percent_decode_str(uri).decode_utf8_lossy();
        self.folder.read_relative(&name).with_context(|| format!("\"{name:.200}\""))
    }
}

fn parse(json: &[u8]) -> Result<Document> {
    // Only names are free text, so bytes that are not UTF-8 do no harm by being replaced.
    let (json, ..) = encoding_rs::UTF_8.decode(json);
    // Some exporters pad a GLB's JSON with zeros instead of spaces.
    let json = json.trim_end_matches('\0');
    let Preamble { asset, extensions_required } =
        serde_json::from_str(json).context("not valid glTF")?;
    let version = asset.version;
    ensure!(version.split('.').next() == Some("2"), "it is glTF {version:.40}, not glTF 2");
    let supported = |name: &&str| SUPPORTED_EXTENSIONS.contains(name);
    let mut missing: Vec<&str> = extensions_required.iter().map(String::as_str).collect();
    missing.retain(|name| !supported(name));
    ensure!(
        missing.is_empty(),
        "it requires an unsupported extension: {:.200}",
        missing.join(", ")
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
