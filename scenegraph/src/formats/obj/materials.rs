//! From MTL's Phong materials, as exporters use them, to metal and roughness.

use std::collections::BTreeMap;
use std::sync::Arc;

use cerium_rendering::glam::{Affine2, Vec2};
use cerium_rendering::{AlphaMode, Encoding, Map, Material, Sampler, Wrap};

use super::mtl::{Definition, MapFile};
use crate::formats::images::ImageFile;
use crate::formats::textures::{Picture, Request, Textures};
use crate::formats::{LoadOptions, plain};

const BLUE: usize = 2;
const ALPHA: usize = 3;

/// A texture that a material asks for, and the statement that places it.
type Wanted<'a> = Option<(Request<&'a str>, &'a MapFile)>;

/// The textures of a material, from those of its images that could be found.
#[derive(Default)]
pub struct Maps<'a> {
    base: Wanted<'a>,
    normal: Wanted<'a>,
    metallic_roughness: Wanted<'a>,
    emissive: Wanted<'a>,
    has_diffuse: bool,
    has_alpha: bool,
    has_roughness: bool,
    has_metallic: bool,
}

impl<'a> Maps<'a> {
    pub fn new(source: &'a Definition, files: &BTreeMap<&str, ImageFile>, pbr: bool) -> Self {
        let found =
            |map: &'a Option<MapFile>| map.as_ref().filter(|map| files.contains_key(&*map.name));
        let [diffuse, alpha] = [&source.diffuse_map, &source.alpha_map].map(found);
        let [bump, roughness, metallic, emissive] =
            source.pbr_maps().map(|map| found(map).filter(|_| pbr));
        // Foliage names one image for both its colour and its alpha.
        let other_alpha = alpha.filter(|it| diffuse.is_none_or(|base| base.name != it.name));
        Self {
            base: merged(diffuse, other_alpha, ALPHA, Encoding::Srgb),
            normal: bump.map(|map| want(Picture::Bumps(&map.name), map, Encoding::Linear)),
            metallic_roughness: merged(roughness, metallic, BLUE, Encoding::Linear),
            emissive: merged(emissive, None, ALPHA, Encoding::Srgb),
            has_diffuse: diffuse.is_some(),
            has_alpha: alpha.is_some(),
            has_roughness: roughness.is_some(),
            has_metallic: metallic.is_some(),
        }
    }

    pub fn requests(&self) -> impl Iterator<Item = Request<&'a str>> {
        self.all().map(|(request, _)| request)
    }

    /// What is baked into the mesh's texture coordinates, if it needs any.
    pub fn uv_transform(&self) -> Option<Affine2> {
        self.all().next().map(|(_, file)| file.transform)
    }

    pub fn has_diffuse(&self) -> bool {
        self.has_diffuse
    }

    fn all(&self) -> impl Iterator<Item = (Request<&'a str>, &'a MapFile)> + use<'a> {
        [self.base, self.normal, self.metallic_roughness, self.emissive].into_iter().flatten()
    }

    fn map(&self, wanted: Wanted<'a>, textures: &Textures<&'a str>) -> Option<Map> {
        let ((request, file), baked) = (wanted?, self.uv_transform()?);
        let mut map = Map::from(Arc::clone(&textures[&request]));
        let flip = Affine2::from_translation(Vec2::Y) * Affine2::from_scale(Vec2::new(1.0, -1.0));
        let relative = flip * file.transform * baked.inverse() * flip;
        if file.transform != baked && relative.is_finite() {
            map.transform = relative;
        }
        Some(map)
    }
}

fn want<'a>(
    picture: Picture<&'a str>,
    file: &'a MapFile,
    encoding: Encoding,
) -> (Request<&'a str>, &'a MapFile) {
    let wrap = [if file.clamps { Wrap::Clamp } else { Wrap::Repeat }; 2];
    (Request { picture, encoding, sampler: Sampler { wrap, ..Sampler::default() } }, file)
}

/// MTL keeps in separate images what the renderer reads from the channels of one.
fn merged<'a>(
    base: Option<&'a MapFile>,
    insert: Option<&'a MapFile>,
    channel: usize,
    encoding: Encoding,
) -> Wanted<'a> {
    let (file, base) = (base.or(insert)?, base.map(|base| &*base.name));
    let picture = match insert {
        Some(insert) => Picture::Merged { base, insert: &*insert.name, channel },
        None => Picture::Image(&*file.name),
    };
    Some(want(picture, file, encoding))
}

