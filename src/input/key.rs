//! The keys of a keyboard, and their names.

use std::str::FromStr;

use crate::Error;

/// A key. In a window and on the console it is the key in that place on a US keyboard, whatever is
/// printed on it. A terminal knows only what was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named as it is marked")]
#[non_exhaustive]
pub enum Key {
    /// A key that types this character without Shift. Space is `' '`.
    Char(char),
    /// F1 to F12.
    Function(u8),
    Up,
    Down,
    Left,
    Right,
    Enter,
    Escape,
    Tab,
    Backspace,
    PageUp,
    PageDown,
    Shift,
    Control,
    Alt,
}

impl FromStr for Key {
    type Err = Error;

    /// Takes a character, `space`, `f1` to `f12`, or a name such as `pageup`, in either case.
    fn from_str(text: &str) -> Result<Self, Error> {
        use Key::*;
        let words = [
            Up, Down, Left, Right, Enter, Escape, Tab, Backspace, PageUp, PageDown, Shift, Control,
            Alt,
        ];
        let name = text.to_lowercase();
        let function = name.strip_prefix('f').and_then(|number| number.parse().ok());
        let key = match (name.parse(), function) {
            (Ok(character), _) => Some(Char(character)),
            (_, Some(number @ 1..=12)) => Some(Function(number)),
            _ if name == "space" => Some(Char(' ')),
            _ => super::named(&words, &name),
        };
        key.ok_or_else(|| {
            let words = words.map(super::name).join(", ");
            Error::Option(format!("{text:?} is not a character, f1 to f12, space, {words}"))
        })
    }
}
