//! The structure of Cerium's XML, in both versions. Long texts are kept as they are, to be read in
//! parallel later.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow, bail, ensure};
use quick_xml::events::BytesStart;

use super::markup::{Markup, attribute, exact_attribute, tag};
use super::style::Style;

const ROOT: &str = "OBJECT-3D";
const NEWEST_VERSION: u32 = 2;
/// The elements that version 2 adds.
const ADDITIONS: [&str; 4] = ["material", "part", "color", "index"];
/// The `parent` of a surface that has none.
const NO_PARENT: &str = "NULL";

#[derive(Default)]
pub(super) struct Document<'a> {
    pub surfaces: Vec<Surface<'a>>,
    pub styles: Vec<(String, Style)>,
    /// Those outside the surfaces, which materials name.
    pub images: Vec<Image<'a>>,
}

/// A `<surface>` as it is written. A missing element has an empty text.
#[derive(Default)]
pub(super) struct Surface<'a> {
    pub name: String,
    pub parent: Option<String>,
    pub model: Cow<'a, str>,
    pub image: Image<'a>,
    /// The surface's own triangles, and then those of each `<part>`.
    pub parts: Vec<Part<'a>>,
}

/// Triangles of one material.
#[derive(Default)]
pub(super) struct Part<'a> {
    pub material: Option<String>,
    pub size: Option<usize>,
    pub coordinate: Cow<'a, str>,
    pub normal: Cow<'a, str>,
    pub texture: Cow<'a, str>,
    pub color: Cow<'a, str>,
    pub index: Cow<'a, str>,
}

#[derive(Default)]
pub(super) struct Image<'a> {
    pub name: Option<String>,
    pub base64: Cow<'a, str>,
}

impl Surface<'_> {
    pub fn label(&self) -> String {
        format!("surface {:?}", self.name)
    }
}

impl<'a> Part<'a> {
    pub fn has_uvs(&self) -> bool {
        !self.texture.trim().is_empty()
    }

    fn text_of(&mut self, tag: &str) -> Option<&mut Cow<'a, str>> {
        match tag {
            "coordinate" => Some(&mut self.coordinate),
            "normal" => Some(&mut self.normal),
            "texture" => Some(&mut self.texture),
            "color" => Some(&mut self.color),
            "index" => Some(&mut self.index),
            _ => None,
        }
    }
}

impl Image<'_> {
    pub fn is_empty(&self) -> bool {
        self.base64.trim().is_empty()
    }
}

pub(super) fn document(text: &str) -> Result<Document<'_>> {
    let mut parser = Parser { markup: Markup::new(text), has_additions: false };
    parser.document().with_context(|| {
        let read = text.bytes().take(parser.markup.position());
        format!("line {}", 1 + read.filter(|&byte| byte == b'\n').count())
    })
}

