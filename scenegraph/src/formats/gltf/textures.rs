//! glTF's textures and samplers.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, bail};
use cerium_rendering::{Encoding, Filter, Mipmap, Sampler, Texture, Wrap};

use super::container::Container;
use super::schema;
use crate::formats::textures::{self, Picture, Request};
use crate::formats::{LoadOptions, images};

/// A texture's index in the file, and what a material takes its texels for.
pub type Use = (usize, Encoding);

/// Builds those of the `used` textures whose images can be had.
pub fn build(
    file: &Container,
    used: &[Use],
    options: LoadOptions,
    warnings: &mut Vec<String>,
) -> Result<HashMap<Use, Arc<Texture>>> {
    let document = &file.document;
    let mut sources = BTreeMap::new();
    for &(index, _) in used {
        let source = document.textures.read(index, |texture| {
            let read = |index| document.samplers.read(index, sampler);
            let sampler = texture.sampler.map(read).transpose()?.unwrap_or_default();
            Ok(texture.image().map(|image| (image, sampler)))
        })?;
        if sources.insert(index, source).is_none() && source.is_none() {
            warnings.push(format!("texture {index} is left out: it has no image that we can read"));
        }
    }
    let request = |&(index, encoding): &Use| {
        let (image, sampler) = sources[&index]?;
        Some(Request { picture: Picture::Image(image), encoding, sampler })
    };
    let images = sources.values().flatten().map(|&(image, _)| image);
    let files = images::fetch_all(images, |&image| file.image(image), warnings)?;
    let built = textures::build(&files, used.iter().filter_map(request), options)?;
    let texture = |used: &Use| Some((*used, Arc::clone(built.get(&request(used)?)?)));
    Ok(used.iter().filter_map(texture).collect())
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
