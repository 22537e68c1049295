//! The parts that sprites and glyphs are drawn with, kept for as long as they are in use.
//!
//! Each glyph has a small texture of its own. An atlas would have to be woven into tiles again for
//! every new glyph, and could never let go of just one.

use std::sync::{Arc, LazyLock};

use cerium_rendering::glam::{Affine2, Affine3A, Vec2, Vec3A};
use cerium_rendering::{
    AlphaMode, Encoding, Material, Mesh, Mipmap, Object, ObjectChunk, PartId, Parts, Sampler,
    Space, Texture, Wrap, linear_from_srgb,
};

use rustc_hash::FxHashMap;

use super::font::{Font, Glyph, SUBPIXELS};
use crate::Label;
use crate::shape::rectangle;

/// How many frames an unused glyph is kept for. A score's digits come and go.
const GLYPH_FRAMES: u64 = 120;
/// Glyphs of more pixels than this to the em are kept for less, in proportion to their area: a title
/// that grows has new ones in every frame.
const LARGE_GLYPH: u64 = 48;
pub(super) const WHOLE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];

static UNIT_SQUARE: LazyLock<Arc<Mesh>> = LazyLock::new(|| Arc::new(rectangle(WHOLE, WHOLE)));

/// What a rectangle is filled with.
#[derive(Clone, Copy)]
pub(super) struct Paint<'a> {
    pub texture: Option<&'a Arc<Texture>>,
    /// The texture coordinates of its top left and bottom right corners.
    pub region: [Vec2; 2],
    /// sRGB, and alpha.
    pub color: [u8; 4],
    pub alpha: AlphaMode,
    pub space: Space,
}

impl Paint<'_> {
    /// A colour in front of the world.
    pub fn plain(color: [u8; 4]) -> Self {
        Self { texture: None, region: WHOLE, color, alpha: AlphaMode::Blend, space: Space::Overlay }
    }

    /// Alpha is left to each object, so that fading makes no new stamp. A plain colour becomes a
    /// texel, since those are exact under any shading, and Lambert's tints are not.
    fn material(&self) -> Arc<Material> {
        let [red, green, blue, _] = self.color;
        let (texture, tint) = match self.texture {
            Some(texture) => (texture.clone(), [red, green, blue, 255].map(linear_from_srgb)),
            None => (flat_texture([1, 1], &[[red, green, blue, 255]]), [1.0; 4]),
        };
        Arc::new(Material {
            color: tint,
            texture: Some(texture),
            alpha: self.alpha,
            space: self.space,
            unlit: true,
            two_sided: true,
            ..Material::default()
        })
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The texture's address stays its own for as long as the stamp holds it.
    Paint {
        texture: usize,
        region: [[u32; 2]; 2],
        color: [u8; 3],
        alpha: (u8, u32),
        space: u8,
    },
    Glyph {
        font: u64,
        glyph: Glyph,
        color: [u8; 3],
    },
}

struct Stamp {
    /// A space has none.
    part: Option<PartId>,
    /// From the unit square to the stamp's own coordinates.
    frame: Affine2,
    /// The number of the last frame that it is kept for.
    expiry: u64,
}

#[derive(Default)]
pub(super) struct Stamps {
    stamps: FxHashMap<Key, Stamp>,
    frame: u64,
}

/// One frame's rectangles, in the making.
pub(super) struct Canvas<'a> {
    /// In pixels.
    pub size: Vec2,
    pub parts: &'a mut Arc<Parts>,
    pub stamps: &'a mut Stamps,
    pub objects: ObjectChunk,
    /// In pixels. Smaller text goes among the labels.
    pub smallest_text: f32,
    pub labels: &'a mut Vec<Label>,
}

