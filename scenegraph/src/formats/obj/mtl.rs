//! MTL files: the statements that have a meaning for us, as they are written.

use anyhow::{Context, Result};
use cerium_rendering::glam::{Affine2, Vec2};

use crate::formats::files::is_absolute;
use crate::formats::text;

/// One `newmtl`.
#[derive(Default)]
pub struct Definition {
    pub name: String,
    /// Blender writes linear colours, and its own roughness and metal in older statements.
    pub is_from_blender: bool,
    pub ambient: Option<[f32; 3]>,
    pub diffuse: Option<[f32; 3]>,
    pub specular: Option<[f32; 3]>,
    pub emissive: Option<[f32; 3]>,
    pub shininess: Option<f32>,
    pub dissolve: Option<f32>,
    pub transparency: Option<f32>,
    pub illumination: Option<f32>,
    pub roughness: Option<f32>,
    pub metallic: Option<f32>,
    pub diffuse_map: Option<MapFile>,
    pub alpha_map: Option<MapFile>,
    pub emissive_map: Option<MapFile>,
    pub bump_map: Option<MapFile>,
    pub roughness_map: Option<MapFile>,
    pub metallic_map: Option<MapFile>,
}

/// An image's name, with the options before it.
pub struct MapFile {
    /// From the model's folder.
    pub name: String,
    /// With v up.
    pub transform: Affine2,
    pub clamps: bool,
    pub bump_scale: f32,
}

/// Reads the library that the model calls `library`.
pub fn parse(text: &str, library: &str) -> Result<Vec<Definition>> {
    let is_from_blender = text.starts_with("# Blender");
    let mut definitions = Vec::new();
    for line in text::lines(text) {
        let (keyword, rest) = text::split_word(line);
        if keyword.eq_ignore_ascii_case("newmtl") {
            let name = rest.into();
            definitions.push(Definition { name, is_from_blender, ..Definition::default() });
        } else if let Some(definition) = definitions.last_mut() {
            let read = definition.read(&keyword.to_ascii_lowercase(), rest, folder_of(library));
            read.with_context(|| text::place(text, line))?;
        }
    }
    Ok(definitions)
}

/// Every image that a library names, even in statements that mean nothing to us.
pub fn image_names(text: &str, library: &str) -> Vec<String> {
    let names_image = |keyword: &str| {
        keyword.starts_with("map_") || ["bump", "decal", "disp", "norm", "refl"].contains(&keyword)
    };
    let statements = text::lines(text).map(text::split_word);
    let maps = statements.filter(|(keyword, _)| names_image(&keyword.to_ascii_lowercase()));
    maps.filter_map(|(_, rest)| Some(map_file(rest, folder_of(library))?.name)).collect()
}

/// With its last slash, if it has one.
fn folder_of(library: &str) -> &str {
    &library[..library.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

impl Definition {
    fn read(&mut self, keyword: &str, rest: &str, folder: &str) -> Result<()> {
        let number = || Ok::<_, anyhow::Error>(color(rest)?.map(|[first, ..]| first));
        let map = || map_file(rest, folder);
        match keyword {
            "ka" => self.ambient = color(rest)?,
            "kd" => self.diffuse = color(rest)?,
            "ks" => self.specular = color(rest)?,
            "ke" => self.emissive = color(rest)?,
            "ns" => self.shininess = number()?,
            "d" => self.dissolve = number()?,
            "tr" => self.transparency = number()?,
            "illum" => self.illumination = number()?,
            "pr" => self.roughness = number()?,
            "pm" => self.metallic = number()?,
            "map_kd" => self.diffuse_map = map(),
            "map_d" => self.alpha_map = map(),
            "map_ke" => self.emissive_map = map(),
            "norm" | "map_kn" => self.bump_map = map(),
            "bump" | "map_bump" => self.bump_map = self.bump_map.take().or_else(map),
            "map_pr" => self.roughness_map = map(),
            "map_pm" => self.metallic_map = map(),
            "map_ns" if self.is_from_blender => self.roughness_map = map(),
            "map_refl" | "refl" if self.is_from_blender => self.metallic_map = map(),
            _ => {}
        }
        Ok(())
    }
}

/// Three numbers, or one for all three. `None` for a spectrum, or for numbers that are not finite.
fn color(rest: &str) -> Result<Option<[f32; 3]>> {
    let words = rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
    let mut words = words.filter(|word| !matches!(*word, "xyz" | "-halo"));
    let Some(first) = words.next().filter(|&word| word != "spectral") else { return Ok(None) };
    let color = text::numbers(&mut [first].into_iter().chain(words).chain([first; 2]))?;
    let color = color.map(|channel| channel as f32);
    Ok(color.iter().all(|channel| channel.is_finite()).then_some(color))
}

/// Whatever follows the options is the name, spaces and all.
fn map_file(mut rest: &str, folder: &str) -> Option<MapFile> {
    let (mut scale, mut offset, mut clamps, mut bump_scale) = (Vec2::ONE, Vec2::ZERO, false, 1.0);
    loop {
        let (option, mut after) = text::split_word(rest);
        match option {
            "-s" => take_numbers(&mut after, scale.as_mut()),
            "-o" => take_numbers(&mut after, offset.as_mut()),
            "-bm" => take_numbers(&mut after, std::array::from_mut(&mut bump_scale)),
            "-t" | "-mm" | "-boost" | "-texres" => take_numbers(&mut after, &mut []),
            "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                let value;
                (value, after) = text::split_word(after);
                clamps |= (option, value) == ("-clamp", "on");
            }
            _ => break,
        }
        rest = after;
    }
    // Some exporters put the one option that they know after the name.
    if let Some((name, mut after)) = rest.split_once(" -bm ") {
        take_numbers(&mut after, std::array::from_mut(&mut bump_scale));
        rest = name.trim_end();
    }
    let name = rest.trim_matches('"');
    let folder = if is_absolute(name) { "" } else { folder };
    let transform = Affine2::from_translation(offset) * Affine2::from_scale(scale);
    let file = MapFile { name: format!("{folder}{name}"), transform, clamps, bump_scale };
    (!name.is_empty()).then_some(file)
}

/// Takes up to three numbers, and keeps as many as there is room for.
fn take_numbers<const N: usize>(rest: &mut &str, kept: &mut [f32; N]) {
    for at in 0..3 {
        let (word, after) = text::split_word(rest);
        let Some(number) = word.parse().ok().filter(|it: &f32| it.is_finite()) else { return };
        if let Some(slot) = kept.get_mut(at) {
            *slot = number;
        }
        *rest = after;
    }
}
