//! Which key does what.

use std::str::FromStr;

use super::{Button, Key, name, named};
use crate::Error;

/// Something that the player presses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A key on the keyboard.
    Key(Key),
    /// The button in this place on a real gamepad. Its name starts with `pad-`.
    Gamepad(Button),
}

/// What pressing something does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Control {
    /// Holds one of the pad's buttons.
    Button(Button),
    /// Tilts the left stick all the way. Named like `left-stick-up`.
    LeftStick(Direction),
    /// Tilts the right stick all the way.
    RightStick(Direction),
    /// Shows or hides the statistics.
    Stats,
    /// Ends the game.
    Quit,
    /// Nothing at all.
    Nothing,
}

/// A way to tilt a stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the ways")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

/// A source and what it does, written as `space=circle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding(pub Source, pub Control);

/// What each key and each button of a gamepad does. `docs/games.md` lists the defaults.
///
/// ```
/// use cerium::input::{Controls, Key};
/// use cerium::prelude::Button;
///
/// let controls = Controls::default().bind(Key::Char('p'), Button::Start);
/// ```
#[derive(Clone, Debug)]
pub struct Controls {
    /// Of two for the same source, the later counts.
    bindings: Vec<Binding>,
}

impl Controls {
    /// Makes `source` do this, instead of what it did. Other sources may do the same.
    #[must_use]
    pub fn bind(mut self, source: impl Into<Source>, control: impl Into<Control>) -> Self {
        self.bindings.push(Binding(source.into(), control.into()));
        self
    }

    pub(super) fn of(&self, source: Source) -> Control {
        match (self.bindings.iter().rfind(|binding| binding.0 == source), source) {
            (Some(binding), _) => binding.1,
            (None, Source::Gamepad(button)) => Control::Button(button),
            (None, Source::Key(_)) => Control::Nothing,
        }
    }
}

impl Default for Controls {
    fn default() -> Self {
        use Direction::{Down, Left, Right, Up};
        let buttons = [
            (Key::Up, Button::Up),
            (Key::Down, Button::Down),
            (Key::Left, Button::Left),
            (Key::Right, Button::Right),
            (Key::Char(' '), Button::Circle),
            (Key::Char('z'), Button::Circle),
            (Key::Char('x'), Button::Cross),
            (Key::Char('c'), Button::Square),
            (Key::Char('v'), Button::Triangle),
            (Key::Char('q'), Button::L1),
            (Key::Char('e'), Button::R1),
            (Key::Char('1'), Button::L2),
            (Key::Char('3'), Button::R2),
            (Key::Char('f'), Button::L3),
            (Key::Char('h'), Button::R3),
            (Key::Enter, Button::Start),
            (Key::Tab, Button::Select),
        ];
        let tilts = |keys: &'static str, stick: fn(Direction) -> Control| {
            keys.chars().map(Key::Char).zip([Up, Left, Down, Right].map(stick))
        };
        let keys = (buttons.map(|(key, button)| (key, button.into())).into_iter())
            .chain(tilts("wasd", Control::LeftStick))
            .chain(tilts("ijkl", Control::RightStick))
            .chain([(Key::Function(3), Control::Stats), (Key::Escape, Control::Quit)]);
        Self { bindings: keys.map(|(key, control)| Binding(key.into(), control)).collect() }
    }
}

impl From<Key> for Source {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl FromStr for Binding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let halves = text.rsplit_once('=');
        let (source, control) = halves
            .ok_or_else(|| Error::Option("expected KEY=CONTROL, such as space=circle".into()))?;
        let source = match source.to_lowercase().strip_prefix("pad-") {
            Some(button) => Source::Gamepad(choose(&Button::ALL, button, "")?),
            None => Source::Key(source.parse()?),
        };
        Ok(Self(source, control_named(&control.to_lowercase())?))
    }
}

fn control_named(text: &str) -> Result<Control, Error> {
    let directions = [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
    if let Some(direction) = text.strip_prefix("left-stick-") {
        choose(&directions, direction, "").map(Control::LeftStick)
    } else if let Some(direction) = text.strip_prefix("right-stick-") {
        choose(&directions, direction, "").map(Control::RightStick)
    } else if let Some(control) = named(&[Control::Stats, Control::Quit, Control::Nothing], text) {
        Ok(control)
    } else {
        let others = ", left-stick-DIRECTION, right-stick-DIRECTION, stats, quit, nothing";
        choose(&Button::ALL, text, others).map(Control::Button)
    }
}

fn choose<T: std::fmt::Debug + Copy>(values: &[T], text: &str, others: &str) -> Result<T, Error> {
    named(values, text).ok_or_else(|| {
        let names: Vec<String> = values.iter().map(name).collect();
        Error::Option(format!("{text:?} is not one of {}{others}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bindings_are_read_by_name() {
        let key = |key, control| Binding(Source::Key(key), control);
        for (text, binding) in [
            ("Space=CROSS", key(Key::Char(' '), Button::Cross.into())),
            ("==quit", key(Key::Char('='), Control::Quit)),
            ("f=stats", key(Key::Char('f'), Control::Stats)),
            ("f12=nothing", key(Key::Function(12), Control::Nothing)),
            ("pageup=right-stick-up", key(Key::PageUp, Control::RightStick(Direction::Up))),
            ("pad-l1=r2", Binding(Source::Gamepad(Button::L1), Button::R2.into())),
        ] {
            assert_eq!(text.parse::<Binding>().unwrap(), binding);
        }
    }

    #[test]
    fn a_wrong_name_is_answered_with_the_right_ones() {
        for (text, hint) in [("a", "space=circle"), ("f13=up", "pagedown"), ("a=fire", "triangle")]
        {
            assert!(text.parse::<Binding>().unwrap_err().to_string().contains(hint), "{text}");
        }
    }
}
