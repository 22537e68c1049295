//! The part of a frame that one PolygonPack2SpanPack task makes spans for.
//!
//! A stripe is a few bands high, so its spans are drawn while they are still in the cache, and a
//! frame's spans never exist all at once.

use std::ops::Range;

use super::{BAND_ROWS, Raster, polygon_pack::Rows};

/// Geometry crowds into a few stripes, so there must be many for the workers to finish together.
const STRIPES: usize = 48;
/// Taller stripes would read fewer packs twice, but their spans would leave the cache.
const USUAL_BANDS: usize = 4;
/// Handing a task its data from another core takes as long as drawing this many pixels.
const MIN_PIXELS: usize = 4096;
/// Each region of a stripe has an open SpanPack in the local store.
const MAX_REGIONS: usize = 64;

#[derive(Clone)]
pub(crate) struct Stripe {
    pub bands: Range<usize>,
    /// The regions of each band, counted from the frame's left edge.
    pub regions: Range<usize>,
}

impl Stripe {
    pub const MAX_BANDS: usize = 8;

    /// More than one only on a narrow raster.
    pub fn bands_worth_a_task(raster: Raster) -> usize {
        MIN_PIXELS.div_ceil(BAND_ROWS * raster.size[0] as usize).min(Self::MAX_BANDS)
    }

    /// The stripes of a raster, from the bottom, and from the left where one does not reach across.
    pub fn cover(raster: Raster) -> impl Iterator<Item = Self> {
        let [width, height] = raster.size.map(|side| side as usize);
        let (across, bands) = (width.div_ceil(raster.region_width), height.div_ceil(BAND_ROWS));
        let step = bands.div_ceil(STRIPES).min(USUAL_BANDS).max(Self::bands_worth_a_task(raster));
        let step = step.min(MAX_REGIONS / across).max(1);
        let runs = |count: usize, step: usize| {
            (0..count).step_by(step).map(move |at| at..count.min(at + step))
        };
        runs(bands, step).rev().flat_map(move |bands: Range<usize>| {
            runs(across, MAX_REGIONS).map(move |regions| Self { bands: bands.clone(), regions })
        })
    }

    /// Whether the raster's stripes reach across it, so that no two share a row.
    pub fn reach_across(raster: Raster) -> bool {
        raster.size[0] as usize <= MAX_REGIONS * raster.region_width
    }

    pub fn region_count(&self) -> usize {
        self.bands.len() * self.regions.len()
    }

    /// Where a region's SpanPacks start.
    #[inline]
    pub fn first_pack(&self, band: usize, region: usize) -> usize {
        (band - self.bands.start) * self.regions.len() + region - self.regions.start
    }

    pub fn rows(&self) -> Rows {
        let [top, bottom] =
            [self.bands.start, self.bands.end].map(|band| (band * BAND_ROWS) as u16);
        Rows { top, bottom }
    }

    /// Two smaller stripes, given more than one region.
    pub fn halves(&self) -> [Self; 2] {
        let halve = |range: &Range<usize>| {
            let middle = range.start.midpoint(range.end);
            [range.start..middle, middle..range.end]
        };
        if self.bands.len() > 1 {
            halve(&self.bands).map(|bands| Self { bands, regions: self.regions.clone() })
        } else {
            halve(&self.regions).map(|regions| Self { bands: self.bands.clone(), regions })
        }
    }
}
