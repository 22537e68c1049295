//! XML itself: from bytes to elements, attributes and texts.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// Decodes by the byte order mark, or else the declaration, or else as UTF-8.
pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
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

/// Reads a document from its start to its end.
pub(super) struct Markup<'a>(Reader<&'a [u8]>);

impl<'a> Markup<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self(reader)
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.0.buffer_position() as usize
    }

    /// The next element outside the root, or `None` at the end of the file.
    pub fn element(&mut self) -> Result<Option<BytesStart<'a>>> {
        Ok(match self.markup()? {
            Event::Start(start) => Some(start),
            _ => None,
        })
    }

    /// The next element inside `parent`, or `None` at its end.
    pub fn child(&mut self, parent: &str) -> Result<Option<BytesStart<'a>>> {
        match self.markup()? {
            Event::Start(start) => Ok(Some(start)),
            Event::End(_) => Ok(None),
            _ => bail!("the file ends inside <{parent}>"),
        }
    }

    /// The next start tag, end tag, or end of file.
    fn markup(&mut self) -> Result<Event<'a>> {
        loop {
            match self.0.read_event()? {
                event @ (Event::Start(_) | Event::End(_) | Event::Eof) => return Ok(event),
                Event::Text(text) if !text.trim().is_empty() => {
                    bail!("unexpected text \"{:.40}\"", text.trim())
                }
                _ => {}
            }
        }
    }

    /// The text up to the end of the element `tag`.
    pub fn text(&mut self, tag: &str) -> Result<Cow<'a, str>> {
        let mut text = Cow::default();
        loop {
            match self.0.read_event()? {
                Event::Text(piece) => text += piece.into_inner(),
                Event::CData(piece) => text += piece.into_inner(),
                Event::GeneralRef(reference) => match reference.resolve_char_ref()? {
                    Some(character) => text.to_mut().push(character),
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

pub(super) fn tag<'a>(element: &'a BytesStart) -> &'a str {
    element.local_name().into_inner()
}

/// An attribute's value, space and all. An empty one counts as missing.
pub(super) fn exact_attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = element.try_get_attribute(name)? else { return Ok(None) };
    let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
    Ok((!value.is_empty()).then(|| value.into_owned()))
}

/// An attribute's value without the space around it. An empty one counts as missing.
pub(super) fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let value = exact_attribute(element, name)?;
    Ok(value.map(|value| value.trim().to_owned()).filter(|value| !value.is_empty()))
}
