//! Gives each part its material, and decodes the images that are used.
//!
//! An image reaches a part in two ways: its surface holds it, or its material names it. Both are
//! brought to one form, a [`Finish`], so that parts which look alike share a material and a texture.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cerium_rendering::{Encoding, Material, Sampler, Texture};

use super::parse::{Document, Image, Part, Surface};
use super::style::Style;
use crate::formats::images::{self, ImageFile};
use crate::formats::textures::{self, Picture, Request};
use crate::formats::{LoadOptions, decode_base64};

/// Where in the document an image is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Holder {
    Root(usize),
    Surface(usize),
}

/// All that decides a part's material.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Finish {
    /// Its place among the document's styles.
    style: Option<usize>,
    texture: Option<(Holder, Sampler)>,
}

/// The material of each part of each surface.
pub(super) fn build(document: &Document, options: LoadOptions) -> Result<Vec<Vec<Arc<Material>>>> {
    let finishes = finishes(document)?;
    let used = finishes.iter().flatten().filter_map(|finish| finish.texture);
    let textures = build_textures(document, used, options)?;
    let mut known = HashMap::new();
    let mut material = |&finish: &Finish| {
        Arc::clone(known.entry(finish).or_insert_with(|| {
            let named = finish.style.map(|style| document.styles[style].1.material.clone());
            let texture = finish.texture.map(|texture| Arc::clone(&textures[&texture]));
            Arc::new(Material { texture, ..named.unwrap_or_else(|| Style::default().material) })
        }))
    };
    Ok(finishes.iter().map(|parts| parts.iter().map(&mut material).collect()).collect())
}

/// The first surface that is given an image which it cannot map.
pub(super) fn unmapped<'a>(document: &'a Document) -> Option<&'a Surface<'a>> {
    let styles: HashMap<_, _> = document.styles.iter().map(|(name, style)| (name, style)).collect();
    let names_image = |part: &Part| {
        let style = part.material.as_ref().and_then(|name| styles.get(name));
        style.is_some_and(|style| style.image.is_some())
    };
    document.surfaces.iter().find(|Surface { image, parts, .. }| {
        let is_unmapped = |part: &Part| names_image(part) && !part.has_uvs();
        !image.is_empty() && !parts.iter().any(Part::has_uvs) || parts.iter().any(is_unmapped)
    })
}

fn finishes(document: &Document) -> Result<Vec<Vec<Finish>>> {
    let styles = places("materials", document.styles.iter().map(|(name, _)| name))?;
    let images = places("images", document.images.iter().flat_map(|image| &image.name))?;
    let finish = |part: &Part, own_image: Option<Holder>| -> Result<Finish> {
        let find = |name| {
            styles.get(name).with_context(|| format!("its material {name:?} is not in the file"))
        };
        let place = part.material.as_ref().map(find).transpose()?.copied();
        let plain = Style::default();
        let style = place.map_or(&plain, |place| &document.styles[place].1);
        let find = |name| {
            let missing = || format!("its material's image {name:?} is not in the file");
            images.get(name).map(|&place| Holder::Root(place)).with_context(missing)
        };
        let image = style.image.as_ref().map(find).transpose()?.or(own_image);
        let texture = image.filter(|_| part.has_uvs()).map(|image| (image, style.sampler));
        Ok(Finish { style: place, texture })
    };

    let mut latest = HashMap::new();
    let mut of_surface = |index, surface| {
        let own_image = own_image(index, surface, &mut latest)?;
        surface.parts.iter().map(|part| finish(part, own_image)).collect::<Result<_>>()
    };
    let surfaces = document.surfaces.iter().enumerate();
    surfaces.map(|(index, it)| of_surface(index, it).with_context(|| it.label())).collect()
}

/// The image that the surface at `index` holds, or reuses from the `latest` of each name.
fn own_image<'a>(
    index: usize,
    surface: &'a Surface,
    latest: &mut HashMap<&'a str, Holder>,
) -> Result<Option<Holder>> {
    let name = surface.image.name.as_deref();
    if !surface.image.is_empty() {
        latest.extend(name.map(|name| (name, Holder::Surface(index))));
        return Ok(Some(Holder::Surface(index)));
    }
    let find = |name| {
        let missing = || format!("<image> is empty, and no earlier image is named {name:?}");
        latest.get(name).copied().with_context(missing)
    };
    name.filter(|_| surface.parts.iter().any(Part::has_uvs)).map(find).transpose()
}

fn places<'a>(
    what: &str,
    names: impl Iterator<Item = &'a String>,
) -> Result<HashMap<&'a String, usize>> {
    let mut places = HashMap::new();
    for (place, name) in names.enumerate() {
        ensure!(places.insert(name, place).is_none(), "two {what} are named {name:?}");
    }
    Ok(places)
}

fn build_textures(
    document: &Document,
    used: impl Iterator<Item = (Holder, Sampler)>,
    options: LoadOptions,
) -> Result<HashMap<(Holder, Sampler), Arc<Texture>>> {
    let used: Vec<_> = used.collect();
    let fetch = |holder: &Holder| {
        let (label, image) = holder.image(document);
        let bytes = decode_base64(&image.base64).with_context(|| label.clone())?.into();
        Ok(ImageFile { label, bytes })
    };
    // An image that lies in the file is never missing, so there are no warnings.
    let files = images::fetch_all(used.iter().map(|&(holder, _)| holder), fetch, &mut Vec::new())?;
    let request = |&(holder, sampler): &_| Request {
        picture: Picture::Image(holder),
        encoding: Encoding::Srgb,
        sampler,
    };
    let built = textures::build(&files, used.iter().map(request), options)?;
    Ok(used.iter().map(|key| (*key, Arc::clone(&built[&request(key)]))).collect())
}

impl Holder {
    /// What an error calls the image, and the image.
    fn image<'a>(self, document: &'a Document) -> (String, &'a Image<'a>) {
        match self {
            Self::Root(place) => {
                let image = &document.images[place];
                (format!("image {:?}", image.name.as_deref().unwrap_or_default()), image)
            }
            Self::Surface(place) => {
                let surface = &document.surfaces[place];
                (format!("{}: <image>", surface.label()), &surface.image)
            }
        }
    }
}
