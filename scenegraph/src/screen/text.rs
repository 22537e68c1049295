//! Text on the screen: an object for each glyph, rasterised at the size that it is drawn.

use cerium_rendering::glam::{Affine2, Vec2};

use super::font::{Glyph, MAX_SIZE, SUBPIXELS};
use super::stamps::{Canvas, Paint, spanning};
use super::{Anchor, Font};

/// The room around text on a panel, in ems.
const MARGIN: f32 = 0.3;
/// How far a shadow falls to the right and down, in ems.
const SHADOW: f32 = 0.06;

/// Lines of text. [`SceneGraph::add_text`](crate::SceneGraph::add_text) shows it.
///
/// Letters run from left to right, a glyph each, with the font's `kern` table applied.
#[derive(Clone, Debug)]
pub struct Text {
    /// What it says. `\n` starts a new line.
    pub string: String,
    /// The font's size: the height of an em, in [screen units](crate::SceneGraph::screen_height).
    pub size: f32,
    /// sRGB, and alpha.
    pub color: [u8; 4],
    /// What it is placed from. Its lines are aligned to the same side.
    pub anchor: Anchor,
    /// Its font.
    pub font: Font,
    /// The colour of a shadow that sets it off from a busy picture.
    pub shadow: Option<[u8; 4]>,
    /// The colour of a panel behind it.
    pub panel: Option<[u8; 4]>,
}

/// Text that was [too small to draw](crate::View::smallest_text).
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// What it says.
    pub string: String,
    /// sRGB, and alpha with its node's fading.
    pub color: [u8; 4],
    /// Where it is in the frame, in pixels.
    pub place: Vec2,
    /// Which point of it is there, from (0, 0) at its top left to (1, 1) at its bottom right.
    pub anchor: Vec2,
}

impl Text {
    /// White text of size 24 in the built-in font, anchored at the top left.
    pub fn new(string: impl Into<String>) -> Self {
        Self {
            string: string.into(),
            size: 24.0,
            color: [255; 4],
            anchor: Anchor::TopLeft,
            font: Font::default(),
            shadow: None,
            panel: None,
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, place: Affine2, opacity: f32) {
        // The text is laid out in the pixels of its glyphs, which `place` is made to start from.
        let pixels_per_unit = place.matrix2.y_axis.length();
        let wanted = self.size * pixels_per_unit;
        let size = (wanted.min(MAX_SIZE) * SUBPIXELS + 0.5) as u16;
        if size == 0 || !wanted.is_finite() || self.string.is_empty() {
            return;
        }
        if wanted < canvas.smallest_text {
            let [red, green, blue, alpha] = self.color;
            canvas.labels.push(Label {
                string: self.string.clone(),
                color: [red, green, blue, (f32::from(alpha) * opacity) as u8],
                place: place.translation,
                anchor: self.anchor.fraction(),
            });
            return;
        }
        let em = f32::from(size) / SUBPIXELS;
        let axes = place.matrix2 / pixels_per_unit * (wanted / MAX_SIZE).max(1.0);
        let place = Affine2::from_mat2_translation(axes, place.translation.round());

        let set = |line| {
            let glyphs: Vec<_> = self.font.set(line).collect();
            let width = glyphs.last().map_or(0.0, |(_, [_, end])| end * em);
            (glyphs, width)
        };
        let lines: Vec<_> = self.string.lines().map(set).collect();
        let [ascent, line_height] = self.font.line().map(|ems| (ems * em).round());
        let width = lines.iter().fold(0.0, |widest, (_, width)| width.max(widest));
        let margin = self.panel.map_or(0.0, |_| (MARGIN * em).round());
        let extent = Vec2::new(width.ceil(), line_height * lines.len() as f32) + 2.0 * margin;
        let top_left = (-extent * self.anchor.fraction()).round();
        if let Some(panel) = self.panel {
            canvas.fill(Paint::plain(panel), place * spanning(top_left, extent), opacity);
        }

        let shadow = self.shadow.map(|color| (color, (SHADOW * em).ceil()));
        for (color, offset) in shadow.into_iter().chain([(self.color, 0.0)]) {
            for (row, (glyphs, own_width)) in lines.iter().enumerate() {
                let left = (margin - (own_width + 2.0 * margin) * self.anchor.fraction().x).round();
                let baseline = top_left.y + margin + ascent + line_height * row as f32;
                let origin = Vec2::new(left, baseline) + offset;
                for &(id, [start, _]) in glyphs {
                    let (x, parts) = ((start * em * SUBPIXELS).round() as i32, SUBPIXELS as i32);
                    let glyph = Glyph { id, size, shift: x.rem_euclid(parts) as u8 };
                    let at =
                        Affine2::from_translation(origin + Vec2::X * x.div_euclid(parts) as f32);
                    canvas.glyph(&self.font, glyph, color, place * at, opacity);
                }
            }
        }
    }
}
