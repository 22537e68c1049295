//! A PLY file's header, which declares the tables that follow it.

use anyhow::{Context, Result, bail, ensure};

use crate::formats::text::{self, quote};

const END: &[u8] = b"end_header";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    /// In the bytes of a binary file.
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

pub struct Property {
    /// In lower case, as an element's is.
    pub name: String,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
}

/// One table.
pub struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub struct Header {
    pub format: Format,
    pub elements: Vec<Element>,
    /// The images that MeshLab's comments name.
    pub textures: Vec<String>,
    /// Its own length in bytes.
    pub length: usize,
}

impl Header {
    pub fn parse(file: &[u8]) -> Result<Self> {
        let is_ply =
            file.trim_ascii_start().get(..3).is_some_and(|it| it.eq_ignore_ascii_case(b"ply"));
        ensure!(is_ply, "not a PLY file: it does not begin with \"ply\"");
        let length = length(file).context("the file is cut short: it has no \"end_header\"")?;
        let text = text::decode(&file[..length]);
        let mut header = Self { format: Format::Text, elements: vec![], textures: vec![], length };
        for line in text::lines(&text) {
            header.read(line).with_context(|| text::place(&text, line))?;
        }
        Ok(header)
    }

    fn read(&mut self, line: &str) -> Result<()> {
        let lowered = line.to_ascii_lowercase();
        let words: Vec<&str> = lowered.split_ascii_whitespace().take(5).collect();
        match words[..] {
            ["format", "ascii", ..] => self.format = Format::Text,
            ["format", "binary_little_endian", ..] => self.format = Format::LittleEndian,
            ["format", "binary_big_endian", ..] => self.format = Format::BigEndian,
            ["element", name, count, ..] => {
                let count = count.parse().with_context(|| format!("the count {}", quote(count)))?;
                self.elements.push(Element { name: name.into(), count, properties: Vec::new() });
            }
            ["property", "list", length, kind, name] => {
                self.add(name, Some(scalar(length)?), kind)?
            }
            ["property", kind, name, ..] => self.add(name, None, kind)?,
            ["format" | "element" | "property", ..] => bail!("{} is not understood", quote(line)),
            ["comment", "texturefile", _, ..] => {
                self.textures.push(text::split_word(text::split_word(line).1).1.into());
            }
            // Some exporters write comments without saying so.
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, name: &str, length: Option<Scalar>, kind: &str) -> Result<()> {
        let element = self.elements.last_mut().context("a property comes before any element")?;
        element.properties.push(Property { name: name.into(), length, scalar: scalar(kind)? });
        Ok(())
    }
}

impl Element {
    /// The index of the first property that has one of these names, and is or is not a list.
    pub fn find(&self, names: &[&str], is_list: bool) -> Option<usize> {
        let matches = |it: &Property| names.contains(&&*it.name) && it.length.is_some() == is_list;
        self.properties.iter().position(matches)
    }
}

/// Where the line of `end_header` ends. Binary data may begin with a byte that looks like a line's
/// end, so a carriage return has a line feed after it only if the line before had one too.
fn length(file: &[u8]) -> Option<usize> {
    let before = |at: usize| file[..at].iter().rfind(|byte| !b" \t".contains(byte)).copied();
    let mut starts = memchr::memmem::find_iter(file, END);
    let start = starts.find(|&at| matches!(before(at), Some(b'\n' | b'\r')))?;
    let Some(rest) = memchr::memchr2(b'\n', b'\r', &file[start..]) else { return Some(file.len()) };
    let is_pair = before(start) == Some(b'\n') && file[start + rest..].starts_with(b"\r\n");
    Some(start + rest + 1 + usize::from(is_pair))
}

fn scalar(name: &str) -> Result<Scalar> {
    Ok(match name {
        "char" | "int8" => Scalar::I8,
        "uchar" | "uint8" => Scalar::U8,
        "short" | "int16" => Scalar::I16,
        "ushort" | "uint16" => Scalar::U16,
        "int" | "int32" => Scalar::I32,
        "uint" | "uint32" => Scalar::U32,
        "int64" => Scalar::I64,
        "uint64" => Scalar::U64,
        "float" | "float32" => Scalar::F32,
        "double" | "float64" => Scalar::F64,
        _ => bail!("{} is not a type of number", quote(name)),
    })
}
