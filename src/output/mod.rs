//! Saving pictures, and files that are written whole or not at all.

#[cfg(feature = "output")]
mod file;
#[cfg(feature = "output")]
mod picture;
mod table;

#[cfg(feature = "output")]
pub use file::OutputFile;
#[cfg(feature = "output")]
pub use picture::{encode_png, save_png};

// What is hidden is shared with the `cerium` command, and is no part of the API.
#[cfg(feature = "output")]
#[doc(hidden)]
pub use picture::Picture;
#[doc(hidden)]
pub use table::Table;

/// `text` with its control characters spelled out. Names come from strangers' files, and must not
/// break a line or command the terminal.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}') {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}
