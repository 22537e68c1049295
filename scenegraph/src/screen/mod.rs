//! What is laid out on the screen: the background, sprites and text.
//!
//! All of it is rectangles that go through the same pipeline as the world. Each kind of rectangle
//! is a part, kept among the [`stamps`] while it is in use, so a frame only places objects.

mod background;
mod font;
mod sprite;
mod stamps;
mod text;

use std::sync::Arc;

use cerium_rendering::glam::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles};
use cerium_rendering::{Camera, DrawList, ObjectChunk};

use crate::tree::Slot;
use crate::walk::Placed;
use crate::{SceneGraph, View, lens};
pub use background::Background;
use background::Ramp;
pub use font::Font;
pub use sprite::Sprite;
use stamps::{Canvas, Stamps};
pub use text::{Label, Text};

/// A point of the frame that a sprite or text is placed from. The same point of the sprite or text
/// goes there, so one that is anchored in a corner lies within the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the places")]
pub enum Anchor {
    #[default]
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
    /// Where the camera sees the node's place in the world, as for a label. The sprite or text is
    /// centred there, upright, and of the same size at any distance.
    World,
}

impl Anchor {
    /// From (0, 0) at the top left to (1, 1) at the bottom right.
    fn fraction(self) -> Vec2 {
        let index = if self == Self::World { Self::Center } else { self } as u8;
        Vec2::new(f32::from(index % 3), f32::from(index / 3)) / 2.0
    }

    /// From a graphic's own units to a frame of `size` pixels, in which a unit is `unit` pixels.
    fn to_pixels(
        self,
        world: &Affine3A,
        camera: &Camera,
        size: Vec2,
        unit: f32,
    ) -> Option<Affine2> {
        let (axes, at) = if self == Self::World {
            (Mat2::IDENTITY, lens::project(camera, size, world.translation.into())?)
        } else {
            let axes = Mat2::from_cols(world.x_axis.xy(), world.y_axis.xy());
            (axes, size * self.fraction() + world.translation.xy() * unit)
        };
        Some(Affine2::from_mat2_translation(axes * unit, at)).filter(Affine2::is_finite)
    }
}

#[derive(Clone)]
pub(crate) enum Graphic {
    Text(Text),
    Sprite(Sprite),
}

#[derive(Default)]
pub(crate) struct Screen {
    background: Option<Background>,
    /// How far the background's image has moved, in its own sizes, less whole pairs of them.
    scrolled: Vec2,
    ramp: Ramp,
    labels: Vec<Label>,
    stamps: Stamps,
}

impl Screen {
    /// Moves the background on by one step.
    pub fn scroll(&mut self) {
        // A mirrored image repeats every two sizes.
        self.scrolled = (self.scrolled + self.scroll_per_step()).rem_euclid(Vec2::splat(2.0));
    }

    fn scroll_per_step(&self) -> Vec2 {
        match self.background {
            Some(Background::Image { velocity, .. }) if velocity.is_finite() => {
                velocity * crate::STEP_SECONDS
            }
            _ => Vec2::ZERO,
        }
    }
}

impl SceneGraph {
    /// Sets what is behind everything, in place of the [look](Self::look)'s plain colour. An image
    /// goes on from where the last one had scrolled to, so this can also change its speed.
    pub fn set_background(&mut self, background: impl Into<Option<Background>>) {
        self.screen.background = background.into();
    }

    /// The text that the latest snapshot found [too small to draw](View::smallest_text), back to
    /// front.
    pub fn labels(&self) -> &[Label] {
        &self.screen.labels
    }

    /// Adds the background, the graphics of these nodes and the view's captions to `list`.
    pub(crate) fn draw_screen(
        &mut self,
        list: &mut DrawList,
        graphics: &[(Slot, Placed)],
        view: &View,
    ) {
        let size = Vec2::from(view.size.map(|side| side as f32));
        let unit = self
            .screen_height
            .map_or(1.0, |height| size.y / height / self.zoom_out(size.x / size.y));
        let lag = if self.clock.has_run { 1.0 - view.fraction } else { 0.0 };
        let scrolled = self.screen.scrolled - self.screen.scroll_per_step() * lag;
        // The list lets go of the table meanwhile, or a new stamp would always have it copied.
        list.parts = Arc::default();
        self.screen.labels.clear();
        let mut canvas = Canvas {
            size,
            parts: &mut self.shapes.parts,
            stamps: &mut self.screen.stamps,
            objects: ObjectChunk::with_capacity(graphics.len()),
            smallest_text: view.smallest_text,
            labels: &mut self.screen.labels,
        };

        if let Some(background) = &self.screen.background {
            background.draw(&mut canvas, &mut list.look, &mut self.screen.ramp, scrolled);
        }
        // Adding zero makes -0 equal to 0.
        let mut graphics: Vec<_> =
            graphics.iter().map(|it| (it.1.world.translation.z + 0.0, it)).collect();
        graphics.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, &(slot, Placed { world, opacity })) in graphics {
            let Some(graphic) = self.nodes[slot].graphic() else { continue };
            let (Graphic::Text(Text { anchor, .. }) | Graphic::Sprite(Sprite { anchor, .. })) =
                graphic;
            match (graphic, anchor.to_pixels(&world, &list.camera, size, unit)) {
                (Graphic::Text(text), Some(place)) => text.draw(&mut canvas, place, opacity),
                (Graphic::Sprite(sprite), Some(place)) => sprite.draw(&mut canvas, place, opacity),
                (_, None) => {}
            }
        }
        for caption in view.captions {
            let place = Affine2::from_translation(size * caption.anchor.fraction());
            caption.draw(&mut canvas, place, 1.0);
        }
        list.chunks.push(canvas.finish());
        list.parts = Arc::clone(&self.shapes.parts);
    }
}
