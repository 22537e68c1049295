//! How long frames took.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// Leaves a float 7 bits of fraction, which tell times apart to under 1%.
const DROPPED_BITS: u32 = 16;

/// The times from each frame being shown to the next, in memory that does not grow with their
/// number.
#[derive(Clone, Debug, Default)]
pub struct FrameTimes {
    count: u64,
    total: Duration,
    /// How many frames took each time: its seconds as an `f32`, less the dropped bits.
    histogram: BTreeMap<u32, u64>,
}

impl FrameTimes {
    pub(crate) fn add(&mut self, time: Duration) {
        self.count += 1;
        self.total += time;
        *self.histogram.entry(time.as_secs_f32().to_bits() >> DROPPED_BITS).or_default() += 1;
    }

    /// How many frames there were.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The time that they all took.
    pub fn total(&self) -> Duration {
        self.total
    }

    /// Zero if there were no frames.
    pub fn mean(&self) -> Duration {
        self.total.div_f64(self.count.max(1) as f64)
    }

    /// The mean rate.
    pub fn frames_per_second(&self) -> f64 {
        self.count as f64 / self.total.as_secs_f64().max(f64::MIN_POSITIVE)
    }

    /// The time that `percent` of the frames kept within, rounded up by less than 1%.
    pub fn percentile(&self, percent: f64) -> Duration {
        let rank = (percent * self.count as f64 / 100.0).ceil() as u64;
        let mut seen = 0;
        let bucket = self.histogram.iter().find(|&(_, count)| {
            seen += count;
            seen >= rank.min(self.count)
        });
        let upper_end = |(bucket, _)| f32::from_bits((bucket + 1_u32) << DROPPED_BITS);
        Duration::from_secs_f32(bucket.map_or(0.0, upper_end))
    }
}

impl fmt::Display for FrameTimes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [mean, slow] = [self.mean(), self.percentile(99.0)].map(|it| it.as_secs_f64() * 1e3);
        write!(
            formatter,
            "{:.1} fps, mean {mean:.2} ms, 99% {slow:.2} ms",
            self.frames_per_second()
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_mean_and_percentiles_of_known_times() {
        let mut times = FrameTimes::default();
        assert_eq!((times.mean(), times.percentile(99.0)), (Duration::ZERO, Duration::ZERO));
        (1..=200).rev().for_each(|time| times.add(Duration::from_millis(time)));
        assert_eq!(times.mean(), Duration::from_micros(100_500));
        for (percent, exact) in [(0.0, 0.001), (50.0, 0.1), (99.0, 0.198), (100.0, 0.2)] {
            let ratio = times.percentile(percent).as_secs_f64() / exact;
            assert!((1.0..1.01).contains(&ratio), "{percent}%: {ratio}");
        }
    }
}
