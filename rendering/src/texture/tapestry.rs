//! How texels lie in memory.
//!
//! A tapestry is framed by one texel of whatever its wrap mode puts there, and cut into 8×8 tiles
//! that overlap their neighbours by one row and one column. That costs 31% more memory. In return
//! the four texels of any bilinear sample lie in *one* tile, as two adjacent pairs: one address,
//! one tile cache lookup and two loads, where disjoint tiles need four of each and wrapping too.

use bytemuck::{Pod, Zeroable};

use super::Wrap;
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

    /// A weaver for each of the first `count` tapestries.
    pub(super) fn weavers<'a>(
        &self,
        count: usize,
        wrap: [Wrap; 2],
        mut tiles: &'a mut [Tile],
    ) -> Vec<Weaver<'a>> {
        let weaver = |level| {
            let size = self.size(level);
            let [across, down] = size.map(tiles_along);
            Weaver {
                tiles: tiles.split_off_mut(..across * down).expect("they were laid out so"),
                size,
                frame: [0, 1].map(|axis| frame(size[axis], wrap[axis])),
                row: vec![[0; 4]; across * TILE_STEP + 1],
                rows_woven: 0,
            }
        };
        (0..count).map(weaver).collect()
    }

    /// The rows that were woven into one tapestry.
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

/// Cuts one tapestry's rows into its tiles.
pub(super) struct Weaver<'a> {
    tiles: &'a mut [Tile],
    size: [u32; 2],
    /// For each axis, the texels that are repeated before the first and after the last.
    frame: [[usize; 2]; 2],
    /// The current row in its frame, as wide as the tiles.
    row: Vec<[u8; 4]>,
    rows_woven: usize,
}

impl Weaver<'_> {
    /// Weaves the row that `fill` writes, and returns it.
    pub fn push(&mut self, fill: impl FnOnce(&mut [[u8; 4]])) -> &[[u8; 4]] {
        let [width, height] = self.size.map(|side| side as usize);
        let ([[left, right], [above, below]], y) = (self.frame, self.rows_woven);
        fill(&mut self.row[1..=width]);
        (self.row[0], self.row[width + 1]) = (self.row[1 + left], self.row[1 + right]);
        for (source, framed_y) in [(above, 0), (y, y + 1), (below, height + 1)] {
            if source == y {
                self.place(framed_y);
            }
        }
        self.rows_woven += 1;
        &self.row[1..=width]
    }

    fn place(&mut self, framed_y: usize) {
        let (tile_y, y) = (framed_y / TILE_STEP, framed_y % TILE_STEP);
        self.copy_to(tile_y, y);
        if y == 0 && tile_y > 0 {
            self.copy_to(tile_y - 1, TILE_STEP);
        }
    }

    fn copy_to(&mut self, tile_y: usize, y: usize) {
        let mut tile_rows = self.tiles.chunks_mut(tiles_along(self.size[0]));
        let Some(tiles) = tile_rows.nth(tile_y) else { return };
        for (tile, texels) in tiles.iter_mut().zip(self.row.windows(TILE_SIDE).step_by(TILE_STEP)) {
            tile.0[y] = std::array::from_fn(|x| u32::from_le_bytes(texels[x]));
        }
    }
}

fn frame(side: u32, wrap: Wrap) -> [usize; 2] {
    let last = side as usize - 1;
    if wrap == Wrap::Repeat { [last, 0] } else { [0, last] }
}
