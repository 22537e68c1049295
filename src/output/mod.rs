//! What a program hands to its user: files, pictures and messages.

#[cfg(feature = "output")]
mod file;
#[cfg(feature = "output")]
mod picture;
mod table;

#[cfg(feature = "output")]
pub use file::OutputFile;
#[cfg(feature = "output")]
pub use picture::{Picture, encode_png, save_png};
pub use table::Table;

/// `text` with its control characters spelled out. Names come from strangers' files, and must not
/// break a line or command the terminal.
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
