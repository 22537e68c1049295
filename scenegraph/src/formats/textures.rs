//! From image files to textures.
//!
//! Decoding is most of the time that a model takes to load, and one image takes one core. So each
//! is decoded once, however it is used, and the longest jobs start first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use cerium_rendering::{Encoding, Mipmap, Sampler, Texture};
use image::imageops::{FilterType, resize};
use image::{DynamicImage, GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};
use rayon::prelude::*;

use super::files::Folder;
use super::images::ImageFile;
use super::{LoadOptions, limits, try_map};

/// A texture that a model asks for, from images that it knows by keys of type `K`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Request<K> {
    pub picture: Picture<K>,
    pub encoding: Encoding,
    pub sampler: Sampler,
}

/// Where a texture's texels come from.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Picture<K> {
    Image(K),
    /// An image that may hold normals, or else heights, which are not used.
    Bumps(K),
    /// An image, or white, with one channel taken from another's alpha or else its brightness.
    Merged {
        base: Option<K>,
        insert: K,
        channel: usize,
    },
}

pub(super) type Textures<K> = HashMap<Request<K>, Arc<Texture>>;

/// All that is made from one picture.
struct Job<K> {
    picture: Picture<K>,
    requests: Vec<Request<K>>,
}

/// Loads an image file as a texture of sRGB colours, for a sprite, a background or a material.
pub fn load_texture(path: impl AsRef<Path>, sampler: Sampler) -> crate::Result<Arc<Texture>> {
    let path = path.as_ref();
    let load = || -> Result<Texture> {
        let bytes = Folder::of(path, None)?.read_model()?.into();
        let file = ImageFile { bytes, label: "the image".to_owned() };
        limits::TEXELS.check([file.texels()?])?;
        let image = file.decode(Vec::new())?;
        Ok(Texture::new(image.width(), image.height(), image.as_bytes(), Encoding::Srgb, sampler)?)
    };
    load().map(Arc::new).map_err(|cause| crate::Error::load(path, cause))
}

/// Builds the requested textures, except those whose images are not among `files`.
pub(super) fn build<K: Copy + Ord + Hash + Send + Sync>(
    files: &BTreeMap<K, ImageFile>,
    requests: impl IntoIterator<Item = Request<K>>,
    options: LoadOptions,
) -> Result<Textures<K>> {
    let mut by_picture: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for request in requests {
        if request.picture.keys().all(|key| files.contains_key(&key)) {
            let known = by_picture.entry(request.picture).or_default();
            known.extend((!known.contains(&request)).then_some(request));
        }
    }
    let jobs = by_picture.into_iter().map(|(picture, requests)| Job { picture, requests });
    let jobs: Vec<_> = jobs.collect();
    let texels = try_map(&jobs, |job| {
        job.picture.keys().map(|key| files[&key].texels()).sum::<Result<u64>>()
    })?;
    let uses = jobs.iter().map(|job| job.requests.len() as u64);
    limits::TEXELS.check(uses.zip(&texels).map(|(uses, texels)| uses * texels))?;

    // A byte of a file takes about as long as a texel.
    let bytes = |job: &Job<K>| job.picture.keys().map(|key| files[&key].bytes.len() as u64).sum();
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|&at| Reverse(texels[at].saturating_add(bytes(&jobs[at]))));
    let run = |spare: &mut _, at: usize| (at, jobs[at].run(files, options, spare));
    let done = order.into_iter().par_bridge().map_init(Vec::new, run);
    let mut textures = Textures::new();
    for built in done.collect::<BTreeMap<_, _>>().into_values() {
        textures.extend(built?);
    }
    Ok(textures)
}

impl<K: Copy + Ord + Send + Sync> Job<K> {
    /// Its image's memory is left in `spare`, for this thread's next job.
    fn run(
        &self,
        files: &BTreeMap<K, ImageFile>,
        options: LoadOptions,
        spare: &mut Vec<u8>,
    ) -> Result<Vec<(Request<K>, Arc<Texture>)>> {
        let image = self.picture.decode(|key| files[&key].decode(take(spare)))?;
        let (size, most) = (image.dimensions().into(), options.texture_side);
        let textures = try_map(&self.requests, |&request| {
            let mipmap = options.tapestry.map_or(request.sampler.mipmap, Mipmap::Fixed);
            let sampler = Sampler { mipmap, ..request.sampler };
            let texture =
                Texture::reduced(size, image.as_bytes(), request.encoding, sampler, most)?;
            Ok((request, Arc::new(texture)))
        });
        *spare = image.into_bytes();
        textures
    }
}

impl<K: Copy> Picture<K> {
    fn keys(self) -> impl Iterator<Item = K> {
        let (first, second) = match self {
            Self::Image(key) | Self::Bumps(key) => (None, key),
            Self::Merged { base, insert, .. } => (base, insert),
        };
        first.into_iter().chain([second])
    }

    fn decode(self, mut decode: impl FnMut(K) -> Result<DynamicImage>) -> Result<DynamicImage> {
        Ok(match self {
            Self::Image(key) => decode(key)?,
            Self::Bumps(key) => Some(decode(key)?)
                .filter(holds_normals)
                .unwrap_or_else(|| RgbImage::from_pixel(1, 1, Rgb([128, 128, 255])).into()),
            Self::Merged { base, insert, channel } => {
                merge(base.map(&mut decode).transpose()?, decode(insert)?, channel).into()
            }
        })
    }
}

/// Normals point outwards on the whole, which makes their image a particular light blue.
fn holds_normals(image: &DynamicImage) -> bool {
    const GRID: u32 = 16;
    let (width, height) = image.dimensions();
    let sample = |at| image.get_pixel(at % GRID * width / GRID, at / GRID * height / GRID);
    let samples = (0..GRID * GRID).map(sample);
    let is_outward = |&Rgba([red, green, blue, _]): &Rgba<u8>| blue > 160 && blue > red.max(green);
    // Baked maps are often black between their islands.
    let lit = samples.filter(|&Rgba([red, green, blue, _])| red | green | blue != 0);
    let (outward, other): (Vec<_>, Vec<_>) = lit.partition(is_outward);
    outward.len() > other.len()
}

fn merge(base: Option<DynamicImage>, insert: DynamicImage, channel: usize) -> RgbaImage {
    let (width, height) = base.as_ref().unwrap_or(&insert).dimensions();
    let white = || RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4]));
    let mut merged = base.map_or_else(white, DynamicImage::into_rgba8);
    let mut insert = insert.into_luma_alpha8();
    if insert.dimensions() != (width, height) {
        insert = resize(&insert, width, height, FilterType::Triangle);
    }
    let has_alpha = insert.pixels().any(|texel| texel[1] < u8::MAX);
    for (texel, inserted) in merged.pixels_mut().zip(insert.pixels()) {
        texel[channel] = inserted[usize::from(has_alpha)];
    }
    merged
}
