//! The rows of a PLY file's tables, from text or from bytes.
//!
//! Rows differ in length, so only a walk through a table finds where each begins. Skipping is far
//! quicker than reading: one thread at a time skips a run of rows, which it then reads while the
//! next skips on.

use std::ops::Range;
use std::str::SplitAsciiWhitespace;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::header::{Element, Scalar};
use crate::formats::text;

const CUT_SHORT: &str = "the file is cut short";
const ROWS_A_RUN: u64 = 1 << 14;

/// Where numbers come from.
pub trait Numbers: Clone + Send {
    fn next(&mut self, scalar: Scalar) -> Result<f64>;

    /// `None` if there are not so many.
    fn pass(&mut self, scalar: Scalar, count: usize) -> Option<()>;
}

impl Numbers for SplitAsciiWhitespace<'_> {
    #[inline]
    fn next(&mut self, scalar: Scalar) -> Result<f64> {
        let word = Iterator::next(self).context(CUT_SHORT)?;
        let is_whole = !matches!(scalar, Scalar::F32 | Scalar::F64);
        let whole = is_whole.then(|| word.parse::<i32>().ok()).flatten();
        whole.map_or_else(|| text::number(word), |whole| Ok(whole.into()))
    }

    #[inline]
    fn pass(&mut self, _: Scalar, count: usize) -> Option<()> {
        (self.take(count).count() == count).then_some(())
    }
}

#[derive(Clone)]
pub struct Binary<'a> {
    pub rest: &'a [u8],
    pub is_big_endian: bool,
}

impl Binary<'_> {
    /// The next bytes, least significant first.
    #[inline(always)]
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk().context(CUT_SHORT)?;
        self.rest = rest;
        if self.is_big_endian {
            bytes.reverse();
        }
        Ok(bytes)
    }
}

impl Numbers for Binary<'_> {
    #[inline(always)]
    fn next(&mut self, scalar: Scalar) -> Result<f64> {
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.take()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.take()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.take()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.take()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.take()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.take()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.take()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.take()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.take()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.take()?),
        })
    }

    #[inline]
    fn pass(&mut self, scalar: Scalar, count: usize) -> Option<()> {
        self.rest.split_off(..scalar.size().checked_mul(count)?).map(drop)
    }
}

/// The values of one row, by the indices of their properties.
pub struct Row {
    scalars: Vec<f64>,
    lists: Vec<Vec<f64>>,
}

impl Row {
    #[inline]
    pub fn scalars<const N: usize>(&self, properties: [usize; N]) -> [f64; N] {
        properties.map(|property| self.scalars[property])
    }

    #[inline]
    pub fn list(&self, property: usize) -> &[f64] {
        &self.lists[property]
    }

    #[inline]
    fn read(&mut self, element: &Element, numbers: &mut impl Numbers) -> Result<()> {
        for (at, property) in element.properties.iter().enumerate() {
            let Some(length) = property.length else {
                self.scalars[at] = numbers.next(property.scalar)?;
                continue;
            };
            let length = numbers.next(length)?;
            ensure!(f64::from(length as u32) == length, "a list has a length of {length}");
            self.lists[at].clear();
            for _ in 0..length as u32 {
                self.lists[at].push(numbers.next(property.scalar)?);
            }
        }
        Ok(())
    }
}

/// Reads a table on all cores: each run of rows is handed to `take`, with a `T` of its own to fill.
/// Nothing is reserved on the header's word alone.
pub fn read<T: Default + Send>(
    element: &Element,
    numbers: &mut impl Numbers,
    take: impl Fn(&mut T, &Row) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    // Rows of nothing would never reach the end of the file.
    let count = if element.properties.is_empty() { 0 } else { element.count };
    // Where skipping fails, reading the same run will say why.
    let mut is_sound = true;
    let runs = (0..count).step_by(ROWS_A_RUN as usize).map_while(|first| {
        let (rows, start) =
            (first..count.min(first + ROWS_A_RUN), is_sound.then(|| numbers.clone())?);
        is_sound = rows.clone().all(|_| skip_row(element, numbers).is_some());
        Some((rows, start))
    });
    let read = |(rows, start): (Range<u64>, _)| (rows.start, read_run(element, rows, start, &take));
    let mut runs: Vec<_> = runs.par_bridge().map(read).collect();
    runs.sort_unstable_by_key(|&(first, _)| first);
    runs.into_iter().map(|(_, run)| run).collect()
}

#[inline]
fn skip_row(element: &Element, numbers: &mut impl Numbers) -> Option<()> {
    element.properties.iter().try_for_each(|property| {
        let count = property.length.map_or(Ok(1.0), |length| numbers.next(length)).ok()?;
        numbers.pass(property.scalar, count as u32 as usize)
    })
}

fn read_run<T: Default>(
    element: &Element,
    rows: Range<u64>,
    mut numbers: impl Numbers,
    take: impl Fn(&mut T, &Row) -> Result<()>,
) -> Result<T> {
    let (width, mut run) = (element.properties.len(), T::default());
    let mut row = Row { scalars: vec![0.0; width], lists: vec![Vec::new(); width] };
    for index in rows {
        let taken = row.read(element, &mut numbers).and_then(|()| take(&mut run, &row));
        taken.with_context(|| format!("element {} {index}", text::quote(&element.name)))?;
    }
    Ok(run)
}
