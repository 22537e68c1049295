//! Turning a region's columns into rows, and sending them to main memory.

use cerium_taskmanager::spe_sim::{EaMut, Spe};

use super::{
    destination::Outlet,
    region::{NOTHING, Region},
    sender::{Sender, encode, narrow},
    supersample::shrink,
};
use crate::{
    Outputs,
    frame::{Band, Layer, Layout},
    pipeline::{
        BAND_ROWS, LANE_COLUMNS, LANE_ROWS, REGION_WIDTH, Raster, STEP_WIDTH, TaskResult, View,
        occlusion::BLOCK_SIDE,
    },
    shading::Varyings,
    simd::*,
};

/// A smaller frame is better left in the cache, for whoever reads it next.
const PIXELS_WORTH_STREAMING: u32 = 1 << 19;
pub(super) const ROW_LINES: usize = REGION_WIDTH / LANES;

pub(super) type Rows = [[Words; ROW_LINES]; BAND_ROWS];

pub(super) struct Writer<'a> {
    spe: &'a Spe,
    view: &'a View,
    background: [u8; 4],
    streaming: bool,
    rows: &'a mut Rows,
}

/// Fills `rows` with the vectors that `$step => $body` gives for the region's steps.
macro_rules! transpose_into {
    ($rows:expr, $steps:expr, $step:ident => $body:expr) => {
        for line in 0..$steps.div_ceil(BAND_ROWS).min(ROW_LINES) {
            let columns = each!(offset in [0, 1, 2, 3, 4, 5, 6, 7] => {
                let $step = line * BAND_ROWS + offset;
                $body
            });
            for (row, pixels) in $rows.iter_mut().zip(to_fields(columns)) {
                row[line].store(pixels);
            }
        }
    };
}

impl<'a> Writer<'a> {
    pub fn new(spe: &'a Spe, view: &'a View, background: [u8; 4]) -> TaskResult<Self> {
        let [width, height] = view.raster.frame;
        let streaming = width * height >= PIXELS_WORTH_STREAMING;
        Ok(Self { spe, view, background, streaming, rows: spe.alloc_one()? })
    }

    /// Writes a region that has no spans, if there is a short way to.
    #[cfg_attr(optimized, inline(always))]
    pub fn write_empty<S: Simd>(
        &mut self,
        simd: S,
        outlet: &mut Outlet,
        origin: [usize; 2],
    ) -> bool {
        let (value, size, layer, band) = match outlet {
            Outlet::Frame(Layout { outputs: Outputs::COLOR, format, .. }, band) => {
                let background = u32x16::splat(simd, u32::from_le_bytes(self.background));
                (encode(background, *format), format.bytes_per_pixel(), Layer::Color, band)
            }
            Outlet::ShadowMap(band) => (u32x16::splat(simd, 0), 4, Layer::Depth, band),
            _ => return false,
        };
        let sender = Sender::new(self.spe, &self.view.raster, origin, self.streaming);
        self.rows[0].iter_mut().for_each(|line| line.store(value));
        sender.send(
            band,
            layer,
            0,
            [narrow(&mut self.rows[0], sender.width, size); BAND_ROWS],
            size,
        );
        true
    }

