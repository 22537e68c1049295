//! The part of a frame that one PolygonPack2SpanPack task makes spans for.
//!
//! A stripe is a few bands high, so its spans are drawn while they are still in the cache, and a
//! frame's spans never exist all at once.

use std::ops::Range;

use super::{BAND_ROWS, REGION_WIDTH, polygon_pack::Rows};

/// Geometry crowds into a few stripes, so there must be many for the workers to finish together.
const STRIPES: usize = 48;
const MIN_PIXELS: usize = 4096;

#[derive(Clone)]
pub(crate) struct Stripe {
    pub bands: Range<usize>,
    /// The regions of each band, counted from the frame's left edge.
    pub regions: Range<usize>,
}

impl Stripe {
    /// Taller stripes would read fewer packs twice, but their spans would leave the cache.
    pub const MAX_BANDS: usize = 4;
    /// Each region has an open SpanPack in the local store.
    pub const MAX_REGIONS: usize = 64;

    /// The stripes of a frame, from the top.
    pub fn cover([width, height]: [u32; 2]) -> impl DoubleEndedIterator<Item = Self> {
        let across = (width as usize).div_ceil(REGION_WIDTH);
        let bands = (height as usize).div_ceil(BAND_ROWS);
        let worth_a_task = MIN_PIXELS.div_ceil(BAND_ROWS * width as usize);
        let step = bands.div_ceil(STRIPES).max(worth_a_task);
        let step = step.min(Self::MAX_BANDS).min(Self::MAX_REGIONS / across);
        (0..bands)
            .step_by(step)
            .map(move |first| Self { bands: first..bands.min(first + step), regions: 0..across })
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
