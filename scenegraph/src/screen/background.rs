//! What is behind everything.

use std::sync::Arc;

use cerium_rendering::glam::{UVec2, Vec2};
use cerium_rendering::{AlphaMode, Look, Space, Texture};

use super::stamps::{Canvas, Paint, flat_texture, spanning};

/// What fills the frame behind the world. Colours are sRGB.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Background {
    /// One colour, which costs nothing to draw.
    Color([u8; 3]),
    /// A blend from the top of the frame to its bottom.
    Gradient {
        /// The colour at the top.
        top: [u8; 3],
        /// The colour at the bottom.
        bottom: [u8; 3],
    },
    /// An image, which keeps its proportions and repeats as its texture's sampler says.
    Image {
        /// The image.
        texture: Arc<Texture>,
        /// At 1 the image just covers the frame, and at 0.5 it is half that size.
        scale: f32,
        /// How fast it moves right and down, in its own widths and heights a second.
        velocity: Vec2,
    },
}

/// The texture of the latest gradient, with its two colours.
pub(super) type Ramp = Option<([[u8; 3]; 2], Arc<Texture>)>;

impl Background {
    /// A still image that covers the frame.
    pub fn image(texture: Arc<Texture>) -> Self {
        Self::Image { texture, scale: 1.0, velocity: Vec2::ZERO }
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        look: &mut Look,
        ramp: &mut Ramp,
        scrolled: Vec2,
    ) {
        let backdrop =
            Paint { alpha: AlphaMode::Opaque, space: Space::Backdrop, ..Paint::plain([255; 4]) };
        match *self {
            Self::Color([red, green, blue]) => look.background = [red, green, blue, 255],
            Self::Gradient { top, bottom } => {
                ramp.take_if(|(colors, _)| *colors != [top, bottom]);
                let (_, texture) =
                    ramp.get_or_insert_with(|| ([top, bottom], gradient(top, bottom)));
                let paint = Paint { texture: Some(texture), ..backdrop };
                canvas.fill(paint, spanning(Vec2::ZERO, canvas.size), 1.0);
            }
            Self::Image { ref texture, scale, .. } => {
                let texels = UVec2::from(texture.size()).as_vec2();
                let size = texels * (canvas.size / texels).max_element() * scale.max(1.0 / 64.0);
                // One rectangle, with copies to spare on each side, serves for every offset.
                let copies = (canvas.size / size / 2.0).ceil() + 2.0;
                let paint =
                    Paint { texture: Some(texture), region: [-copies, copies + 1.0], ..backdrop };
                let top_left = canvas.size / 2.0 + (scrolled - copies - 0.5) * size;
                canvas.fill(paint, spanning(top_left, (2.0 * copies + 1.0) * size), 1.0);
            }
        }
    }
}

/// A texel for each level, so that the blend is the same whichever way a look filters.
fn gradient(top: [u8; 3], bottom: [u8; 3]) -> Arc<Texture> {
    let texel = |row: u32| {
        let mix = |at: usize| {
            (u32::from(top[at]) * (255 - row) + u32::from(bottom[at]) * row + 127) / 255
        };
        [mix(0) as u8, mix(1) as u8, mix(2) as u8, 255]
    };
    flat_texture([1, 256], &(0..256).map(texel).collect::<Vec<_>>())
}