    /// Only `colors` may come from several samples.
    #[simd]
    pub fn write<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        outlet: &mut Outlet,
        region: &Region<N>,
        colors: &[Words],
        varyings: &Varyings,
    ) {
        let (raster, rows) = (&self.view.raster, &mut *self.rows);
        let sender = Sender::new(self.spe, raster, region.origin, self.streaming);
        let (layout, band) = match outlet {
            Outlet::Frame(layout, band) => (layout, band),
            Outlet::ShadowMap(band) => {
                transpose_into!(rows, region.steps, step => {
                    region.nearest[step].depth.load(simd).bitcast()
                });
                return sender.send_all(band, Layer::Depth, rows, 4);
            }
            Outlet::Blocks(blocks) => {
                let farthest: &mut [f32] = bytemuck::cast_slice_mut(&mut rows[0]);
                let blocks = EaMut::new(bytemuck::cast_slice_mut(blocks));
                return write_blocks(simd, self.spe, raster, region, farthest, blocks);
            }
        };
        let zero = u32x16::splat(simd, 0);
        if layout.outputs.color {
            if raster.factor == 1 {
                transpose_into!(rows, region.steps, step => {
                    encode(colors[step].load(simd), layout.format)
                });
            } else {
                transpose_into!(rows, region.steps, step => colors[step].load(simd));
                match raster.factor {
                    2 => shrink::<S, 2>(simd, rows, region.steps * STEP_WIDTH),
                    _ => shrink::<S, 4>(simd, rows, region.steps * STEP_WIDTH),
                }
                for row in &mut rows[..sender.height] {
                    for line in &mut row[..sender.width.div_ceil(LANES)] {
                        line.store(encode(line.load(simd), layout.format));
                    }
                }
            }
            sender.send_all(band, Layer::Color, rows, layout.format.bytes_per_pixel());
        }
        if layout.outputs.depth {
            transpose_into!(rows, region.steps, step => {
                let distance = self.view.distance(region.nearest[step].depth.load(simd).bitcast());
                covered(simd, region, step).select(distance.bitcast(), zero)
            });
            sender.send_all(band, Layer::Depth, rows, 4);
        }
        if layout.outputs.ids {
            transpose_into!(rows, region.steps, step => {
                covered(simd, region, step).select(region.object_ids[step].load(simd), zero)
            });
            sender.send_all(band, Layer::Ids, rows, 4);
        }
        if layout.outputs.normals {
            write_normals(simd, &sender, band, region, varyings, bytemuck::cast_slice_mut(rows));
        }
    }
}

#[cfg_attr(optimized, inline(always))]
fn covered<S: Simd, const N: usize>(simd: S, region: &Region<N>, step: usize) -> mask32x16<S> {
    region.nearest[step].order.load(simd).simd_ne(NOTHING)
}

/// Three floats a pixel fill the staging rows sooner, so normals go two rows at a time.
#[simd]
fn write_normals<S: Simd, const N: usize>(
    simd: S,
    sender: &Sender,
    band: &mut Band,
    region: &Region<N>,
    varyings: &Varyings,
    staging: &mut [f32],
) {
    let staging = &mut staging.as_chunks_mut::<3>().0.as_chunks_mut::<REGION_WIDTH>().0[..2];
    for top in (0..sender.height).step_by(2) {
        for step in 0..region.steps {
            let normal @ [x, y, z] = load_triple(simd, &varyings.basic[step].normal);
            let shrink = 1.0 / dot(normal, normal).sqrt();
            let valid = covered(simd, region, step) & shrink.is_normal();
            let unit =
                each!(value in [x, y, z] => valid.select(value * shrink, f32x16::splat(simd, 0.0)));
            for (row, column) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let lane = column * BAND_ROWS + top + row;
                staging[row][2 * step + column] = each!(axis in [0, 1, 2] => unit[axis][lane]);
            }
        }
        sender.send(
            band,
            Layer::Normals,
            top,
            [0, 1].map(|row| bytemuck::cast_slice(&staging[row])),
            12,
        );
    }
}

#[simd]
fn write_blocks<S: Simd, const N: usize>(
    simd: S,
    spe: &Spe,
    raster: &Raster,
    region: &Region<N>,
    farthest: &mut [f32],
    mut blocks: EaMut<[f32]>,
) {
    let count = raster.region_width / BLOCK_SIDE;
    let [width, height] =
        [0, 1].map(|axis| (raster.size[axis] as usize - region.origin[axis]) as f32);
    let rows_in_frame = LANE_ROWS.load(simd).simd_lt(height);
    let mut column = LANE_COLUMNS.load(simd);
    // What lies outside the frame hides everything.
    let outside = i32x16::splat(simd, f32::MAX.to_bits() as i32);
    for (farthest, steps) in farthest[..count]
        .iter_mut()
        .zip(region.nearest.as_chunks::<N>().0.chunks(BLOCK_SIDE / STEP_WIDTH))
    {
        let mut least = outside;
        for samples in steps {
            let in_frame = rows_in_frame & column.simd_lt(width);
            for nearest in samples {
                least = least.min(in_frame.select(nearest.depth.load(simd), outside));
            }
            column += STEP_WIDTH as f32;
        }
        *farthest = f32::from_bits(least.reduce_min() as u32);
    }
    let first = region.origin[0] / BLOCK_SIDE;
    spe.put(&farthest[..count], blocks.slice(first..first + count));
}
