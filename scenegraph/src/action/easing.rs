//! How a change gathers and loses speed.

use std::f32::consts::{PI, TAU};

/// A curve from 0 to 1 that an [`Action`](crate::Action) follows.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Easing {
    /// At an even speed.
    #[default]
    Linear,
    /// Starts slowly.
    In,
    /// Ends slowly.
    Out,
    /// Starts and ends slowly, as a pendulum swings.
    InOut,
    /// Goes a tenth too far, and comes back.
    Back,
    /// Swings about its end before it settles.
    Elastic,
    /// Falls to its end, and bounces twice.
    Bounce,
    /// A curve of the program's own.
    Custom(fn(f32) -> f32),
}

impl Easing {
    /// How much of a change has been made when this fraction of its time has passed.
    pub fn at(self, time: f32) -> f32 {
        let left = 1.0 - time;
        match self {
            _ if time <= 0.0 => 0.0,
            _ if time >= 1.0 => 1.0,
            Self::Linear => time,
            Self::In => time * time,
            Self::Out => 1.0 - left * left,
            Self::InOut => 0.5 - 0.5 * libm::cosf(PI * time),
            Self::Back => 1.0 - left * left * (1.0 - 2.7 * time),
            Self::Elastic => 1.0 - left * left * left * left * libm::cosf(3.0 * TAU * time),
            Self::Bounce => {
                // The fall takes one unit of time, and each bounce is a quarter as high as the
                // last.
                let time = 2.5 * time;
                let arcs = [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25)];
                let heights = arcs.map(|(top, half)| half * half - (time - top) * (time - top));
                1.0 - heights.into_iter().fold(0.0, f32::max)
            }
            Self::Custom(curve) => curve(time),
        }
    }
}
