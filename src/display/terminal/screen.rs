//! What the terminal shows, and the fewest escape sequences that change it to the next frame.

use std::ops::Range;

use super::letters::Letters;
use crate::glam::Vec2;
use crate::options::Size;
use crate::scenegraph::Label;

type Color = [u8; 3];

const UPPER_HALF: char = '▀';

/// Terminals that know these show what lies between them all at once.
const BEGIN_UPDATE: &str = "\x1b[?2026h";
const END_UPDATE: &str = "\x1b[?2026l";

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    character: char,
    /// `None` if the character has no ink.
    foreground: Option<Color>,
    background: Color,
}

impl Cell {
    fn new(top: Color, bottom: Color, letter: Option<(char, [u8; 4])>) -> Self {
        match letter {
            Some((character, ink)) => {
                // The picture is darkened behind a letter, so that it can be read on anything.
                let background =
                    [0, 1, 2].map(|channel| top[channel].midpoint(bottom[channel]) / 3);
                let alpha = u32::from(ink[3]);
                let foreground = [0, 1, 2].map(|channel| {
                    let [ink, paper] = [ink[channel], background[channel]].map(u32::from);
                    ((ink * alpha + paper * (255 - alpha)) / 255) as u8
                });
                Self { character, foreground: Some(foreground), background }
            }
            None if top == bottom => Self { character: ' ', foreground: None, background: top },
            None => Self { character: UPPER_HALF, foreground: Some(top), background: bottom },
        }
    }
}

pub struct Screen {
    /// Columns and rows.
    size: [u32; 2],
    /// Row by row. Empty if what the terminal shows is not known.
    cells: Vec<Cell>,
    letters: Letters,
}

impl Screen {
    pub fn new(size: [u32; 2]) -> Self {
        Self { size, cells: Vec::new(), letters: Letters::default() }
    }

    pub fn resize(&mut self, size: [u32; 2]) {
        if std::mem::replace(&mut self.size, size) != size {
            self.forget();
        }
    }

    /// Makes the next update send every cell.
    pub fn forget(&mut self) {
        self.cells.clear();
    }

    pub fn pixels(&self) -> [u32; 2] {
        [self.size[0], 2 * self.size[1]]
    }

    /// How many of a frame's pixels, each way, go into one of the screen's.
    pub fn reduction(&self, frame: Size) -> f32 {
        let [_, down] = self.fit(frame);
        down.drawn as f32 / down.shown as f32
    }

    pub fn set_labels(&mut self, labels: &[Label], frame: Size) {
        let [across, down] = self.fit(frame);
        self.letters = Letters::default();
        for label in labels {
            let place = Vec2::new(across.show(label.place.x), down.show(label.place.y) / 2.0);
            self.letters.add(label, place, self.size);
        }
    }

    /// The place in a frame that a character's centre shows.
    pub fn locate(&self, column: u16, row: u16, frame: Size) -> Vec2 {
        let [across, down] = self.fit(frame);
        Vec2::new(across.locate(f32::from(column) + 0.5), down.locate(2.0 * f32::from(row) + 1.0))
    }

    /// What to send so that the terminal shows these RGBA pixels.
    pub fn update(&mut self, pixels: &[u8], frame: Size) -> String {
        let [across, down] = self.fit(frame);
        let [columns, rows] = self.size;
        let spans: Vec<_> = (0..columns).map(|column| across.span(column)).collect();
        let row_bytes = 4 * frame.width as usize;

        let mut pen = Pen { text: BEGIN_UPDATE.into(), ..Pen::default() };
        let mut cells = Vec::with_capacity(self.cells.len());
        for row in 0..rows {
            let [top, bottom] = [2 * row, 2 * row + 1].map(|half| {
                let Range { start, end } = down.span(half);
                average(&pixels[start * row_bytes..end * row_bytes], row_bytes, &spans)
            });
            for ((column, top), bottom) in (0..).zip(top).zip(bottom) {
                let cell = Cell::new(top, bottom, self.letters.at([column, row]));
                if self.cells.get(cells.len()) != Some(&cell) {
                    pen.draw([column, row], cell);
                }
                cells.push(cell);
            }
        }
        self.cells = cells;
        if pen.place.is_some() { pen.text + END_UPDATE } else { String::new() }
    }

    /// Makes a frame as large as the screen allows, in the middle, without changing its shape.
    fn fit(&self, frame: Size) -> [Fit; 2] {
        let (screen, frame) = (self.pixels(), <[u32; 2]>::from(frame));
        [(0, 1), (1, 0)].map(|(axis, other)| {
            let shown = (frame[axis] * screen[other] / frame[other]).clamp(1, screen[axis]);
            Fit { margin: (screen[axis] - shown) / 2, shown, drawn: frame[axis] }
        })
    }
}

