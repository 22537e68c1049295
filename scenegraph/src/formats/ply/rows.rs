//! The rows of a PLY file's tables, from text or from bytes.

use std::str::SplitAsciiWhitespace;

use anyhow::{Context, Result, ensure};

use super::header::{Element, Scalar};
use crate::formats::text;

const CUT_SHORT: &str = "the file is cut short";

/// Where numbers come from.
pub trait Numbers {
    fn next(&mut self, scalar: Scalar) -> Result<f64>;
}

impl Numbers for SplitAsciiWhitespace<'_> {
    #[inline]
    fn next(&mut self, _: Scalar) -> Result<f64> {
        text::number(Iterator::next(self).context(CUT_SHORT)?)
    }
}

pub struct Binary<'a> {
    pub rest: &'a [u8],
    pub is_big_endian: bool,
}

impl Binary<'_> {
    /// The next bytes, least significant first.
    #[inline]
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
    #[inline]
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

/// Hands each row of a table to `take`. Nothing is reserved on the header's word alone.
pub fn for_each(
    element: &Element,
    numbers: &mut impl Numbers,
    mut take: impl FnMut(&Row) -> Result<()>,
) -> Result<()> {
    let width = element.properties.len();
    let mut row = Row { scalars: vec![0.0; width], lists: vec![Vec::new(); width] };
    // Rows of nothing would never reach the end of the file.
    let count = if width == 0 { 0 } else { element.count };
    for index in 0..count {
        let taken = row.read(element, numbers).and_then(|()| take(&row));
        taken.with_context(|| format!("element {} {index}", text::quote(&element.name)))?;
    }
    Ok(())
}
