//! What a texel's four bytes mean, for the purpose of averaging them.

use std::sync::LazyLock;

use glam::Vec4;

/// What a texture holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Encoding {
    /// sRGB colour and linear alpha. Its tapestries are averaged in linear light.
    Srgb,
    /// Four linear channels, such as normals or roughness.
    Linear,
}

pub(crate) const LINEAR_STEPS: usize = 1 << 16;

fn srgb_to_linear(level: f64) -> f64 {
    let value = level / 255.0;
    if value <= 0.04045 { value / 12.92 } else { libm::pow((value + 0.055) / 1.055, 2.4) }
}

/// Linear light from 0 to 1, for each sRGB level.
pub(crate) static TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear(level as f64) as f32));

/// The nearest sRGB level to each step of linear light, from 0 to [`LINEAR_STEPS`] inclusive.
pub(crate) static TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut table = Vec::with_capacity(LINEAR_STEPS + 1);
    for level in 0..=u8::MAX {
        let end = srgb_to_linear(f64::from(level) + 0.5).min(1.0) * LINEAR_STEPS as f64;
        table.resize(end as usize + 1, level);
    }
    table
});

impl Encoding {
    #[inline]
    pub(super) fn decode(self, texel: [u8; 4]) -> Vec4 {
        match self {
            Self::Srgb => {
                let linear = |channel: usize| TO_LINEAR[usize::from(texel[channel])];
                Vec4::new(linear(0), linear(1), linear(2), f32::from(texel[3]))
            }
            Self::Linear => texel.map(f32::from).into(),
        }
    }

    #[inline]
    pub(super) fn encode(self, value: Vec4) -> [u8; 4] {
        let round = |channel: f32| (channel + 0.5) as u8;
        match self {
            Self::Srgb => {
                let step = |channel: f32| (channel * LINEAR_STEPS as f32 + 0.5) as usize;
                let srgb = |channel| TO_SRGB[step(channel).min(LINEAR_STEPS)];
                [srgb(value.x), srgb(value.y), srgb(value.z), round(value.w)]
            }
            Self::Linear => value.to_array().map(round),
        }
    }
}
