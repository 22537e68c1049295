//! glTF's textures and samplers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use cerium_rendering::{Encoding, Filter, Mipmap, Sampler, Texture, Wrap};

use super::container::Container;
use super::schema;
use crate::formats::textures::{self, Source};
use crate::formats::{LoadOptions, try_map};

/// A texture's index in the file, and what a material takes its texels for.
pub type Use = (usize, Encoding);

/// Builds the `used` textures. Those with the same image and the same sampling become one.
pub fn build(
    file: &Container,
    used: impl Iterator<Item = Use>,
    options: LoadOptions,
) -> Result<HashMap<Use, Arc<Texture>>> {
    let document = &file.document;
    let mut samplers_by_image: BTreeMap<usize, Vec<(Encoding, Sampler)>> = BTreeMap::new();
    let mut places = Vec::new();
    for (index, encoding) in used {
        let (image, sampler) = document.textures.read(index, |texture| {
            let image = texture.source.context("it has no PNG or JPEG source")?;
            let read = |index| document.samplers.read(index, sampler);
            Ok((image, texture.sampler.map(read).transpose()?.unwrap_or_default()))
        })?;
        let sampler = (encoding, sampler);
        let samplers = samplers_by_image.entry(image).or_default();
        let place = samplers.iter().position(|&known| known == sampler).unwrap_or_else(|| {
            samplers.push(sampler);
            samplers.len() - 1
        });
        places.push(((index, encoding), image, place));
    }

    let images: Vec<usize> = samplers_by_image.keys().copied().collect();
    let sources = try_map(&images, |&image| {
        let (file, samplers) = (file.image(image)?, samplers_by_image[&image].clone());
        let label = match &document.images.0[image].uri {
            Some(uri) if !uri.starts_with("data:") => format!("image {image}: \"{uri:.200}\""),
            _ => format!("image {image}"),
        };
        Ok(Source { label, file, samplers })
    })?;
    let built: HashMap<_, _> =
        images.into_iter().zip(textures::build(&sources, options)?).collect();
    let texture = |(index, image, place): (_, _, usize)| (index, Arc::clone(&built[&image][place]));
    Ok(places.into_iter().map(texture).collect())
}

/// The numbers are OpenGL's. Where the file leaves the choice to us, filtering is trilinear.
fn sampler(source: &schema::Sampler) -> Result<Sampler> {
    let magnify = match source.mag_filter {
        Some(9728) => Filter::Nearest,
        Some(9729) | None => Filter::Linear,
        Some(code) => bail!("unknown magFilter {code}"),
    };
    let (minify, mipmap) = match source.min_filter {
        Some(9728) => (Filter::Nearest, Mipmap::Off),
        Some(9729) => (Filter::Linear, Mipmap::Off),
        Some(9984) => (Filter::Nearest, Mipmap::Nearest),
        Some(9985) => (Filter::Linear, Mipmap::Nearest),
        Some(9986) => (Filter::Nearest, Mipmap::Linear),
        Some(9987) | None => (Filter::Linear, Mipmap::Linear),
        Some(code) => bail!("unknown minFilter {code}"),
    };
    let wrap = |code| match code {
        Some(10497) | None => Ok(Wrap::Repeat),
        Some(33071) => Ok(Wrap::Clamp),
        Some(33648) => Ok(Wrap::Mirror),
        Some(code) => bail!("unknown wrapping mode {code}"),
    };
    Ok(Sampler { magnify, minify, mipmap, wrap: [wrap(source.wrap_s)?, wrap(source.wrap_t)?] })
}