struct Parser<'a> {
    markup: Markup<'a>,
    /// Whether the file is of version 2.
    has_additions: bool,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Result<Document<'a>> {
        let root = self.markup.element()?;
        let root = root.with_context(|| format!("there is no <{ROOT}> element"))?;
        ensure!(tag(&root) == ROOT, "the root is <{:.40}>, not <{ROOT}>", tag(&root));
        self.has_additions = version(&root)? > 1;

        let mut document = Document::default();
        while let Some(element) = self.child(ROOT)? {
            let tag = tag(&element);
            let name = self.name(&element, "name")?;
            let name = name.with_context(|| format!("a <{tag:.40}> has no name"));
            match tag {
                "surface" => {
                    let name = name?;
                    let surface = self.surface(&element).context(format!("surface {name:?}"))?;
                    document.surfaces.push(Surface { name, ..surface });
                }
                "material" => {
                    let name = name?;
                    let style = self.style(&element).context(format!("material {name:?}"))?;
                    document.styles.push((name, style));
                }
                "image" if self.has_additions => {
                    let name = Some(name?);
                    document.images.push(Image { name, base64: self.markup.text(tag)? });
                }
                _ => bail!("expected <surface>, not <{tag:.40}>"),
            }
        }
        ensure!(self.markup.element()?.is_none(), "another element follows </{ROOT}>");

        let surfaces = &mut document.surfaces;
        if !(self.has_additions && surfaces.iter().any(|surface| surface.name == NO_PARENT)) {
            for surface in surfaces {
                surface.parent.take_if(|parent| parent == NO_PARENT);
            }
        }
        Ok(document)
    }

    fn style(&mut self, start: &BytesStart) -> Result<Style> {
        let style = Style::parse(start)?;
        ensure!(self.markup.child("material")?.is_none(), "it may hold no elements");
        Ok(style)
    }

    fn surface(&mut self, start: &BytesStart) -> Result<Surface<'a>> {
        if let Some(prim) = attribute(start, "prim")? {
            ensure!(prim == "Triangle", "prim is {prim:?}, and only \"Triangle\" is supported");
        }
        let mut surface = Surface {
            parent: self.name(start, "parent")?,
            parts: vec![self.empty_part(start)?],
            ..Surface::default()
        };
        while let Some(element) = self.child("surface")? {
            match tag(&element) {
                "part" => {
                    let number = surface.parts.len();
                    let part = self.part(&element).with_context(|| format!("part {number}"))?;
                    surface.parts.push(part);
                }
                "model" => self.fill(&mut surface.model, "model")?,
                "image" => {
                    surface.image.name = self.name(&element, "name")?;
                    self.fill(&mut surface.image.base64, "image")?;
                }
                tag => match surface.parts[0].text_of(tag) {
                    Some(text) => self.fill(text, tag)?,
                    None => bail!(
                        "expected <coordinate>, <normal>, <model>, <texture> or <image>, not <{tag:.40}>"
                    ),
                },
            }
        }
        Ok(surface)
    }

    fn part(&mut self, start: &BytesStart) -> Result<Part<'a>> {
        let mut part = self.empty_part(start)?;
        while let Some(element) = self.child("part")? {
            let tag = tag(&element);
            let text = part.text_of(tag);
            self.fill(text.with_context(|| format!("a <part> cannot hold <{tag:.40}>"))?, tag)?;
        }
        Ok(part)
    }

    /// What the attributes of a `<surface>` or a `<part>` say of its triangles.
    fn empty_part(&self, start: &BytesStart) -> Result<Part<'a>> {
        let count =
            |size: String| size.parse().map_err(|_| anyhow!("size {size:?} is not a count"));
        Ok(Part {
            material: if self.has_additions { self.name(start, "material")? } else { None },
            size: attribute(start, "size")?.map(count).transpose()?,
            ..Part::default()
        })
    }

    fn fill(&mut self, text: &mut Cow<'a, str>, tag: &str) -> Result<()> {
        ensure!(text.is_empty(), "there are two <{tag}> elements");
        *text = self.markup.text(tag)?;
        Ok(())
    }

    fn child(&mut self, parent: &str) -> Result<Option<BytesStart<'a>>> {
        let child = self.markup.child(parent)?;
        if let Some(tag) = child.as_ref().map(tag).filter(|tag| ADDITIONS.contains(tag)) {
            ensure!(self.has_additions, "<{tag}> needs <{ROOT} version=\"2\">");
        }
        Ok(child)
    }

    /// An attribute that holds a name. Blender tells "a" from "a ", and so does version 2.
    fn name(&self, element: &BytesStart, key: &str) -> Result<Option<String>> {
        if self.has_additions { exact_attribute(element, key) } else { attribute(element, key) }
    }
}

fn version(root: &BytesStart) -> Result<u32> {
    let Some(text) = attribute(root, "version")? else { return Ok(1) };
    let version = text.strip_suffix(".0").unwrap_or(&text).parse().ok().filter(|&it| it > 0);
    let version = version.with_context(|| format!("version \"{text:.40}\" is not 1, 2, ..."))?;
    ensure!(
        version <= NEWEST_VERSION,
        "the file is of version {version}, and this Cerium reads up to {NEWEST_VERSION}: update Cerium"
    );
    Ok(version)
}
