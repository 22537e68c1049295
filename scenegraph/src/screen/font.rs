//! Fonts, and their glyphs as textures.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, GlyphId};
use cerium_rendering::Texture;
use cerium_rendering::glam::{Affine2, Vec2};

use super::stamps::{flat_texture, spanning};
use crate::{Error, Result};

/// A glyph's size and place are rounded to this many parts of a pixel.
pub(super) const SUBPIXELS: f32 = 4.0;
/// The most pixels to the em that a glyph is rasterised at. Larger text is magnified.
pub(super) const MAX_SIZE: f32 = 512.0;
/// Only a broken font has a glyph more ems wide or high than this.
const MAX_EMS: f32 = 8.0;

/// A TrueType or OpenType font. A clone shares it.
///
/// The default is DejaVu Sans Bold, which is built in. It has Latin, Greek and Cyrillic letters,
/// arrows and many symbols.
#[derive(Clone)]
pub struct Font {
    face: FontArc,
    id: u64,
}

/// A glyph at one size and one place within a pixel, both in [`SUBPIXELS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Glyph {
    pub id: GlyphId,
    pub size: u16,
    pub shift: u8,
}

impl Font {
    /// Loads a `.ttf` or `.otf` file, or the first font of a `.ttc`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|cause| Error::load(path, cause))?;
        Self::from_bytes(bytes).map_err(|cause| Error::load(path, cause))
    }

    /// Reads the contents of a font file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        static IDS: AtomicU64 = AtomicU64::new(1);

        let face = FontArc::try_from_vec(bytes.into()).map_err(|_| Error::NotAFont)?;
        Ok(Self { face, id: IDS.fetch_add(1, Ordering::Relaxed) })
    }

    pub(super) fn id(&self) -> u64 {
        self.id
    }

    /// From the top of a line to its baseline, and to the top of the next, in ems.
    pub(super) fn line(&self) -> [f32; 2] {
        let height = self.face.height_unscaled() + self.face.line_gap_unscaled();
        [self.face.ascent_unscaled(), height].map(|units| units * self.ems_per_unit())
    }

    /// The glyphs of one line, each with where it starts and ends, in ems.
    pub(super) fn set(&self, line: &str) -> impl Iterator<Item = (GlyphId, [f32; 2])> {
        let (mut pen, mut previous, ems_per_unit) = (0.0, None, self.ems_per_unit());
        line.chars().filter(|letter| !letter.is_control()).map(move |letter| {
            let id = self.face.glyph_id(letter);
            let kerning =
                previous.replace(id).map_or(0.0, |left| self.face.kern_unscaled(left, id));
            let start = pen + kerning;
            pen = start + self.face.h_advance_unscaled(id);
            (id, [start, pen].map(|units| units * ems_per_unit))
        })
    }

    /// A texture of one colour with the glyph's coverage as its alpha, and where that lies from
    /// the glyph's origin, in pixels. A glyph without an outline has none.
    pub(super) fn rasterize(
        &self,
        glyph: Glyph,
        [red, green, blue]: [u8; 3],
    ) -> Option<(Arc<Texture>, Affine2)> {
        let em = f32::from(glyph.size) / SUBPIXELS;
        let height = em * self.face.height_unscaled() * self.ems_per_unit();
        let origin = (f32::from(glyph.shift) / SUBPIXELS, 0.0);
        let outline = self.face.outline_glyph(glyph.id.with_scale_and_position(height, origin))?;
        let bounds = outline.px_bounds();
        // A clear border keeps the edges smooth when the text is turned.
        let size = Vec2::new(bounds.width(), bounds.height()) + 2.0;
        if !(size.min_element() > 2.0 && size.max_element() <= 4.0 + MAX_EMS * em) {
            return None;
        }
        let [width, height] = size.as_uvec2().to_array();
        let mut texels = vec![[red, green, blue, 0]; (width * height) as usize];
        outline.draw(|x, y, coverage| {
            texels[((y + 1) * width + x + 1) as usize][3] = (coverage * 255.0 + 0.5) as u8;
        });
        let top_left = Vec2::new(bounds.min.x, bounds.min.y) - 1.0;
        Some((flat_texture([width, height], &texels), spanning(top_left, size)))
    }

    fn ems_per_unit(&self) -> f32 {
        self.face.units_per_em().unwrap_or(1000.0).recip()
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUILT_IN: LazyLock<FontArc> = LazyLock::new(|| {
            FontArc::try_from_slice(dejavu::sans::bold()).expect("the built-in font is sound")
        });
        Self { face: BUILT_IN.clone(), id: 0 }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("glyphs", &self.face.glyph_count()).finish_non_exhaustive()
    }
}
