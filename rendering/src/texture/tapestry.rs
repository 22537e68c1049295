//! How texels lie in memory.
//!
//! A tapestry is framed by one texel of whatever its wrap mode puts there, and cut into 8×8 tiles
//! that overlap their neighbours by one row and one column. That costs 31% more memory. In return
//! the four texels of any bilinear sample lie in *one* tile, as two adjacent pairs: one address,
//! one tile cache lookup and two loads, where disjoint tiles need four of each and wrapping too.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

use super::{Wrap, shrink::TEXELS_PER_JOB};
use crate::simd::Words;

const TILE_SIDE: usize = 8;
const TILE_TEXELS: usize = TILE_SIDE * TILE_SIDE;
/// The distance between neighbouring tiles, in texels.
pub(crate) const TILE_STEP: usize = TILE_SIDE - 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub [[u32; TILE_SIDE]; TILE_SIDE]);

/// Where each tapestry lies in its texture's tiles, one tapestry to a lane, in the form that
/// addressing wants.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Tapestries {
    /// The width and the height in [`SUBTEXELS`], as the bits of floats.
    pub size: [Words; 2],
    pub first_texel: Words,
    /// The tiles from one to its right and to its lower neighbour, in 16 bits each.
    pub tile_strides: Words,
}

/// Samples are placed to this fraction of a texel.
pub(crate) const SUBTEXELS: f32 = 256.0;

fn tiles_along(side: u32) -> usize {
    side as usize / TILE_STEP + 1
}

impl Tapestries {
    /// Places tapestries of these sizes, and counts their tiles. A spare one at the end keeps a
    /// vector load from any texel in bounds.
    pub(super) fn lay_out(sizes: impl Iterator<Item = [u32; 2]>) -> (Self, usize) {
        let (mut tapestries, mut tile_count) = (Self::default(), 0);
        for (level, [width, height]) in sizes.enumerate() {
            tapestries.size[0].0[level] = (width as f32 * SUBTEXELS).to_bits();
            tapestries.size[1].0[level] = (height as f32 * SUBTEXELS).to_bits();
            tapestries.first_texel.0[level] = (tile_count * TILE_TEXELS) as u32;
            tapestries.tile_strides.0[level] = 1 | (tiles_along(width) as u32) << 16;
            tile_count += tiles_along(width) * tiles_along(height);
        }
        (tapestries, tile_count + 1)
    }

    pub(super) fn size(&self, level: usize) -> [u32; 2] {
        self.size.map(|side| (f32::from_bits(side.0[level]) / SUBTEXELS) as u32)
    }

    /// Cuts one tapestry's rows into its tiles.
    pub(super) fn weave(
        &self,
        level: usize,
        texels: &[[u8; 4]],
        wrap: [Wrap; 2],
        tiles: &mut [Tile],
    ) {
        let size = self.size(level);
        let [across, down] = size.map(tiles_along);
        let [columns, rows] = [0, 1].map(|axis| framed(size[axis], wrap[axis]));
        let tiles = &mut tiles[self.first_texel.0[level] as usize / TILE_TEXELS..][..across * down];
        let rows_per_job = TEXELS_PER_JOB.div_ceil(across * TILE_TEXELS);
        let tile_rows = tiles.par_chunks_mut(across).enumerate().with_min_len(rows_per_job);
        tile_rows.for_each(|(tile_y, tiles)| {
            for (tile_x, tile) in tiles.iter_mut().enumerate() {
                for (out, y) in tile.0.iter_mut().zip(&rows[tile_y * TILE_STEP..]) {
                    let row = &texels[y * size[0] as usize..];
                    for (out, &x) in out.iter_mut().zip(&columns[tile_x * TILE_STEP..]) {
                        *out = u32::from_le_bytes(row[x]);
                    }
                }
            }
        });
    }

    /// The inverse of [`Self::weave`].
    pub(super) fn unravel(&self, level: usize, tiles: &[Tile]) -> Vec<u8> {
        let [width, height] = self.size(level);
        let tiles = &tiles[self.first_texel.0[level] as usize / TILE_TEXELS..];
        let texel = move |x: usize, y: usize| {
            let tile = &tiles[y / TILE_STEP * tiles_along(width) + x / TILE_STEP];
            tile.0[y % TILE_STEP][x % TILE_STEP].to_le_bytes()
        };
        let row = |y| (1..=width as usize).flat_map(move |x| texel(x, y));
        (1..=height as usize).flat_map(row).collect()
    }
}

/// The source texel for each place along one side of a framed tapestry.
fn framed(side: u32, wrap: Wrap) -> Vec<usize> {
    let last = side as usize - 1;
    let (before, after) = if wrap == Wrap::Repeat { (last, 0) } else { (0, last) };
    [before].into_iter().chain(0..=last).chain([after]).collect()
}
