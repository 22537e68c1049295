//! The farthest depth in each cell of a grid over the frame, small enough for a local store.

use std::sync::{Mutex, MutexGuard};

use cerium_taskmanager::spe_sim::{Ea, EaVec, Spe};

use crate::{
    pipeline::{
        BAND_ROWS, REGION_WIDTH, TaskResult,
        pool::{Slot, lock},
    },
    simd::*,
};

/// DrawSpan reports the farthest depth in each square block of this side.
pub(crate) const BLOCK_SIDE: usize = BAND_ROWS;
const MAX_CELLS_ALONG: usize = 128;

#[derive(Clone, Copy, Default)]
pub(super) struct Grid {
    /// A cell's side is two to this power.
    pub shift: u32,
    pub lines_across: usize,
}

#[derive(Default)]
pub(crate) struct DepthMap {
    pub(super) grid: Grid,
    /// The blocks of each band.
    bands: Vec<Mutex<Vec<Floats>>>,
    cells: Slot<Vec<Floats>>,
}

impl DepthMap {
    pub fn reset(&mut self, [width, height]: [u32; 2]) {
        let side = (width.max(height) as usize).div_ceil(MAX_CELLS_ALONG).next_power_of_two();
        let side = side.max(BLOCK_SIDE);
        self.grid =
            Grid { shift: side.ilog2(), lines_across: (width as usize).div_ceil(side * LANES) };
        self.bands.resize_with((height as usize).div_ceil(BAND_ROWS), Mutex::default);
        let lines = (width as usize).next_multiple_of(REGION_WIDTH) / (BLOCK_SIDE * LANES);
        self.bands.iter().for_each(|band| lock(band).resize(lines, Floats::default()));
        self.cells.reopen();
    }

    pub fn band(&self, index: usize) -> MutexGuard<'_, Vec<Floats>> {
        lock(&self.bands[index])
    }

    pub(super) fn cells(&self) -> Ea<'_, [Floats]> {
        Ea::new(self.cells.get())
    }

    /// Merges the bands' blocks into cells.
    pub fn merge(&self, spe: &Spe) -> TaskResult {
        let blocks_per_cell = (1 << self.grid.shift) / BLOCK_SIDE;
        let band_lines = self.band(0).len();
        let mut inbox = spe.inbox::<Floats>(band_lines)?;
        let (columns, row) =
            (spe.alloc::<Floats>(band_lines)?, spe.alloc::<Floats>(self.grid.lines_across)?);
        self.cells.fill(|cells| {
            cells.clear();
            for bands in self.bands.chunks(blocks_per_cell) {
                // Depths are never negative, so their bits are in the same order.
                let columns: &mut [i32] = bytemuck::cast_slice_mut(columns);
                columns.fill(f32::MAX.to_bits() as i32);
                for band in bands {
                    let band = lock(band);
                    let blocks: &[i32] = bytemuck::cast_slice(inbox.get(Ea::new(&band)));
                    columns
                        .iter_mut()
                        .zip(blocks)
                        .for_each(|(least, &block)| *least = block.min(*least));
                }
                let farthest: &mut [i32] = bytemuck::cast_slice_mut(row);
                for (cell, blocks) in farthest.iter_mut().zip(columns.chunks(blocks_per_cell)) {
                    *cell = blocks.iter().copied().fold(i32::MAX, i32::min);
                }
                spe.append(row, &mut EaVec::new(cells));
            }
        });
        Ok(())
    }
}
