//! Where pictures go.

mod format;
mod target;

use std::{borrow::Cow, fmt};

pub use format::PixelFormat;
pub(crate) use target::{Band, Target};

use crate::{Error, Result, simd::Words};

/// Which of DrawSpan's outputs a frame holds. All but colour are taken at each pixel's centre, and
/// see a blended surface wherever its alpha is at least a half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outputs {
    /// See [`Frame::pixels`].
    pub color: bool,
    /// See [`Frame::depth`].
    pub depth: bool,
    /// See [`Frame::ids`].
    pub ids: bool,
    /// See [`Frame::normals`].
    pub normals: bool,
}

impl Outputs {
    /// Colour alone.
    pub const COLOR: Self = Self { color: true, depth: false, ids: false, normals: false };
}

/// One of a frame's images.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Color,
    Depth,
    Ids,
    Normals,
}

const LAYERS: usize = 4;

enum Storage<'a> {
    Own { lines: Vec<Words>, length: usize },
    Lent(&'a mut [u8]),
}

impl Storage<'_> {
    const EMPTY: Self = Self::Own { lines: Vec::new(), length: 0 };

    /// Zeroes, unless the system has no room for them.
    fn own(length: usize) -> Option<Self> {
        let lines = bytemuck::try_zeroed_vec(length.div_ceil(size_of::<Words>())).ok()?;
        Some(Self::Own { lines, length })
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::Own { lines, length } => &bytemuck::cast_slice(lines)[..*length],
            Self::Lent(bytes) => bytes,
        }
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Own { lines, length } => &mut bytemuck::cast_slice_mut(lines)[..*length],
            Self::Lent(bytes) => bytes,
        }
    }
}

/// Everything about a frame but its bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub size: [u32; 2],
    pub format: PixelFormat,
    pub outputs: Outputs,
    /// The bytes from one row to the next, in each layer.
    pub strides: [usize; LAYERS],
}

impl Layout {
    fn tight(size: [u32; 2], format: PixelFormat, outputs: Outputs) -> Result<Self> {
        if size.iter().any(|side| !(1..=Frame::MAX_SIDE).contains(side)) {
            let ([width, height], limit) = (size, Frame::MAX_SIDE);
            return Err(Error::Frame(format!("{width}x{height}, but sides are 1 to {limit}")));
        }
        let Outputs { color, depth, ids, normals } = outputs;
        let layers = [(color, format.bytes_per_pixel()), (depth, 4), (ids, 4), (normals, 12)];
        let strides = layers.map(|(wanted, bytes)| usize::from(wanted) * bytes * size[0] as usize);
        Ok(Self { size, format, outputs, strides })
    }
}

/// The images that a [`Renderer`](crate::Renderer) draws into, with rows from the top.
///
/// Drawing writes every pixel once, and reads none. An image that the frame lacks is empty.
pub struct Frame<'a> {
    pub(crate) layout: Layout,
    layers: [Storage<'a>; LAYERS],
}

impl Frame<'static> {
    /// The greatest width and height.
    pub const MAX_SIDE: u32 = 16384;

    /// A frame with RGBA pixels of its own.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        Self::with_outputs(width, height, Outputs::COLOR)
    }

    /// A frame with the chosen images of its own. Without colour, nothing is shaded.
    pub fn with_outputs(width: u32, height: u32, outputs: Outputs) -> Result<Self> {
        let layout = Layout::tight([width, height], PixelFormat::Rgba8, outputs)?;
        let mut layers = [Storage::EMPTY; LAYERS];
        for (layer, stride) in layers.iter_mut().zip(layout.strides) {
            *layer = Storage::own(stride * height as usize)
                .ok_or_else(|| Error::Frame(format!("{width}x{height} does not fit in memory")))?;
        }
        Ok(Self { layout, layers })
    }
}

impl<'a> Frame<'a> {
    /// A frame that draws straight into the caller's `pixels`, whose rows start `stride` bytes
    /// apart. The bytes between rows are left alone.
    pub fn lent(
        pixels: &'a mut [u8],
        [width, height]: [u32; 2],
        stride: usize,
        format: PixelFormat,
    ) -> Result<Self> {
        let mut layout = Layout::tight([width, height], format, Outputs::COLOR)?;
        let row = std::mem::replace(&mut layout.strides[Layer::Color as usize], stride);
        if stride < row {
            return Err(Error::Frame(format!("a stride of {stride} bytes for rows of {row}")));
        }
        let needed = stride.saturating_mul(height as usize - 1).saturating_add(row);
        if pixels.len() < needed {
            return Err(Error::Frame(format!("a buffer of {} bytes for {needed}", pixels.len())));
        }
        let layers = [Storage::Lent(pixels), Storage::EMPTY, Storage::EMPTY, Storage::EMPTY];
        Ok(Self { layout, layers })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.layout.size[0]
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.layout.size[1]
    }

    /// The premultiplied colours: tightly packed RGBA, or the lent buffer.
    pub fn pixels(&self) -> &[u8] {
        self.layer(Layer::Color)
    }

    /// The colours as image files and textures have them: tightly packed RGBA, whatever the frame's
    /// format, and not premultiplied.
    pub fn straight_pixels(&self) -> Cow<'_, [u8]> {
        let mut pixels = self.tight_rgba();
        let is_partial = |pixel: &[u8; 4]| !matches!(pixel[3], 0 | u8::MAX);
        if let Some(first) = pixels.as_chunks().0.iter().position(is_partial) {
            let rest = &mut pixels.to_mut().as_chunks_mut().0[first..];
            for [color @ .., alpha] in rest.iter_mut().filter(|pixel| is_partial(pixel)) {
                let alpha = u16::from(*alpha);
                *color = color
                    .map(|level| ((u16::from(level) * 255 + alpha / 2) / alpha).min(255) as u8);
            }
        }
        pixels
    }

    fn tight_rgba(&self) -> Cow<'_, [u8]> {
        let Layout { size, format, strides: [stride, ..], .. } = self.layout;
        let ([width, height], bytes) = (size.map(|side| side as usize), format.bytes_per_pixel());
        if stride == 0 || format == PixelFormat::Rgba8 && stride == width * bytes {
            return self.pixels()[..stride * height].into();
        }
        let rows = self.pixels().chunks(stride).take(height);
        let pixels = rows.flat_map(|row| row.chunks(bytes).take(width));
        pixels.flat_map(|pixel| format.to_rgba(pixel)).collect()
    }

    /// Each pixel's distance along the camera's axis, and 0 where nothing is.
    pub fn depth(&self) -> &[f32] {
        self.layer(Layer::Depth)
    }

    /// The [id](crate::Object::with_id) of the object in each pixel, and 0 where nothing is.
    pub fn ids(&self) -> &[u32] {
        self.layer(Layer::Ids)
    }

    /// Each pixel's unit normal in world space, and zero where nothing is.
    pub fn normals(&self) -> &[[f32; 3]] {
        self.layer(Layer::Normals)
    }

    fn layer<T: bytemuck::Pod>(&self, layer: Layer) -> &[T] {
        bytemuck::cast_slice(self.layers[layer as usize].bytes())
    }

    /// A frame that draws into this one's images.
    pub(crate) fn lend(&mut self) -> Frame<'_> {
        let layers = self.layers.each_mut().map(|layer| Storage::Lent(layer.bytes_mut()));
        Frame { layout: self.layout, layers }
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frame").field(&self.layout).finish()
    }
}
