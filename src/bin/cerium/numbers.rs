//! Parsers for the numbers in options. None lets an infinity or a NaN through.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

pub fn finite(text: &str) -> Result<f64> {
    let number = text.trim().parse::<f64>().ok().filter(|&number| (number as f32).is_finite());
    number.context("expected a number")
}

pub fn positive(text: &str) -> Result<f32> {
    let number = finite(text).ok().map(|number| number as f32);
    number.filter(|&number| number > 0.0).context("expected a number above 0")
}

pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64> + Clone {
    move |text| {
        let number = finite(text).ok().filter(|number| range.contains(number));
        number
            .with_context(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// Numbers parted by commas or spaces. Brackets are ignored, so that a printed array will do.
pub fn list(text: &str) -> Result<Vec<f64>> {
    let words = text.split(|it: char| it.is_whitespace() || ",;[]()".contains(it));
    words.filter(|word| !word.is_empty()).map(finite).collect()
}

pub fn array<const N: usize>(text: &str) -> Result<[f64; N]> {
    let array = list(text).ok().and_then(|numbers| numbers.try_into().ok());
    array.with_context(|| format!("expected {N} numbers parted by commas"))
}
