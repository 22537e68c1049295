//! The syntax of Cerium's XML: from bytes to each surface's attributes and texts.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const ROOT: &str = "OBJECT-3D";
const SURFACE_ELEMENTS: &str = "<coordinate>, <normal>, <model>, <texture> or <image>";

/// A `<surface>` as it is written. A missing element has an empty text.
#[derive(Default)]
pub(super) struct Surface {
    pub name: String,
    pub parent: Option<String>,
    pub size: Option<usize>,
    pub coordinate: String,
    pub normal: String,
    pub model: String,
    pub texture: String,
    pub image: String,
    pub image_name: Option<String>,
}

pub(super) fn surfaces(bytes: &[u8]) -> Result<Vec<Surface>> {
    let text = decode(bytes)?;
    let mut parser = Parser { reader: Reader::from_str(&text) };
    parser.reader.config_mut().expand_empty_elements = true;
    parser.document().with_context(|| {
        let read = text.bytes().take(parser.reader.buffer_position() as usize);
        format!("line {}", 1 + read.filter(|&byte| byte == b'\n').count())
    })
}

/// Decodes by the byte order mark, or else the declaration, or else as UTF-8.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let declared = match Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => declaration.encoder(),
        _ => None,
    };
    // A declaration that was legible byte by byte is wrong if it says UTF-16.
    let encoding = declared.map_or(encoding_rs::UTF_8, |declared| declared.output_encoding());
    let (text, encoding, malformed) = encoding.decode(bytes);
    ensure!(!malformed, "the text is not valid {}: save it as UTF-8", encoding.name());
    Ok(text)
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<Vec<Surface>> {
        let root = self.element()?.with_context(|| format!("there is no <{ROOT}> element"))?;
        ensure!(tag(&root) == ROOT, "the root is <{:.40}>, not <{ROOT}>", tag(&root));
        let mut surfaces = Vec::new();
        while let Some(element) = self.child(ROOT)? {
            ensure!(tag(&element) == "surface", "expected <surface>, not <{:.40}>", tag(&element));
            let name = attribute(&element, "name")?.context("a <surface> has no name")?;
            let surface = self.surface(&element).with_context(|| format!("surface {name:?}"))?;
            surfaces.push(Surface { name, ..surface });
        }
        ensure!(self.element()?.is_none(), "another element follows </{ROOT}>");
        Ok(surfaces)
    }

    fn surface(&mut self, start: &BytesStart) -> Result<Surface> {
        if let Some(prim) = attribute(start, "prim")? {
            ensure!(prim == "Triangle", "prim is {prim:?}, and only \"Triangle\" is supported");
        }
        let count =
            |size: String| size.parse().map_err(|_| anyhow!("size {size:?} is not a count"));
        let mut surface = Surface {
            parent: attribute(start, "parent")?.filter(|parent| parent != "NULL"),
            size: attribute(start, "size")?.map(count).transpose()?,
            ..Surface::default()
        };
        while let Some(element) = self.child("surface")? {
            let tag = tag(&element);
            let text = match tag {
                "coordinate" => &mut surface.coordinate,
                "normal" => &mut surface.normal,
                "model" => &mut surface.model,
                "texture" => &mut surface.texture,
                "image" => {
                    surface.image_name = attribute(&element, "name")?;
                    &mut surface.image
                }
                _ => bail!("expected {SURFACE_ELEMENTS}, not <{tag:.40}>"),
            };
            ensure!(text.is_empty(), "there are two <{tag}> elements");
            *text = self.text(tag)?;
        }
        Ok(surface)
    }

    /// The next element outside the root, or `None` at the end of the file.
    fn element(&mut self) -> Result<Option<BytesStart<'a>>> {
        Ok(match self.markup()? {
            Event::Start(start) => Some(start),
            _ => None,
        })
    }

    /// The next element inside `parent`, or `None` at its end.
    fn child(&mut self, parent: &str) -> Result<Option<BytesStart<'a>>> {
        match self.markup()? {
            Event::Start(start) => Ok(Some(start)),
            Event::End(_) => Ok(None),
            _ => bail!("the file ends inside <{parent}>"),
        }
    }

    /// The next start tag, end tag, or end of file.
    fn markup(&mut self) -> Result<Event<'a>> {
        loop {
            match self.reader.read_event()? {
                event @ (Event::Start(_) | Event::End(_) | Event::Eof) => return Ok(event),
                Event::Text(text) if !text.trim().is_empty() => {
                    bail!("unexpected text \"{:.40}\"", text.trim())
                }
                _ => {}
            }
        }
    }

    /// The text up to the end of the element `tag`.
    fn text(&mut self, tag: &str) -> Result<String> {
        let mut text = String::new();
        loop {
            match self.reader.read_event()? {
                Event::Text(piece) => text.push_str(&piece),
                Event::CData(piece) => text.push_str(&piece),
                Event::GeneralRef(reference) => match reference.resolve_char_ref()? {
                    Some(character) => text.push(character),
                    None => bail!("unexpected &{:.40}; inside <{tag}>", &*reference),
                },
                Event::Start(start) => {
                    bail!("unexpected <{:.40}> inside <{tag}>", self::tag(&start))
                }
                Event::End(_) => return Ok(text),
                Event::Eof => bail!("the file ends inside <{tag}>"),
                _ => {}
            }
        }
    }
}

fn tag<'a>(element: &'a BytesStart) -> &'a str {
    element.local_name().into_inner()
}

/// An attribute's value without the space around it. An empty one counts as missing.
fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = element.try_get_attribute(name)? else { return Ok(None) };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
    Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty()))
}
