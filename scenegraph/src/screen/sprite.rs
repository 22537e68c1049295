//! Images and plain rectangles on the screen.

use std::sync::Arc;

use cerium_rendering::glam::{Affine2, UVec2, Vec2};
use cerium_rendering::{AlphaMode, Space, Texture};

use super::Anchor;
use super::stamps::{Canvas, Paint, WHOLE, spanning};

/// A rectangle on the screen. [`SceneGraph::add_sprite`](crate::SceneGraph::add_sprite) shows it.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Its image.
    pub texture: Option<Arc<Texture>>,
    /// The part of the image that it shows, such as one cell of a sheet: the top left and bottom
    /// right corners, each from 0 to 1.
    pub region: [Vec2; 2],
    /// Its size in [screen units](crate::SceneGraph::screen_height). With `None` it fills the
    /// frame, wherever its node is.
    pub size: Option<Vec2>,
    /// sRGB and alpha, which multiply the image.
    pub color: [u8; 4],
    /// What it is placed from.
    pub anchor: Anchor,
    /// How it is mixed with what is behind it.
    pub alpha: AlphaMode,
    /// Whether it lies behind the world, as a distant layer of scenery does.
    pub is_behind: bool,
}

impl Sprite {
    /// The whole of an image, a unit to a texel, anchored at the top left.
    pub fn new(texture: Arc<Texture>) -> Self {
        let size = UVec2::from(texture.size()).as_vec2();
        Self { texture: Some(texture), ..Self::rectangle(size, [255; 4]) }
    }

    /// A rectangle of one colour, anchored at the top left. Scaled along x, it is a health bar.
    pub fn rectangle(size: Vec2, color: [u8; 4]) -> Self {
        Self { size: Some(size), ..Self::curtain(color) }
    }

    /// One colour over the whole frame, for a fade or a flash.
    pub fn curtain(color: [u8; 4]) -> Self {
        Self {
            texture: None,
            region: WHOLE,
            size: None,
            color,
            anchor: Anchor::TopLeft,
            alpha: AlphaMode::Blend,
            is_behind: false,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, place: Affine2, opacity: f32) {
        let Self { region, color, alpha, .. } = *self;
        let space = if self.is_behind { Space::Backdrop } else { Space::Overlay };
        let place = match self.size {
            Some(size) => place * spanning(-size * self.anchor.fraction(), size),
            None => spanning(Vec2::ZERO, canvas.size),
        };
        canvas.fill(
            Paint { texture: self.texture.as_ref(), region, color, alpha, space },
            place,
            opacity,
        );
    }
}
