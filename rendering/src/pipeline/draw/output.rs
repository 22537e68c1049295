//! Turning a region's columns into rows, and sending them to main memory.

use cerium_taskmanager::spe_sim::{EaMut, Spe};

use super::region::{NOTHING, Region};
use crate::{
    Outputs, PixelFormat,
    frame::{Band, Layer, Layout},
    pipeline::{
        BAND_ROWS, LANE_COLUMNS, LANE_ROWS, REGION_STEPS, REGION_WIDTH, STEP_WIDTH, TaskResult,
        View, occlusion::BLOCK_SIDE,
    },
    shading::{Color, Varyings},
    simd::*,
};

/// A smaller frame is better left in the cache, for whoever reads it next.
const PIXELS_WORTH_STREAMING: u32 = 1 << 19;
const ROW_LINES: usize = REGION_WIDTH / LANES;

/// Where a band goes.
pub(crate) enum Destination<'a> {
    Frame(Layout, Band<'a>),
    /// The farthest depth in each block of the band, for occlusion culling.
    Blocks(EaMut<'a, [f32]>),
}

impl Destination<'_> {
    pub(super) fn outputs(&self) -> Outputs {
        match self {
            Self::Frame(layout, _) => layout.outputs,
            Self::Blocks(_) => Outputs::default(),
        }
    }
}

type Rows = [[Words; ROW_LINES]; BAND_ROWS];