impl Definition {
    /// The names of the images that a picture will need.
    pub fn image_names(&self, options: LoadOptions) -> impl Iterator<Item = &str> {
        let pbr = options.pbr_maps.then(|| self.pbr_maps()).into_iter().flatten();
        [&self.diffuse_map, &self.alpha_map].into_iter().chain(pbr).flatten().map(|map| &*map.name)
    }

    /// `Tr` is the opposite of `d`, except to the exporters that write `Tr 1` for "opaque".
    pub fn alpha(&self) -> f32 {
        let opposite = self.transparency.filter(|&it| it < 1.0).map(|it| 1.0 - it);
        self.dissolve.or(opposite).unwrap_or(1.0).clamp(0.0, 1.0)
    }

    /// What it does not say is taken from `plain`.
    pub fn material<'a>(
        &self,
        plain: Material,
        maps: &Maps<'a>,
        textures: &Textures<&'a str>,
        has_vertex_colors: bool,
    ) -> Material {
        // Beside a texture or vertex colours, a grey is an exporter's default; Maya's is black.
        let is_overruled = has_vertex_colors || self.diffuse_map.is_some();
        let is_grey = |&[red, green, blue]: &[f32; 3]| red == green && green == blue;
        let diffuse = self.diffuse.filter(|color| !(is_overruled && is_grey(color)));
        let mut color = diffuse.map_or(plain.color, |color| self.linear(color));
        color[3] = self.alpha();
        let emissive = self.emissive.filter(|&color| color != [0.0; 3]);
        let emissive = match (maps.emissive, &self.emissive_map) {
            (Some(_), _) => emissive.unwrap_or([1.0; 3]),
            (None, Some(_)) => [0.0; 3],
            (None, None) => emissive.unwrap_or_default(),
        };
        Material {
            color,
            texture: maps.map(maps.base, textures).map(|map| map.texture),
            alpha: match (color[3] < 1.0, maps.has_alpha) {
                (true, _) => AlphaMode::Blend,
                (false, true) => AlphaMode::Mask { cutoff: 0.5 },
                (false, false) => AlphaMode::Opaque,
            },
            glassiness: if color[3] > 0.0 && !maps.has_alpha { 1.0 } else { 0.0 },
            metallic: if maps.has_metallic { 1.0 } else { self.metal().clamp(0.0, 1.0) },
            roughness: match maps.has_roughness {
                true => 1.0,
                false => self.rough().unwrap_or(plain.roughness).clamp(0.0, 1.0),
            },
            metallic_roughness_map: maps.map(maps.metallic_roughness, textures),
            normal_map: maps.map(maps.normal, textures),
            normal_scale: maps.normal.map_or(1.0, |(_, file)| file.bump_scale),
            emissive: emissive.map(|channel| channel.max(0.0)),
            emissive_map: maps.map(maps.emissive, textures),
            ..plain
        }
    }

    fn pbr_maps(&self) -> [&Option<MapFile>; 4] {
        [&self.bump_map, &self.roughness_map, &self.metallic_map, &self.emissive_map]
    }

    fn linear(&self, color: [f32; 3]) -> [f32; 4] {
        let [red, green, blue] = color.map(|channel| channel.clamp(0.0, 1.0));
        if self.is_from_blender { [red, green, blue, 1.0] } else { plain::from_srgb(color) }
    }

    /// Blender marks metal as a mirror, and puts how much in the ambient colour.
    fn metal(&self) -> f32 {
        let is_mirror = self.is_from_blender && matches!(self.illumination, Some(3.0 | 6.0));
        let ambient = self.ambient.filter(|_| is_mirror).map(|[red, ..]| red);
        self.metallic.or(ambient).unwrap_or(0.0)
    }

    fn rough(&self) -> Option<f32> {
        let is_matt = self.specular == Some([0.0; 3]) || self.illumination == Some(1.0);
        let from_exponent = |exponent: f32| match self.is_from_blender {
            true => 1.0 - (exponent / 1000.0).sqrt(),
            // The roughness whose highlight is as wide as Blinn and Phong's.
            false => (2.0 / (exponent + 2.0)).sqrt().sqrt(),
        };
        let from_exponent = self.shininess.map(|exponent| from_exponent(exponent.max(0.0)));
        self.roughness.or(is_matt.then_some(1.0)).or(from_exponent)
    }
}
