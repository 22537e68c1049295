//! Whether two pictures are the same.
//!
//! Two right renderers round differently, and disagree over a few pixels on edges. PSNR catches a
//! small error that is everywhere, such as a wrong filter; the share of strays catches a large one
//! that is local, such as a missing object.

const LEAST_PSNR: f64 = 38.0;
const MOST_STRAYS: f64 = 0.01;
/// A pixel strays when one of its channels is off by more than this.
const STRAY_LEVELS: u8 = 24;

#[derive(Clone, Copy)]
pub struct Likeness {
    /// In decibels.
    pub psnr: f64,
    /// The share of pixels that stray.
    pub strays: f64,
}

impl Likeness {
    pub const PERFECT: Self = Self { psnr: f64::INFINITY, strays: 0.0 };

    /// Compares the colours of two RGBA pictures of one size.
    pub fn of(ours: &[u8], theirs: &[u8]) -> Self {
        assert_eq!(ours.len(), theirs.len(), "the pictures have different sizes");
        let (mut squares, mut strays) = (0u64, 0u64);
        for (ours, theirs) in ours.chunks_exact(4).zip(theirs.chunks_exact(4)) {
            let errors = [0, 1, 2].map(|channel| ours[channel].abs_diff(theirs[channel]));
            squares += errors.iter().map(|&error| u64::from(error).pow(2)).sum::<u64>();
            strays += u64::from(errors.iter().any(|&error| error > STRAY_LEVELS));
        }
        let pixels = (ours.len() / 4) as f64;
        let mean_square = squares as f64 / (3.0 * pixels);
        Self { psnr: 10.0 * (255.0 * 255.0 / mean_square).log10(), strays: strays as f64 / pixels }
    }

    /// The worse of each figure.
    pub fn worse(self, other: Self) -> Self {
        Self { psnr: self.psnr.min(other.psnr), strays: self.strays.max(other.strays) }
    }

    pub fn is_same(self) -> bool {
        self.psnr >= LEAST_PSNR && self.strays <= MOST_STRAYS
    }
}
