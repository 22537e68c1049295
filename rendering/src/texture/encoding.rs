//! What a texel's four bytes mean, for the purpose of averaging them.

use std::{array, sync::LazyLock};

use bytemuck::{Pod, Zeroable};

/// What a texture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// sRGB colour and linear alpha. Its tapestries are averaged in linear light.
    Srgb,
    /// Four linear channels, such as normals or roughness.
    Linear,
}

/// The linear light, from 0 to 1, that a level of an sRGB colour stands for. Materials' and vertices'
/// colours are linear.
#[inline]
pub fn linear_from_srgb(level: u8) -> f32 {
    TO_LINEAR[usize::from(level)]
}

fn srgb_to_linear(level: f64) -> f64 {
    let value = level / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) }
}

/// Linear light from 0 to 1, for each sRGB level.
pub(crate) static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| array::from_fn(|level| srgb_to_linear(level as f64) as f32));

/// The nearest sRGB level to each step of linear light, from 0 to `steps` inclusive.
fn nearest_levels(steps: usize) -> Vec<u8> {
    let mut table = Vec::with_capacity(steps + 1);
    for level in 0..=u8::MAX {
        let end = srgb_to_linear(f64::from(level) + 0.5).min(1.0) * steps as f64;
        table.resize(end as usize + 1, level);
    }
    table
}

/// A texel that can be averaged: four linear channels of 14 bits, in 16 each, so that four texels
/// add up without a carry. The darkest sRGB levels are still five steps apart.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Light(pub u64);

impl Light {
    /// The bits that a linear channel has below those of its byte.
    const EXTRA_BITS: u32 = 6;
    const FULL: usize = 255 << Self::EXTRA_BITS;
}

struct SrgbTables {
    /// For each channel and byte, a light with only that channel.
    lights: [[Light; 256]; 4],
    levels: Box<[u8; 1 << 14]>,
}

static SRGB: LazyLock<SrgbTables> = LazyLock::new(|| {
    let light = |channel: usize, level: usize| {
        let mut channels = [0; 4];
        channels[channel] = match channel {
            3 => (level as u16) << Light::EXTRA_BITS,
            _ => (TO_LINEAR[level] * Light::FULL as f32 + 0.5) as u16,
        };
        bytemuck::must_cast::<[u16; 4], Light>(channels)
    };
    let mut levels = nearest_levels(Light::FULL);
    levels.resize(1 << 14, u8::MAX);
    SrgbTables {
        lights: array::from_fn(|channel| array::from_fn(|level| light(channel, level))),
        levels: levels.try_into().expect("it has just been given that length"),
    }
});

impl Encoding {
    pub(super) fn decode(self, texels: &[[u8; 4]], lights: &mut [Light]) {
        match self {
            Self::Srgb => {
                let tables = &SRGB.lights;
                for (light, texel) in lights.iter_mut().zip(texels) {
                    let channel = |index: usize| tables[index][usize::from(texel[index])].0;
                    light.0 = channel(0) | channel(1) | channel(2) | channel(3);
                }
            }
            Self::Linear => {
                let channels: &mut [u16] = bytemuck::cast_slice_mut(lights);
                for (channel, &byte) in channels.iter_mut().zip(texels.as_flattened()) {
                    *channel = u16::from(byte) << Light::EXTRA_BITS;
                }
            }
        }
    }

    pub(super) fn encode(self, lights: &[Light], texels: &mut [[u8; 4]]) {
        const HALF: u16 = 1 << (Light::EXTRA_BITS - 1);
        let channels: &[u16] = bytemuck::cast_slice(lights);
        for (byte, channel) in texels.as_flattened_mut().iter_mut().zip(channels) {
            *byte = (channel.wrapping_add(HALF) >> Light::EXTRA_BITS) as u8;
        }
        if self == Self::Srgb {
            let levels = &*SRGB.levels;
            for (texel, channels) in texels.iter_mut().zip(channels.as_chunks::<4>().0) {
                for (byte, &channel) in texel.iter_mut().zip(channels).take(3) {
                    *byte = levels[usize::from(channel) % levels.len()];
                }
            }
        }
    }
}

/// Turns a row of grey, grey and alpha, RGB or RGBA into RGBA.
pub(super) fn expand(bytes: &[u8], texels: &mut [[u8; 4]]) {
    const OPAQUE: u32 = 0xff << 24;
    const GREY: u32 = 0x01_0101;
    match bytes.len() / texels.len() {
        1 => {
            for (texel, &grey) in texels.iter_mut().zip(bytes) {
                *texel = ((u32::from(grey) * GREY) | OPAQUE).to_le_bytes();
            }
        }
        2 => {
            for (texel, &[grey, alpha]) in texels.iter_mut().zip(bytes.as_chunks().0) {
                *texel = ((u32::from(grey) * GREY) | u32::from(alpha) << 24).to_le_bytes();
            }
        }
        3 => {
            // Four texels are three words, which is several times faster than twelve bytes.
            let ((fours, rest), (words, _)) =
                (texels.as_chunks_mut::<4>(), bytes.as_chunks::<12>());
            for (four, &words) in fours.iter_mut().zip(words) {
                let [a, b, c] = bytemuck::must_cast::<_, [u32; 3]>(words).map(u32::from_le);
                let colors = [a, a >> 24 | b << 8, b >> 16 | c << 16, c >> 8];
                *four = colors.map(|color| (color | OPAQUE).to_le_bytes());
            }
            for (texel, &[r, g, b]) in rest.iter_mut().zip(bytes[12 * words.len()..].as_chunks().0)
            {
                *texel = [r, g, b, u8::MAX];
            }
        }
        _ => texels.as_flattened_mut().copy_from_slice(bytes),
    }
}
