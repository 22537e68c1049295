//! Directions laid out on a rectangle.
//!
//! Columns are longitudes and rows are latitudes, as in a panorama, but an angle is measured along
//! a diamond instead of a circle. That takes a division, where a true angle takes an arc tangent.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use crate::simd::*;

/// The texture coordinates of directions of any length.
#[cfg_attr(optimized, inline(always))]
pub(crate) fn to_map<S: Simd>([x, y, z]: Triple<S>) -> [f32x16<S>; 2] {
    let across = x / (x.abs() + z.abs()) * 0.25;
    let up = y / (y.abs() + x.fma(x, z * z).sqrt());
    [z.simd_lt(0.0).select(across + 0.5, 1.0 - across), up.fma(-0.5, 0.5)]
}

/// The unit vector, as x and z, that `u` points along.
fn longitude(u: f32) -> Vec2 {
    let quarters = 4.0 * u - 2.0;
    let z = quarters.abs() - 1.0;
    Vec2::new((1.0 - z.abs()).copysign(quarters), z).normalize()
}

/// The cosine and the sine of the latitude at `v`.
fn latitude(v: f32) -> Vec2 {
    let up = 1.0 - 2.0 * v;
    Vec2::new(1.0 - up.abs(), up).normalize()
}

/// Linear light over all directions, twice as wide as it is high.
#[derive(Clone)]
pub(super) struct Chart {
    pub width: usize,
    pub texels: Vec<Vec3>,
}

/// The columns or the rows of a chart.
pub(super) struct Axis {
    /// The [`longitude`] or the [`latitude`] in the middle of each.
    pub middles: Vec<Vec2>,
    /// A texel's solid angle is its column's extent times its row's.
    pub extents: Vec<f32>,
}

impl Axis {
    pub fn columns(width: usize) -> Self {
        Self::new(width, longitude, |from, to| libm::asinf(from.perp_dot(to).abs()))
    }

    pub fn rows(width: usize) -> Self {
        Self::new(width / 2, latitude, |from, to| from.y - to.y)
    }

    fn new(count: usize, angle: fn(f32) -> Vec2, extent: fn(Vec2, Vec2) -> f32) -> Self {
        let at = |index: usize, offset: f32| angle((index as f32 + offset) / count as f32);
        Self {
            middles: (0..count).map(|index| at(index, 0.5)).collect(),
            extents: (0..count).map(|index| extent(at(index, 0.0), at(index, 1.0))).collect(),
        }
    }
}

pub(super) fn direction(longitude: Vec2, latitude: Vec2) -> Vec3 {
    Vec3::new(longitude.x * latitude.x, latitude.y, longitude.y * latitude.x)
}

impl Chart {
    pub const LEAST_WIDTH: usize = 32;
    const MOST_WIDTH: usize = 1024;

    pub fn of(width: usize, light: fn(Vec3) -> Vec3) -> Self {
        let (columns, rows) = (Axis::columns(width).middles, Axis::rows(width).middles);
        let row = |&row| columns.iter().map(move |&column| light(direction(column, row)));
        Self { width, texels: rows.iter().flat_map(row).collect() }
    }

    /// Averages by area, so that a sun smaller than a texel keeps its energy.
    pub fn of_panorama(source_width: usize, pixels: &[[f32; 3]]) -> Self {
        let width = source_width.next_power_of_two().clamp(Self::LEAST_WIDTH, Self::MOST_WIDTH);
        let columns = overlaps(width, source_width, |u| {
            let Vec2 { x, y: z } = longitude(u);
            // Both ends lie straight behind, where an angle could come out as either.
            if u > 0.0 && u < 1.0 { 0.5 + libm::atan2f(x, -z) / TAU } else { u }
        });
        let rows = overlaps(width / 2, pixels.len() / source_width, |v| {
            0.5 - libm::atan2f(latitude(v).y, latitude(v).x) / PI
        });
        let light = |x: usize, y: usize| {
            let light = Vec3::from(pixels[y * source_width + x]);
            if light.is_nan() { Vec3::ZERO } else { light.clamp(Vec3::ZERO, Vec3::splat(1e9)) }
        };
        let texel = |row: &Vec<(usize, f32)>, column: &Vec<(usize, f32)>| -> Vec3 {
            let along = |y| column.iter().map(|&(x, share)| light(x, y) * share).sum::<Vec3>();
            row.iter().map(|&(y, share)| along(y) * share).sum()
        };
        let texels = rows.iter().flat_map(|row| columns.iter().map(|column| texel(row, column)));
        Self { width, texels: texels.collect() }
    }

    pub fn halved(&self) -> Self {
        let (columns, rows) = (Axis::columns(self.width).extents, Axis::rows(self.width).extents);
        let width = self.width / 2;
        let texel = |index: usize| {
            let (mut light, mut total) = (Vec3::ZERO, 0.0);
            for corner in 0..4 {
                let (x, y) = (index % width * 2 + corner % 2, index / width * 2 + corner / 2);
                light += self.texels[y * self.width + x] * (columns[x] * rows[y]);
                total += columns[x] * rows[y];
            }
            light / total
        };
        Self { width, texels: (0..self.texels.len() / 4).map(texel).collect() }
    }
}

/// For each of `count` texels along an axis, the source's pixels under it and their shares.
/// `to_source` maps one axis to the other, each from 0 to 1.
fn overlaps(count: usize, pixels: usize, to_source: fn(f32) -> f32) -> Vec<Vec<(usize, f32)>> {
    let edge =
        |index: usize| to_source(index as f32 / count as f32).clamp(0.0, 1.0) * pixels as f32;
    let under = |index: usize| {
        let (from, to) = (edge(index), edge(index + 1));
        let share = |pixel: f32| (to.min(pixel + 1.0) - from.max(pixel)) / (to - from);
        (from as usize..pixels.min(to.ceil() as usize)).map(|it| (it, share(it as f32))).collect()
    };
    (0..count).map(under).collect()
}