/// How one axis of a frame maps to the screen's pixels.
struct Fit {
    margin: u32,
    shown: u32,
    drawn: u32,
}

impl Fit {
    /// The frame's pixels that one of the screen's shows: none, in the margin.
    fn span(&self, pixel: u32) -> Range<usize> {
        let inside = pixel.checked_sub(self.margin).filter(|&pixel| pixel < self.shown);
        inside.map_or(0..0, |pixel| {
            let [start, end] = [pixel, pixel + 1].map(|edge| edge * self.drawn / self.shown);
            start as usize..end.max(start + 1) as usize
        })
    }

    /// From a place in the frame to one on the screen.
    fn show(&self, place: f32) -> f32 {
        place * self.shown as f32 / self.drawn as f32 + self.margin as f32
    }

    /// From a place on the screen to one in the frame.
    fn locate(&self, place: f32) -> f32 {
        (place - self.margin as f32) * self.drawn as f32 / self.shown as f32
    }
}

/// The mean colour of each span of columns in some rows of RGBA pixels.
fn average(rows: &[u8], row_bytes: usize, spans: &[Range<usize>]) -> Vec<Color> {
    // Adding whole rows first leaves most of the work to vector instructions.
    let mut sums = vec![0_u32; row_bytes];
    for row in rows.chunks(row_bytes) {
        sums.iter_mut().zip(row).for_each(|(sum, &level)| *sum += u32::from(level));
    }
    let (columns, height) = (sums.as_chunks::<4>().0, rows.len() / row_bytes);
    let mean = |span: &Range<usize>| {
        let count = (span.len() * height).max(1) as u64;
        let totals = columns[span.clone()].iter().fold([count / 2; 3], |totals, column| {
            [0, 1, 2].map(|channel| totals[channel] + u64::from(column[channel]))
        });
        totals.map(|total| (total / count) as u8)
    };
    spans.iter().map(mean).collect()
}

/// Writes cells, leaving out the moves and colours that the terminal has already.
#[derive(Default)]
struct Pen {
    text: String,
    place: Option<[u32; 2]>,
    colors: [Option<Color>; 2],
}

impl Pen {
    fn draw(&mut self, [column, row]: [u32; 2], cell: Cell) {
        if self.place.replace([column + 1, row]) != Some([column, row]) {
            self.command("\x1b[", [row + 1, column + 1], 'H');
        }
        let wanted = [("\x1b[38;2;", cell.foreground), ("\x1b[48;2;", Some(cell.background))];
        for (layer, (start, wanted)) in wanted.into_iter().enumerate() {
            if let Some(color) = wanted
                && self.colors[layer].replace(color) != wanted
            {
                self.command(start, color.map(u32::from), 'm');
            }
        }
        self.text.push(cell.character);
    }

    /// A frame has tens of thousands of numbers, for which `write!` is several times too slow.
    fn command<const N: usize>(&mut self, start: &str, numbers: [u32; N], end: char) {
        self.text += start;
        for (index, number) in numbers.into_iter().enumerate() {
            self.text += itoa::Buffer::new().format(number);
            self.text.push(if index + 1 < N { ';' } else { end });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(screen: &mut Screen, width: u32, reds: &[u8]) -> String {
        let pixels: Vec<u8> = reds.iter().flat_map(|&red| [red, 0, 0, 255]).collect();
        let update = screen.update(&pixels, Size { width, height: reds.len() as u32 / width });
        update.replace(BEGIN_UPDATE, "").replace(END_UPDATE, "").replace('\x1b', "^")
    }

    #[test]
    fn only_what_has_changed_is_sent() {
        let mut screen = Screen::new([2, 1]);
        assert_eq!(update(&mut screen, 2, &[1, 2, 2, 2]), "^[1;1H^[38;2;1;0;0m^[48;2;2;0;0m▀ ");
        assert_eq!(update(&mut screen, 2, &[1, 2, 2, 2]), "");
        assert_eq!(update(&mut screen, 2, &[1, 7, 2, 7]), "^[1;2H^[48;2;7;0;0m ");
    }

    #[test]
    fn a_larger_frame_is_averaged_and_keeps_its_shape() {
        let mut screen = Screen::new([3, 1]);
        let tall = [10, 20, 30, 40, 25, 25, 25, 25];
        let expected = "^[1;1H^[48;2;0;0;0m ^[48;2;25;0;0m ^[48;2;0;0;0m ";
        assert_eq!(update(&mut screen, 2, &tall), expected);
        assert_eq!(screen.locate(1, 0, Size { width: 2, height: 4 }), Vec2::new(1.0, 2.0));
    }
}
