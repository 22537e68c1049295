//! Laying out small text as the terminal's own characters.

use std::collections::HashMap;

use crate::glam::Vec2;
use crate::scenegraph::Label;

/// A character, and its colour and alpha, by column and row.
#[derive(Default)]
pub struct Letters(HashMap<[u32; 2], (char, [u8; 4])>);

impl Letters {
    pub fn at(&self, place: [u32; 2]) -> Option<(char, [u8; 4])> {
        self.0.get(&place).copied()
    }

    /// Adds a label whose anchor is at `place`, in characters, on a screen of this many.
    ///
    /// Characters are larger than the text that they stand for. So a label is moved to stay on the
    /// screen, and a row or two to keep off earlier ones.
    pub fn add(&mut self, label: &Label, place: Vec2, screen: [u32; 2]) {
        let size = Vec2::from(screen.map(|side| side as f32));
        if label.color[3] == 0 || place.cmplt(Vec2::ZERO).any() || place.cmpgt(size).any() {
            return;
        }
        let start = |axis: usize, length: usize| {
            let wanted = place[axis] - label.anchor[axis] * length as f32;
            (wanted.round() as u32).min(screen[axis].saturating_sub(length as u32))
        };
        let rows = label.string.lines().zip(start(1, label.string.lines().count())..screen[1]);
        let cells: Vec<([u32; 2], char)> = rows
            .flat_map(|(line, row)| {
                let columns = start(0, line.chars().count())..screen[0];
                columns.zip(line.chars()).map(move |(column, letter)| ([column, row], letter))
            })
            .collect();

        let shifted = |shift| {
            let cells = cells.iter();
            cells.map(move |&([x, y], letter)| ([x, y.wrapping_add_signed(shift)], letter))
        };
        let is_free = |(place, _): ([u32; 2], _)| place[1] < screen[1] && self.at(place).is_none();
        let shift = [0, 1, -1, 2, -2].into_iter().find(|&shift| shifted(shift).all(is_free));
        let letters = shifted(shift.unwrap_or(0));
        self.0.extend(letters.map(|(place, letter)| (place, (narrow(letter), label.color))));
    }
}

/// Only characters that take one column, and cannot command the terminal, are shown as they are:
/// Latin, Greek and Cyrillic, arrows and shapes.
fn narrow(letter: char) -> char {
    match letter {
        ' '..='~' | '¡'..='¬' | '®'..='ʯ' | 'Α'..='ҁ' | '←'..='↙' | '■'..='◯' => {
            letter
        }
        _ => '?',
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_anchored_kept_apart_and_cannot_command_the_terminal() {
        let mut letters = Letters::default();
        for (string, place, anchor) in [
            ("ab\nc", Vec2::new(6.0, 3.0), Vec2::ONE),
            ("\x1b[H", Vec2::new(0.0, 0.0), Vec2::splat(0.5)),
            ("é", Vec2::new(1.0, 0.0), Vec2::ZERO),
            ("off the screen", Vec2::new(-9.0, 0.0), Vec2::ZERO),
        ] {
            letters.add(
                &Label { string: string.into(), color: [255; 4], place, anchor },
                place,
                [6, 3],
            );
        }
        let row = |y| (0..6).map(|x| letters.at([x, y]).map_or('.', |it| it.0)).collect::<String>();
        assert_eq!([0, 1, 2].map(row), ["?[H...", ".é..ab", ".....c"]);
    }
}
