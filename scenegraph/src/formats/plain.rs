//! The looks of models whose files say little or nothing about them.

use cerium_rendering::{Material, linear_from_srgb};
use rayon::prelude::*;

use super::lists::ITEMS_A_JOB;

/// Light grey once it is lit, yet dark enough to stand out from a pale page.
pub(super) const GREY: [f32; 4] = [0.38, 0.38, 0.38, 1.0];
/// Thin lines and points that no light shades would be lost against that page in the same grey.
const DARK_GREY: [f32; 4] = [0.08, 0.08, 0.08, 1.0];
/// Stands for a vertex without a colour among others that have one, until they are [linearize]d.
pub(super) const UNCOLORED: [f32; 4] = [0.0; 4];

/// A slightly glossy surface, which shows its shape. It is grey unless something else colours it.
///
/// It has two sides, because these formats promise neither closed surfaces nor a steady winding.
pub(super) fn material(is_colored: bool, is_lit: bool) -> Material {
    let grey = if is_lit { GREY } else { DARK_GREY };
    let color = if is_colored { [1.0; 4] } else { grey };
    Material { color, two_sided: true, roughness: 0.5, ..Material::default() }
}

/// An opaque colour in linear light, from sRGB channels between 0 and 1.
pub(super) fn from_srgb([red, green, blue]: [f32; 3]) -> [f32; 4] {
    let linear = |channel: f32| linear_from_srgb((channel * 255.0 + 0.5) as u8);
    [linear(red), linear(green), linear(blue), 1.0]
}

/// Makes vertex colours linear. Files give them from 0 to 1 or from 0 to 255, and do not say which.
pub(super) fn linearize(colors: &mut [[f32; 4]]) {
    let has_bytes = |job: &[[f32; 4]]| job.as_flattened().iter().any(|&channel| channel >= 2.0);
    let is_bytes = colors.par_chunks(ITEMS_A_JOB).any(has_bytes);
    let scale = if is_bytes { 1.0 / 255.0 } else { 1.0 };
    colors.par_iter_mut().with_min_len(ITEMS_A_JOB).for_each(|color| {
        *color = match *color {
            UNCOLORED => [1.0; 4],
            [red, green, blue, _] => from_srgb([red * scale, green * scale, blue * scale]),
        };
    });
}
