//! Typed arrays in a buffer: packed or strided, normalised or not, dense or sparse.
//!
//! Every range is checked when an accessor is opened. Elements are then read in any order, so a
//! primitive that uses a few vertices of a large shared array pays only for those.

use std::borrow::Cow;

use anyhow::{Context, Result, bail, ensure};

use super::container::Container;
use super::schema;
use crate::formats::text::quote;

/// How many components each type has. Small matrices have padding, and nothing that we read.
const WIDTHS: [(&str, usize); 5] =
    [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];

#[derive(Clone, Copy)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn from_code(code: u32) -> Result<Self> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => bail!("unknown componentType {code}"),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn is_unsigned(self) -> bool {
        matches!(self, Self::U8 | Self::U16 | Self::U32)
    }

    /// The bits of the component that `bytes` starts with.
    #[inline]
    fn bits(self, bytes: &[u8]) -> u32 {
        match self.size() {
            1 => bytes[0].into(),
            2 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            _ => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }

    #[inline]
    fn float(self, bytes: &[u8], normalized: bool) -> f32 {
        let bits = self.bits(bytes);
        let (value, largest) = match self {
            Self::F32 => return f32::from_bits(bits),
            Self::I8 => (f32::from(bits as i8), f32::from(i8::MAX)),
            Self::U8 => (bits as f32, f32::from(u8::MAX)),
            Self::I16 => (f32::from(bits as i16), f32::from(i16::MAX)),
            Self::U16 => (bits as f32, f32::from(u16::MAX)),
            Self::U32 => (bits as f32, u32::MAX as f32),
        };
        if normalized { (value / largest).max(-1.0) } else { value }
    }
}

/// Elements a fixed distance apart, all known to lie within `bytes`.
struct Array<'a> {
    bytes: Cow<'a, [u8]>,
    stride: usize,
}

impl<'a> Array<'a> {
    /// What an accessor without a buffer view holds.
    const ZEROS: Self = Self { bytes: Cow::Borrowed(&[0; 64]), stride: 0 };

    fn new(
        file: &'a Container,
        view: usize,
        offset: usize,
        count: u32,
        size: usize,
    ) -> Result<Self> {
        let (bytes, stride) = file.view(view)?;
        let stride = stride.filter(|&stride| stride != 0).unwrap_or(size);
        ensure!(stride >= size, "its elements of {size} bytes overlap at a stride of {stride}");
        let length = match count as usize {
            0 => 0,
            count => stride.saturating_mul(count - 1).saturating_add(size),
        };
        let bytes = bytes.get(offset..).and_then(|rest| rest.get(..length));
        let bytes = bytes.with_context(|| format!("it runs past the end of bufferView {view}"))?;
        Ok(Self { bytes: bytes.into(), stride })
    }

    #[inline]
    fn element(&self, index: usize) -> &[u8] {
        &self.bytes[index * self.stride..]
    }
}

/// The elements of a sparse accessor that differ from its base.
struct Overrides<'a> {
    /// Ascending.
    indices: Vec<u32>,
    values: Array<'a>,
}

impl<'a> Overrides<'a> {
    fn new(file: &'a Container, sparse: &schema::Sparse, size: usize, limit: u32) -> Result<Self> {
        let array = |array: &schema::SparseArray, size| {
            Array::new(file, array.buffer_view, array.byte_offset, sparse.count, size)
        };
        let code = sparse.indices.component_type.context("its indices have no componentType")?;
        let component = Component::from_code(code)?;
        ensure!(component.is_unsigned(), "its indices are not unsigned integers");
        let indices = array(&sparse.indices, component.size())?;
        let indices: Vec<u32> =
            (0..sparse.count as usize).map(|at| component.bits(indices.element(at))).collect();
        ensure!(indices.is_sorted_by(|a, b| a < b), "its indices do not increase");
        ensure!(indices.last() < Some(&limit), "an index is past the accessor's count");
        Ok(Self { indices, values: array(&sparse.values, size)? })
    }
}

pub struct Accessor<'a> {
    base: Array<'a>,
    overrides: Option<Overrides<'a>>,
    component: Component,
    normalized: bool,
    /// Components in an element.
    width: usize,
    count: u32,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose type must be one of `kinds`.
    pub fn open(file: &'a Container, index: usize, kinds: &[&str]) -> Result<Self> {
        file.document.accessors.read(index, |accessor| {
            let &schema::Accessor { byte_offset, normalized, count, ref kind, .. } = accessor;
            let width = WIDTHS.iter().find(|(name, _)| name == kind && kinds.contains(name));
            let Some(&(_, width)) = width else {
                bail!("its type is {}, not {}", quote(kind), kinds.join(" or "));
            };
            let component = Component::from_code(accessor.component_type)?;
            let size = width * component.size();
            let base = match accessor.buffer_view {
                Some(view) => Array::new(file, view, byte_offset, count, size)?,
                None => Array::ZEROS,
            };
            let sparse = accessor.sparse.as_ref();
            let overrides = sparse.map(|sparse| Overrides::new(file, sparse, size, count));
            let overrides = overrides.transpose().context("sparse")?;
            Ok(Self { base, overrides, component, normalized, width, count })
        })
    }

    /// Elements that follow each other without gaps, as a decompressor leaves them.
    #[cfg(feature = "draco")]
    pub fn packed(bytes: Vec<u8>, component: Component, width: usize, normalized: bool) -> Self {
        let stride = width * component.size();
        let count = (bytes.len() / stride) as u32;
        let base = Array { bytes: bytes.into(), stride };
        Self { base, overrides: None, component, normalized, width, count }
    }

    pub fn count(&self) -> u32 {
        self.count
    }

    /// Every element, as a vertex index.
    pub fn indices(&self) -> Result<Vec<u32>> {
        ensure!(self.component.is_unsigned(), "they are not unsigned integers");
        let Array { bytes, stride } = &self.base;
        // Nearly all indices are packed, which is several times faster to read.
        Ok(match (self.component, stride, &self.overrides) {
            (Component::U16, 2, None) => {
                bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it).into()).collect()
            }
            (Component::U32, 4, None) => {
                bytes.as_chunks().0.iter().map(|&it| u32::from_le_bytes(it)).collect()
            }
            _ => (0..self.count).map(|index| self.component.bits(self.element(index))).collect(),
        })
    }

    /// The elements at `indices`, all below the count. A component that they lack, as a colour may
    /// lack alpha, is 1.
    pub fn gather<const N: usize>(&self, indices: impl Iterator<Item = u32>) -> Vec<[f32; N]> {
        // Nearly all data takes this way, which is several times faster.
        if matches!(self.component, Component::F32) && self.width == N {
            let vector = |index| {
                let floats = &self.element(index).as_chunks().0[..N];
                std::array::from_fn(|at| f32::from_le_bytes(floats[at]))
            };
            return indices.map(vector).collect();
        }
        let vector = |index| {
            let bytes = self.element(index);
            let component =
                |at| self.component.float(&bytes[at * self.component.size()..], self.normalized);
            std::array::from_fn(|at| if at < self.width { component(at) } else { 1.0 })
        };
        indices.map(vector).collect()
    }

    /// Every element.
    pub fn all<const N: usize>(&self) -> Vec<[f32; N]> {
        self.gather(0..self.count)
    }

    #[inline]
    fn element(&self, index: u32) -> &[u8] {
        if let Some(Overrides { indices, values }) = &self.overrides
            && let Ok(at) = indices.binary_search(&index)
        {
            return values.element(at);
        }
        self.base.element(index as usize)
    }
}
