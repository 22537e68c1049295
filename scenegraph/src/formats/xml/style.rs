//! The attributes of a `<material>`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use cerium_rendering::{AlphaMode, Filter, Material, Sampler, Wrap};
use quick_xml::XmlVersion;
use quick_xml::events::BytesStart;

use super::geometry::numbers;

const WRAPS: [(&str, Wrap); 3] =
    [("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror)];
const FILTERS: [(&str, Filter); 2] = [("linear", Filter::Linear), ("nearest", Filter::Nearest)];
const ALPHAS: [(&str, AlphaMode); 5] = [
    ("opaque", AlphaMode::Opaque),
    ("mask", AlphaMode::Mask { cutoff: 0.5 }),
    ("blend", AlphaMode::Blend),
    ("add", AlphaMode::Add),
    ("multiply", AlphaMode::Multiply),
];

/// A material whose texture is yet to be built.
pub(super) struct Style {
    pub material: Material,
    pub image: Option<String>,
    pub sampler: Sampler,
}

impl Default for Style {
    /// That of a surface which names no material.
    fn default() -> Self {
        Self {
            material: Material { two_sided: true, ..Material::default() },
            image: None,
            sampler: Sampler { wrap: [Wrap::Clamp; 2], ..Sampler::default() },
        }
    }
}

impl Style {
    pub fn parse(element: &BytesStart) -> Result<Self> {
        let mut style = Self::default();
        let mut given_cutoff = None;
        for attribute in element.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            let key = attribute.key.into_inner();
            match key {
                "cutoff" => fractions(&value).map(|[cutoff]| given_cutoff = Some(cutoff)),
                _ => style.set(key, &value),
            }
            .with_context(|| format!("{key:.40}"))?;
        }
        if let Some(cutoff) = given_cutoff {
            let is_mask = matches!(style.material.alpha, AlphaMode::Mask { .. });
            ensure!(is_mask, "cutoff needs alpha=\"mask\"");
            style.material.alpha = AlphaMode::Mask { cutoff };
        }
        Ok(style)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let Self { material, image, sampler } = self;
        match key {
            "name" => {}
            "color" => material.color = fractions(value)?,
            "image" => *image = Some(value.to_owned()),
            "wrap" => sampler.wrap = [choice(value, &WRAPS)?; 2],
            "filter" => [sampler.magnify, sampler.minify] = [choice(value, &FILTERS)?; 2],
            "alpha" => material.alpha = choice(value, &ALPHAS)?,
            "sides" => material.two_sided = choice(value, &[("1", false), ("2", true)])?,
            "unlit" => material.unlit = choice(value, &[("false", false), ("true", true)])?,
            "metallic" => [material.metallic] = fractions(value)?,
            "roughness" => [material.roughness] = fractions(value)?,
            "emissive" => material.emissive = amounts(value)?,
            _ => bail!("a <material> has no such attribute"),
        }
        Ok(())
    }
}

fn choice<T: Copy>(value: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(word, _)| *word == value.trim());
    found.map(|&(_, choice)| choice).with_context(|| {
        let words: Vec<_> = choices.iter().map(|&(word, _)| word).collect();
        format!("\"{value:.40}\" is not one of {}", words.join(", "))
    })
}

fn amounts<const N: usize>(value: &str) -> Result<[f32; N]> {
    let amounts: [f32; N] = numbers(value)?
        .try_into()
        .map_err(|found: Vec<_>| anyhow!("it holds {} numbers, and takes {N}", found.len()))?;
    ensure!(amounts.iter().all(|&amount| amount >= 0.0), "its numbers may not be negative");
    Ok(amounts)
}

fn fractions<const N: usize>(value: &str) -> Result<[f32; N]> {
    let fractions = amounts(value)?;
    ensure!(fractions.iter().all(|&fraction| fraction <= 1.0), "its numbers run from 0 to 1");
    Ok(fractions)
}
