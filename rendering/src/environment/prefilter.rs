//! Blurring a chart for every roughness.
//!
//! Each blur is a plain weighted sum over a chart just fine enough for its lobe. Sampling the lobe
//! at random would leave blotches around a sun.

use std::{
    array::from_fn,
    f32::consts::PI,
    ops::{Mul, Sub},
};

use glam::Vec3;

use super::{
    chart::{Axis, Chart, direction},
    texel,
};
use crate::{Encoding, Sampler, Texture, Wrap};

/// Where a lobe is cut off, in multiples of its width.
const REACH: f32 = 7.0;

pub(crate) struct Prefiltered {
    /// See [`texel`].
    pub texture: Texture,
    /// The footprint that chooses the last tapestry, whose lobe has a width of 1.
    pub widest_footprint: f32,
    /// What a matt white surface sends back: a constant, then the weights of the [`harmonics`].
    pub harmonics: [[f32; 3]; 9],
}

impl Prefiltered {
    pub(super) fn new(sharp: Chart) -> Self {
        let last = sharp.width.ilog2() - 2;
        let mut tapestries = vec![encode(&sharp)];
        let (most_width, mut source) = ((sharp.width / 2).max(Chart::LEAST_WIDTH), sharp);
        for level in 1..=last {
            if source.width > Chart::LEAST_WIDTH {
                source = source.halved();
            }
            let alpha = 1.0 / (1 << (last - level)) as f32;
            // Twice the texels hide the creases of bilinear filtering, until the lobe is that wide.
            let width = if alpha < 0.5 { most_width.min(2 * source.width) } else { source.width };
            tapestries.push(encode(&blur(&source, width, alpha)));
        }
        let sampler = Sampler { wrap: [Wrap::Repeat, Wrap::Clamp], ..Sampler::default() };
        Self {
            texture: Texture::from_tapestries(&tapestries, Encoding::Linear, sampler),
            widest_footprint: (1 << (2 * last)) as f32,
            harmonics: project(&source),
        }
    }
}

/// The spherical harmonics of the first and the second degree, less their constant factors.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn harmonics<T>([x, y, z]: [T; 3]) -> [T; 8]
where
    T: Copy + Mul<Output = T> + Sub<Output = T> + Sub<f32, Output = T>,
{
    [x, y, z, x * y, y * z, z * x, y * y - 1.0 / 3.0, x * x - z * z]
}

fn project(chart: &Chart) -> [[f32; 3]; 9] {
    // Each factor squared, times 4π, times what a cosine lobe passes of that degree.
    const GAINS: [f32; 9] = [1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 2.8125, 0.9375];
    let (columns, rows) = (Axis::columns(chart.width), Axis::rows(chart.width));
    let weighted = |index: usize| {
        let (x, y) = (index % chart.width, index / chart.width);
        (
            columns.extents[x] * rows.extents[y] / (4.0 * PI),
            direction(columns.middles[x], rows.middles[y]),
        )
    };
    let texels = || chart.texels.iter().enumerate().map(|(index, &light)| (light, weighted(index)));
    let mut sums = [Vec3::ZERO; 9];
    sums[0] = texels().map(|(light, (share, _))| light * share).sum();
    // With the mean taken out first, an even light has no other term, however coarse the chart.
    for (light, (share, direction)) in texels() {
        for (index, term) in (1..).zip(harmonics(direction.into())) {
            sums[index] += (light - sums[0]) * (share * term);
        }
    }
    from_fn(|index| (sums[index] * GAINS[index]).into())
}

/// The light that a GGX lobe gathers around each texel of a chart of this width.
fn blur(source: &Chart, width: usize, alpha: f32) -> Chart {
    let least_cosine = libm::cosf((REACH * alpha).min(PI / 2.0));
    let lobe = |cosine: f32| {
        let spread = (1.0 + cosine) / 2.0 * (alpha * alpha - 1.0) + 1.0;
        (cosine - least_cosine) / (spread * spread)
    };
    let (columns, rows) = (Axis::columns(source.width), Axis::rows(source.width));
    let (longitudes, latitudes) = (Axis::columns(width).middles, Axis::rows(width).middles);
    // A chart has the same shape after each quarter turn, and upside down. So one set of weights
    // serves eight texels.
    let image = |width: usize, [x, y]: [usize; 2], copy: usize| {
        let y = if copy < 4 { y } else { width / 2 - 1 - y };
        y * width + (x + copy % 4 * width / 4) % width
    };
    let copies = |index: usize| -> [[f32; 3]; 8] {
        let place = [index % source.width, index / source.width];
        from_fn(|copy| source.texels[image(source.width, place, copy)].into())
    };
    let lights: Vec<_> = (0..source.texels.len()).map(copies).collect();
    let mut texels = vec![Vec3::ZERO; width * width / 2];
    for (x, longitude) in longitudes[..width / 4].iter().enumerate() {
        // From the nearest longitude on, so that each row can stop at the lobe's edge.
        let mut around: Vec<_> =
            columns.middles.iter().map(|it| it.dot(*longitude)).zip(0..).collect();
        around.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (y, latitude) in latitudes[..width / 4].iter().enumerate() {
            let (mut sums, mut total) = ([[0.0; 3]; 8], 0.0);
            for (row, lights) in lights.chunks(source.width).enumerate() {
                let terms = rows.middles[row] * latitude;
                let cosines =
                    around.iter().map(|&(near, column)| (terms.x * near + terms.y, column));
                for (cosine, column) in cosines.take_while(|&(cosine, _)| cosine > least_cosine) {
                    let weight = lobe(cosine) * columns.extents[column] * rows.extents[row];
                    for (sum, light) in
                        sums.as_flattened_mut().iter_mut().zip(lights[column].as_flattened())
                    {
                        *sum += light * weight;
                    }
                    total += weight;
                }
            }
            for (copy, sum) in sums.into_iter().enumerate() {
                texels[image(width, [x, y], copy)] = Vec3::from(sum) / total;
            }
        }
    }
    Chart { width, texels }
}

fn encode(chart: &Chart) -> ([u32; 2], Vec<[u8; 4]>) {
    ([chart.width as u32, chart.width as u32 / 2], chart.texels.iter().map(texel::encode).collect())
}