impl Canvas<'_> {
    /// Fills the pixels that `place` takes the unit square to.
    pub fn fill(&mut self, paint: Paint, place: Affine2, opacity: f32) {
        let [color @ .., alpha] = paint.color;
        let key = Key::Paint {
            texture: paint.texture.map_or(0, |texture| Arc::as_ptr(texture).addr()),
            region: paint.region.map(|corner| corner.to_array().map(f32::to_bits)),
            color,
            alpha: match paint.alpha {
                AlphaMode::Opaque => (0, 0),
                AlphaMode::Mask { cutoff } => (1, cutoff.to_bits()),
                AlphaMode::Blend => (2, 0),
                AlphaMode::Add => (3, 0),
                AlphaMode::Multiply => (4, 0),
            },
            space: paint.space as u8,
        };
        let stamp = self.stamps.stamps.entry(key).or_insert_with(|| {
            let mesh = match paint.region {
                WHOLE => UNIT_SQUARE.clone(),
                region => Arc::new(rectangle(WHOLE, region)),
            };
            let part = Arc::make_mut(self.parts).add(mesh, paint.material());
            Stamp { part: Some(part), frame: Affine2::IDENTITY, expiry: 0 }
        });
        // A texture may be large, and new every frame, so none is kept unused.
        stamp.expiry = self.stamps.frame;
        stamp.press(&mut self.objects, self.parts, place, opacity * f32::from(alpha) / 255.0);
    }

    /// Draws a glyph whose origin and pixels `place` takes to the frame's.
    pub fn glyph(
        &mut self,
        font: &Font,
        glyph: Glyph,
        color: [u8; 4],
        place: Affine2,
        opacity: f32,
    ) {
        let [color @ .., alpha] = color;
        let key = Key::Glyph { font: font.id(), glyph, color };
        let stamp = self.stamps.stamps.entry(key).or_insert_with(|| {
            let (part, frame) = font
                .rasterize(glyph, color)
                .map(|(texture, frame)| {
                    let material =
                        Paint { texture: Some(&texture), ..Paint::plain([255; 4]) }.material();
                    (Arc::make_mut(self.parts).add(UNIT_SQUARE.clone(), material), frame)
                })
                .unzip();
            Stamp { part, frame: frame.unwrap_or_default(), expiry: 0 }
        });
        let em = (u64::from(glyph.size) / SUBPIXELS as u64).max(LARGE_GLYPH);
        stamp.expiry = self.stamps.frame + GLYPH_FRAMES * LARGE_GLYPH.pow(2) / em.pow(2);
        stamp.press(&mut self.objects, self.parts, place, opacity * f32::from(alpha) / 255.0);
    }

    /// Lets go of the stamps that have expired.
    pub fn finish(self) -> ObjectChunk {
        let Stamps { stamps, frame } = self.stamps;
        let expired = stamps.extract_if(|_, stamp| stamp.expiry < *frame);
        for part in expired.filter_map(|(_, stamp)| stamp.part) {
            Arc::make_mut(self.parts).remove(part);
        }
        *frame += 1;
        self.objects
    }
}

impl Stamp {
    fn press(&self, objects: &mut ObjectChunk, parts: &Parts, place: Affine2, opacity: f32) {
        if let Some(part) = self.part.filter(|_| opacity > 0.0) {
            let Affine2 { matrix2, translation } = place * self.frame;
            let [x, y, at] =
                [matrix2.x_axis, matrix2.y_axis, translation].map(|it| it.extend(0.0).into());
            let transform = Affine3A::from_cols(x, y, Vec3A::Z, at);
            objects.push(parts, Object::new(part, transform).with_opacity(opacity));
        }
    }
}

/// From the unit square to a rectangle.
pub(super) fn spanning(top_left: Vec2, size: Vec2) -> Affine2 {
    Affine2::from_cols(Vec2::X * size.x, Vec2::Y * size.y, top_left)
}

/// A texture that is drawn at its own size or larger.
pub(super) fn flat_texture([width, height]: [u32; 2], texels: &[[u8; 4]]) -> Arc<Texture> {
    let sampler = Sampler { mipmap: Mipmap::Off, wrap: [Wrap::Clamp; 2], ..Sampler::default() };
    let texture = Texture::new(width, height, texels.as_flattened(), Encoding::Srgb, sampler);
    Arc::new(texture.expect("its size is sound"))
}
