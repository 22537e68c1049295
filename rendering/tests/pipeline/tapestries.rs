//! Building textures.

use cerium_rendering::*;
use proptest::prelude::*;

use crate::support::*;

fn to_linear(level: f64) -> f64 {
    let value = level / 255.0;
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn to_level(light: f64) -> f64 {
    255.0 * if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

/// One channel at a smaller size, with each texel the mean over its area.
fn resized(values: &[f64], from: [u32; 2], to: [u32; 2]) -> Vec<f64> {
    let share = |axis: usize, old: u32, new: u32| {
        let (from, to) = (from[axis], to[axis]);
        let overlap =
            ((old + 1) * to).min((new + 1) * from).saturating_sub((old * to).max(new * from));
        f64::from(overlap) / f64::from(from)
    };
    let mean = |new: u32| {
        let weight =
            |old: u32| share(0, old % from[0], new % to[0]) * share(1, old / from[0], new / to[0]);
        values.iter().zip(0..).map(|(value, old)| value * weight(old)).sum()
    };
    (0..to[0] * to[1]).map(mean).collect()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_is_the_mean_of_the_one_before(width in 1..33u32, height in 1..33u32, srgb: bool, darkness in 0..6, seed: u64) {
        let texels = Random(seed).texels([width, height]);
        let bytes: Vec<u8> = texels.as_flattened().iter().map(|byte| byte >> darkness).collect();
        let encoding = if srgb { Encoding::Srgb } else { Encoding::Linear };
        let texture = Texture::new(width, height, &bytes, encoding, Sampler::default()).unwrap();
        prop_assert_eq!(texture.tapestries().last().unwrap().0, [1, 1]);
        for channel in 0..4 {
            let [decode, encode]: [fn(f64) -> f64; 2] = if srgb && channel < 3 { [to_linear, to_level] } else { [|it| it, |it| it] };
            let mut exact: Vec<_> = bytes[channel..].iter().step_by(4).map(|&byte| decode(byte.into())).collect();
            let mut last_size = [width, height];
            for (size, found) in texture.tapestries() {
                (exact, last_size) = (resized(&exact, last_size, size), size);
                for (&exact, &found) in exact.iter().zip(found[channel..].iter().step_by(4)) {
                    prop_assert!((encode(exact) - f64::from(found)).abs() < 0.8, "{found} for {}", encode(exact));
                }
            }
        }
    }

    #[test]
    fn reducing_leaves_out_the_largest(width in 1..40u32, height in 1..40u32, max_side in 0..40u32, seed: u64) {
        let texels = Random(seed).texels([width, height]);
        let build = |mipmap, max_side| {
            let sampler = Sampler { mipmap, ..Sampler::default() };
            let texture = Texture::reduced([width, height], texels.as_flattened(), Encoding::Srgb, sampler, max_side);
            texture.unwrap().tapestries().collect::<Vec<_>>()
        };
        let mut expected = build(Mipmap::Linear, u32::MAX);
        prop_assert_eq!(&build(Mipmap::Off, max_side), &expected[..1]);
        expected.retain(|(size, _)| size.iter().all(|&side| side <= max_side.max(1)));
        prop_assert_eq!(build(Mipmap::Linear, max_side), expected);
    }

    #[test]
    fn grey_and_rgb_are_as_their_rgba(width in 1..20u32, height in 1..9u32, channels in 1..4usize, seed: u64) {
        let texels = Random(seed).texels([width, height]);
        let short: Vec<u8> = texels.iter().flat_map(|texel| &texel[..channels]).copied().collect();
        let spelled = |&[a, b, c, _]: &[u8; 4]| [[a, a, a, 255], [a, a, a, b], [a, b, c, 255]][channels - 1];
        let [found, expected] = [short, texels.iter().flat_map(spelled).collect()].map(|bytes| {
            let texture = Texture::new(width, height, &bytes, Encoding::Srgb, Sampler::default());
            texture.unwrap().tapestries().collect::<Vec<_>>()
        });
        prop_assert_eq!(found, expected);
    }
}