pub(super) struct Writer<'a> {
    spe: &'a Spe,
    view: &'a View,
    background: [u8; 4],
    destination: Destination<'a>,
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
    pub fn new(
        spe: &'a Spe,
        view: &'a View,
        background: [u8; 4],
        destination: Destination<'a>,
    ) -> TaskResult<Self> {
        Ok(Self { spe, view, background, destination, rows: spe.alloc_one()? })
    }

    /// Writes a region that has no spans, if there is a short way to.
    #[inline(always)]
    pub fn write_empty<S: Simd>(&mut self, simd: S, origin: [usize; 2]) -> bool {
        let Destination::Frame(layout @ Layout { outputs: Outputs::COLOR, .. }, band) =
            &mut self.destination
        else {
            return false;
        };
        let pixels =
            encode(u32x16::splat(simd, u32::from_le_bytes(self.background)), layout.format);
        self.rows[0].iter_mut().for_each(|line| line.store(pixels));
        let (sender, size) =
            (Sender::new(self.spe, layout, origin), layout.format.bytes_per_pixel());
        let bytes = narrow(&mut self.rows[0], size);
        sender.send(band, Layer::Color, 0, [bytes; BAND_ROWS], size);
        true
    }

    #[simd]
    pub fn write<S: Simd, C: Color>(&mut self, simd: S, region: &Region<C>, varyings: &Varyings) {
        let (layout, band) = match &mut self.destination {
            Destination::Frame(layout, band) => (layout, band),
            Destination::Blocks(blocks) => {
                let farthest: &mut [f32] = bytemuck::cast_slice_mut(&mut self.rows[0]);
                return write_blocks(simd, self.spe, self.view, region, farthest, blocks);
            }
        };
        let (sender, rows) = (Sender::new(self.spe, layout, region.origin), &mut *self.rows);
        let zero = u32x16::splat(simd, 0);
        if layout.outputs.color {
            let colors = &region.colors[..REGION_STEPS];
            transpose_into!(rows, region.steps, step => encode(C::to_rgba8(simd, &colors[step]), layout.format));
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

#[inline(always)]
fn covered<S: Simd, C: Color>(simd: S, region: &Region<C>, step: usize) -> mask32x16<S> {
    region.nearest[step].order.load(simd).simd_ne(NOTHING)
}

/// Three floats a pixel fill the staging rows sooner, so normals go two rows at a time.
#[simd]
fn write_normals<S: Simd, C: Color>(
    simd: S,
    sender: &Sender,
    band: &mut Band,
    region: &Region<C>,
    varyings: &Varyings,
    staging: &mut [f32],
) {
    let staging = &mut staging.as_chunks_mut::<3>().0.as_chunks_mut::<REGION_WIDTH>().0[..2];
    for top in (0..sender.height).step_by(2) {
        for step in 0..region.steps {
            let [x, y, z] = each!(axis in [0, 1, 2] => varyings.0[step].normal[axis].load(simd));
            let shrink = 1.0 / x.fma(x, y.fma(y, z * z)).sqrt();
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
fn write_blocks<S: Simd, C: Color>(
    simd: S,
    spe: &Spe,
    view: &View,
    region: &Region<C>,
    farthest: &mut [f32],
    blocks: &mut EaMut<[f32]>,
) {
    const BLOCKS: usize = REGION_WIDTH / BLOCK_SIDE;
    let [width, height] =
        [0, 1].map(|axis| (view.size[axis] as usize - region.origin[axis]) as f32);
    let rows_in_frame = LANE_ROWS.load(simd).simd_lt(height);
    let mut column = LANE_COLUMNS.load(simd);
    // What lies outside the frame hides everything.
    let outside = i32x16::splat(simd, f32::MAX.to_bits() as i32);
    for (farthest, steps) in
        farthest.iter_mut().zip(region.nearest.chunks_exact(BLOCK_SIDE / STEP_WIDTH))
    {
        let mut least = outside;
        for nearest in steps {
            let in_frame = rows_in_frame & column.simd_lt(width);
            least = least.min(in_frame.select(nearest.depth.load(simd), outside));
            column += STEP_WIDTH as f32;
        }
        *farthest = f32::from_bits(least.reduce_min() as u32);
    }
    let first = region.origin[0] / BLOCK_SIDE;
    spe.put(&farthest[..BLOCKS], blocks.slice(first..first + BLOCKS));
}

/// From RGBA to a pixel format, each pixel in the low bytes of its lane.
#[inline(always)]
fn encode<S: Simd>(rgba: u32x16<S>, format: PixelFormat) -> u32x16<S> {
    match format {
        PixelFormat::Rgba8 | PixelFormat::Rgb8 => rgba,
        PixelFormat::Bgra8 | PixelFormat::Bgr8 => {
            rgba & 0xff00_ff00 | (rgba & 0xff) << 16 | rgba >> 16 & 0xff
        }
        PixelFormat::Rgb565 => (rgba & 0xf8) << 8 | (rgba & 0xfc00) >> 5 | (rgba & 0xf8_0000) >> 19,
    }
}

/// Closes up a row's pixels to `size` bytes each.
#[inline(always)]
fn narrow(row: &mut [Words; ROW_LINES], size: usize) -> &[u8] {
    #[inline(never)]
    fn close_up<const SIZE: usize>(row: &mut [Words; ROW_LINES]) {
        let wide: [[u8; 4]; REGION_WIDTH] = bytemuck::cast(*row);
        let narrow = bytemuck::bytes_of_mut(row).as_chunks_mut::<SIZE>().0;
        for (narrow, wide) in narrow.iter_mut().zip(wide) {
            narrow.copy_from_slice(&wide[..SIZE]);
        }
    }
    match size {
        2 => close_up::<2>(row),
        3 => close_up::<3>(row),
        _ => {}
    }
    bytemuck::bytes_of(row)
}

/// Sends the part of a region's rows that lies within the frame.
struct Sender<'a> {
    spe: &'a Spe,
    left: usize,
    width: usize,
    height: usize,
    streaming: bool,
}

impl<'a> Sender<'a> {
    #[inline(always)]
    fn new(spe: &'a Spe, layout: &Layout, [left, top]: [usize; 2]) -> Self {
        let width = (layout.size[0] as usize - left).min(REGION_WIDTH);
        let streaming = layout.size[0] * layout.size[1] >= PIXELS_WORTH_STREAMING;
        Self { spe, left, width, streaming, height: (layout.size[1] as usize - top).min(BAND_ROWS) }
    }

    /// Sends rows of pixels of `size` bytes, from row `top` of the band down.
    #[inline(always)]
    fn send<const ROWS: usize>(
        &self,
        band: &mut Band,
        layer: Layer,
        top: usize,
        rows: [&[u8]; ROWS],
        size: usize,
    ) {
        let rows = rows.map(|row| &row[..self.width * size]);
        let (address, stride) = band.address(layer, top, self.left * size);
        self.spe.put_rows(&rows[..ROWS.min(self.height - top)], address, stride, self.streaming);
    }

    fn send_all(&self, band: &mut Band, layer: Layer, rows: &mut Rows, size: usize) {
        self.send(band, layer, 0, rows.each_mut().map(|row| narrow(row, size)), size);
    }
}
